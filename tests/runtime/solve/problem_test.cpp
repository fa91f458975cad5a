#include "runtime/solve/problem.h"

#include <gmock/gmock.h>

#include "runtime/game/procedures.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/notation/pgn.h"
#include "runtime/problems/problem_file.h"
#include "runtime/problems/solution_text.h"
#include "runtime/text/text.h"
#include "tests/runtime/solve/small_games.h"
#include "tests/support/environment.h"
#include "tests/support/test_games.h"

namespace ferz::testing {
namespace {

using namespace solve;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Play = Stipulation::Play;

/// The stipulation, word for word. It remembers nothing, and is given no fact.
class Minimax {
public:
    Minimax(const Game& game, const Position& start, const Stipulation& asked)
        : game_(game),
          asked_(asked),
          first_(game.turn(start)),
          winner_(asked.play == Play::Direct ? first_ : other(first_)),
          counted_(asked.play == Play::Help && !asked.is_series ? winner_ : first_) {}

    const Outcome* outcome(const Position& position) const {
        const Outcome* ending = game_.ending(position);
        const Outcome* claim = game_.claim(position);
        return ending != nullptr || claim == nullptr || claim->is_draw() ? ending : claim;
    }
    bool is_won(const Position& position) const {
        const Outcome* found = outcome(position);
        return found != nullptr && found->won_by(winner_);
    }
    bool solves(const Position& position, Move move, int left) const {
        return holds(game_.after(position, move), left - (game_.turn(position) == counted_ ? 1 : 0));
    }

private:
    bool holds(const Position& position, int left) const {
        const PlayerId mover = game_.turn(position);
        const bool waits = asked_.is_series && mover != first_;
        if (const Outcome* found = outcome(position); found != nullptr && !(waits && found->is_draw())) {
            return found->won_by(winner_);
        }
        if (left == 0 && mover == counted_) {
            return false;
        }
        const MoveList moves = game_.moves(position);
        const auto does_it = [&](Move move) {
            return waits ? is_won(game_.after(position, move)) : solves(position, move, left);
        };
        if (!waits || asked_.play != Play::Direct) {
            if (mover == first_ || asked_.play == Play::Help ? std::ranges::any_of(moves, does_it)
                                                             : !moves.empty() && std::ranges::all_of(moves, does_it)) {
                return true;
            }
        }
        Position next;
        return waits && left > 0 && !game_.threatened(position) &&
               refusal([&] { next = runtime::after_null_move(game_, position); }) == "accepted" && holds(next, left);
    }

    const Game& game_;
    Stipulation asked_;
    PlayerId first_;
    PlayerId winner_;
    PlayerId counted_;
};

void expect_wins_at_leaves(const Game& game, const Minimax& oracle, const Position& position,
                           const std::vector<Variation>& tree) {
    for (const Variation& step : tree) {
        const Position next = step.move ? game.after(position, *step.move) : runtime::after_null_move(game, position);
        EXPECT_TRUE(!step.next.empty() || oracle.is_won(next)) << runtime::write_fen(game, next);
        expect_wins_at_leaves(game, oracle, next, step.next);
    }
}

/// Gives the number of keys.
std::size_t expect_minimax(const Solvable& solvable, const Game& interpreted, const Position& position,
                           const Stipulation& asked) {
    const Minimax oracle(interpreted, position, asked);
    std::vector<Move> wanted;
    for (const Move move : oracle.outcome(position) == nullptr ? interpreted.moves(position) : MoveList()) {
        if (oracle.solves(position, move, asked.moves)) {
            wanted.push_back(move);
        }
    }
    const Solution solution = solve_problem(solvable.game, solvable.facts, position, asked, {.variations = 1});
    std::vector<Move> found;
    found.reserve(solution.keys.size());
    for (const Variation& key : solution.keys) {
        found.push_back(*key.move);
    }
    std::ranges::sort(found);
    EXPECT_TRUE(solution.proved);
    EXPECT_EQ(found, wanted) << asked.text() << " in " << runtime::write_fen(interpreted, position);
    expect_wins_at_leaves(interpreted, oracle, position, solution.keys);
    return found.size();
}

class OddProblems : public ::testing::TestWithParam<std::size_t> {};

TEST_P(OddProblems, HaveTheKeysOfPlainMinimax) {
    const Oddity& oddity = oddities()[GetParam()];
    const Solvable& solvable = oddity.load();
    const Material material = read_material(Census(solvable.game), oddity.problem);
    const std::vector<Stipulation> stipulations{{Play::Direct, 2},     {Play::Direct, 3},       {Play::Self, 2},
                                                {Play::Help, 1},       {Play::Direct, 2, true}, {Play::Self, 2, true},
                                                {Play::Help, 2, true}, {Play::Help, 2}};
    runtime::Random random(GetParam());
    std::size_t keys = 0;
    for (int done = 0; done < from_environment("FERZ_PROBLEMS", 2) * std::ssize(stipulations);) {
        if (const std::optional<Position> position = random_position(solvable.game, material, random)) {
            keys += expect_minimax(solvable, solvable.game, *position, stipulations[done++ % stipulations.size()]);
        }
    }
    EXPECT_GT(keys, 0U);
}

INSTANTIATE_TEST_SUITE_P(Solve, OddProblems, ::testing::Range<std::size_t>(0, oddities().size()),
                         [](const auto& info) { return oddities()[info.param].name; });

Solution solved(const Solvable& solvable, const std::string& fen, const std::string& stipulation,
                const SolveOptions& options = {}, const std::string& aim = "") {
    Stipulation asked = find_stipulation(stipulation).value();
    asked.aim = aim;
    return solve_problem(solvable.game, solvable.facts, runtime::read_fen(solvable.game, fen), asked, options);
}

std::vector<std::string> key_texts(const Solvable& solvable, const Solution& solution) {
    std::vector<std::string> texts;
    texts.reserve(solution.keys.size());
    for (const Variation& key : solution.keys) {
        texts.push_back(runtime::move_text(solvable.game, *key.move));
    }
    std::ranges::sort(texts);
    return texts;
}

TEST(Solve, FindsMatesByEveryKindOfMove) {
    // Castling, en passant that uncovers a rook, a knight's promotion, and a king that uncovers a bishop.
    for (const char* fen : {"8/8/8/8/8/8/7R/k3K2R w K -", "8/8/pp6/kp1pP2R/pp6/8/8/7K w - d6",
                            "6nb/5Ppk/6pp/8/8/8/8/K7 w - -", "6bk/7p/8/8/8/8/1K6/B7 w - -"}) {
        const Position position = runtime::read_fen(shipped("chess"), fen);
        expect_minimax(compiled("chess"), shipped("chess"), position, {Play::Direct, 2});
        expect_minimax(compiled("chess"), shipped("chess"), runtime::after_null_move(shipped("chess"), position),
                       {Play::Help, 1});
    }
}

TEST(Solve, AgreesWithPopeye) {
    const Solvable& chess = compiled("chess");
    const std::string indian = "8/8/1p5B/4p3/1p2k1P1/1P3n2/P4PB1/K2R4 w - -";
    EXPECT_THAT(
        key_texts(chess, solved(chess, "n1rb4/1p3p1p/1p6/1R5K/8/p3p1PN/1PP1R3/N6k w - -", "#5", {.variations = 0})),
        ElementsAre("b2b4"));
    EXPECT_THAT(key_texts(chess, solved(chess, "KB3N2/P1P1p1P1/5P1k/4P2p/7P/8/6B1/7b w - -", "s#2")),
                ElementsAre("c7c8n"));
    // Neither threads nor a table that keeps overflowing may change an answer.
    for (const SolveOptions& options : {SolveOptions{.threads = 3, .variations = 0},
                                        SolveOptions{.limits = {.hash_bytes = 1 << 16}, .variations = 0}}) {
        EXPECT_THAT(key_texts(chess, solved(chess, indian, "#5", options)), ElementsAre("a2a3", "a2a4", "h6c1"));
    }
}

TEST(Solve, SaysUnknownPastALimit) {
    const Solution solution =
        solved(compiled("chess"), "k7/8/1K6/8/8/8/6p1/4R3 w - -", "#30", {.limits = {.nodes = 3000}});
    EXPECT_FALSE(solution.proved);
    EXPECT_EQ(solution.keys.at(0).length, 1);
}

TEST(Solve, TakesAnEndingAsItsAim) {
    const Solvable& chess = compiled("chess");
    const std::string fen = "k7/8/1K6/8/8/8/8/2Q5 w - -";
    EXPECT_THAT(key_texts(chess, solved(chess, fen, "#1", {}, "Stalemate")), ElementsAre("c1c7", "c1f4"));
    EXPECT_THAT(key_texts(chess, solved(chess, fen, "#1", {}, "checkmate")), ElementsAre("c1c8"));
    EXPECT_THAT(refusal([&] { solved(chess, fen, "#1", {}, "50-move rule"); }), HasSubstr("'checkmate', 'stalemate'"));
}

TEST(Solve, WritesATreeThatReadsBack) {
    const Solvable& chess = compiled("chess");
    const std::string fen = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";
    const Position position = runtime::read_fen(chess.game, fen);
    const Solution solution = solved(chess, fen, "#2");
    EXPECT_TRUE(solution.is_whole);
    EXPECT_THAT(tree_text(chess.game, position, solution.keys), HasSubstr("1. Ra6\n"));
    EXPECT_THAT(tree_text(chess.game, position, solution.keys), HasSubstr("    1... bxa6 2. b7#\n"));
    const std::string text = tree_pgn(chess.game, position, solution.keys, "a \"study\"", "mate in 2");
    EXPECT_THAT(text, HasSubstr("(1... bxa6 2. b7#)"));
    const std::vector<Problem> again = read_problems(chess.game, text, "x.pgn");
    ASSERT_EQ(again.size(), 1U);
    EXPECT_EQ(again[0].name, "a \"study\"");
    EXPECT_EQ(again[0].stipulation.value().text(), "mate in 2");
    EXPECT_EQ(pgn::replay(chess.game, pgn::read(text, "").at(0)).ending()->reason, "checkmate");
}

TEST(Solve, ReadsStipulations) {
    for (const auto& [text, meant] :
         std::vector<std::pair<std::string, std::string>>{{"#2", "mate in 2"},
                                                          {"S#3", "selfmate in 3"},
                                                          {"h#2.5", "helpmate in 2.5"},
                                                          {"ser-h#12", "series helpmate in 12"},
                                                          {"Ser.#4", "series mate in 4"},
                                                          {"White mates in three", "mate in 3"},
                                                          {"Checkmate in 4", "mate in 4"},
                                                          {"Help-mate in 2", "helpmate in 2"},
                                                          {"stalemate in 2", ""},
                                                          {"r#2", ""},
                                                          {"hs#3", ""}}) {
        const std::optional<Stipulation> found = find_stipulation(text);
        EXPECT_EQ(found ? found->text() : "", meant) << text;
    }
}

TEST(Solve, ReadsEachProblemOfAFileOrSaysWhyNot) {
    const std::vector<Problem> problems = read_problems(shipped("chess"), R"(# Two-movers
kbK5/pp6/1P6/8/8/8/8/R7 w - - bm Ra6; dm 2; id "Morphy; dm 9";

kbK5/pp6/1P6/8/8/8/8/R7 w dm 3
kbK5/pp6/1P6/8/8/8/8/R7 b - - 0 1; c0 "x"; stip "h#2";
kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1
kbK5/pp6/1P6/8/8/8/8/R7 w - - dm two;
kbK5/pp6/1P6/8/8/8/R7 w - - dm 2;
)",
                                                        "p.epd");
    std::vector<std::string> read;
    read.reserve(problems.size());
    for (const Problem& problem : problems) {
        read.push_back(problem.fault         ? problem.fault->place() + " " + problem.fault->what()
                       : problem.stipulation ? problem.stipulation->text()
                                             : "value");
    }
    EXPECT_THAT(read, ElementsAre("mate in 2", "mate in 3", "helpmate in 2", "value", HasSubstr("p.epd:7:1 dm takes"),
                                  HasSubstr("p.epd:8:1 bad FEN")));
    EXPECT_EQ(problems[0].name, "Morphy; dm 9");
    EXPECT_THAT(problems[0].intended, ElementsAre("Ra6"));
    EXPECT_THAT(problems[1].intended, IsEmpty());

    const std::string game =
        "[Event \"Puzzle #7\"]\n[FEN \"kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1\"]\n\n1. Ra6 bxa6 2. b7# 1-0\n";
    EXPECT_EQ(read_problems(shipped("chess"), game, "p.txt").at(0).stipulation.value().text(), "mate in 2");
}

}  // namespace
}  // namespace ferz::testing
