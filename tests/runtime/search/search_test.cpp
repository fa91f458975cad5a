#include <gtest/gtest.h>

#include <set>

#include "runtime/agents/engine_agent.h"
#include "runtime/agents/openings.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/play/referee.h"
#include "tests/support/playable.h"
#include "tests/support/run_ferz.h"
#include "tests/support/test_games.h"

namespace ferz::search {
namespace {

using ferz::testing::playable;
using ferz::testing::played;

struct Verdict {
    std::string move;
    int score = 0;
};

Verdict think(const std::string& name, const std::string& fen, const std::string& moves = "",
              const Limits& limits = {.nodes = 30000}, const EngineOptions& options = {.hash_megabytes = 1}) {
    const runtime::Variant& game = playable(name);
    const Analysis analysis =
        Engine(game.knowledge(), game.weights(), options).search(played(game.game(), fen, moves), limits);
    return {runtime::move_text(game.game(), analysis.best_move()), analysis.lines.front().score};
}

const std::string mate_in_two = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";

TEST(Search, FindsAQuietMateInTwo) {
    const Verdict verdict = think("chess", mate_in_two);
    EXPECT_EQ(verdict.move, "a1a6");
    EXPECT_EQ(verdict.score, win_score - 3);
    EXPECT_EQ(moves_to_win(verdict.score), 2);
    EXPECT_EQ(think("chess", mate_in_two, "a1a6").score, 2 - win_score);
}

TEST(Search, ThreadsFindTheSameMate) {
    EXPECT_EQ(think("chess", mate_in_two, "", {.depth = 10}, {.threads = 3}).score, win_score - 3);
}

TEST(Search, DoesNotTakeADefendedPieceWithABetterOne) {
    EXPECT_NE(think("chess", "4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1", "", {.depth = 1}).move, "d1d5");
}

TEST(Search, KeepsTheSignWhenAPlayerMovesAgain) {
    const Verdict verdict = think("progressive", "", "e2e4 a7a6 a6a5");
    EXPECT_EQ(verdict.score, win_score - 3);
}

TEST(Search, StalematesWhereThatWins) {
    const std::string fen = "k7/p7/P7/2K5/8/8/8/1R6 w - - 0 1";
    EXPECT_EQ(think("chaturanga", fen).score, win_score - 1);
    EXPECT_LT(think("chess", fen).score, win_score - 1);
    EXPECT_GT(think("chess", fen).score, 200);
}

TEST(Search, BaresTheKing) {
    const Verdict verdict = think("shatranj", "4k3/8/8/p7/8/8/7P/R3K3 w - - 0 1", "", {.depth = 1});
    EXPECT_EQ(verdict.move, "a1a5");
    EXPECT_EQ(verdict.score, win_score - 1);
}

TEST(Search, TakesAndGuardsAKingThatCanBeCaptured) {
    EXPECT_EQ(think("assassin-sittuyin", "7k/p7/8/8/8/8/P7/A3K3[] w - -").move, "a1h8");
    EXPECT_EQ(think("assassin-sittuyin", "7k/p7/8/8/8/8/P7/A3K3[] b - -", "", {.depth = 1}).move.substr(0, 2), "h8");
}

TEST(Search, GivesAwayPiecesWhereThatWins) {
    EXPECT_EQ(think("antichess", "r7/8/8/8/8/8/8/1R6 w - - 0 1").score, win_score - 2);
}

TEST(Search, SavesALostGameByPerpetualCheck) {
    const Verdict verdict = think("chess", "6k1/6p1/8/7Q/8/8/qrr5/7K w - - 0 1");
    EXPECT_EQ(verdict.move, "h5e8");
    EXPECT_EQ(verdict.score, 0);
}

TEST(Search, CountsRepetitionsFromBeforeTheRoot) {
    const Verdict verdict =
        think("chess", "7k/8/8/8/8/8/R7/RK6 w - - 0 1", "b1c1 h8g8 c1b1 g8h8 b1c1 h8g8 c1b1", {.depth = 2});
    EXPECT_EQ(verdict.move, "g8h8");
    EXPECT_EQ(verdict.score, 0);
}

TEST(Search, AnEndingComesBeforeAClaim) {
    EXPECT_EQ(think("chess", "7k/8/8/8/8/8/R7/RK6 w - - 99 80").score, 0);
    EXPECT_EQ(think("chess", "7k/R7/8/8/8/8/8/RK6 w - - 99 80").score, 0);
    EXPECT_EQ(think("chess", "7k/R7/8/8/8/8/8/KR6 w - - 99 80").score, win_score - 1);
}

TEST(Search, AvoidsAPerpetualCheckThatLoses) {
    const std::string checks = "a9a10 e10e9 a10a9 e9e10 a9a10 e10e9 a10a9";
    const Verdict checked = think("xiangqi", "4k4/R8/9/9/9/9/9/9/9/3K5 w - - 0 1", checks, {.depth = 3});
    EXPECT_EQ(checked.move, "e9e10");
    EXPECT_EQ(checked.score, win_score - 1);
}

TEST(Search, GivesSeveralLinesBestFirst) {
    const runtime::Variant& chess = playable("chess");
    const Analysis analysis =
        Engine(chess.knowledge(), chess.weights()).search(played(chess.game(), "", "e4 d5"), {.depth = 5, .lines = 4});
    ASSERT_EQ(analysis.lines.size(), 4U);
    std::set<Move> first_moves;
    for (const Line& line : analysis.lines) {
        first_moves.insert(line.moves.front());
    }
    EXPECT_EQ(first_moves.size(), 4U);
    EXPECT_TRUE(std::ranges::is_sorted(analysis.lines, std::greater(), &Line::score));
}

TEST(Search, HasAMoveHoweverSoonItIsStopped) {
    const runtime::Variant& game = playable("sittuyin");
    Engine engine(game.knowledge(), game.weights());
    const runtime::Record start = played(game.game(), "");
    const Signals stopped{.stop = true};
    const MoveList legal = game.game().moves(start.position());
    EXPECT_EQ(std::ranges::count(legal, engine.search(start, {}, {}, &stopped).best_move()), 1);
    EXPECT_TRUE(engine.search(played(game.game(), "k7/7R/8/8/8/8/8/6RK[] w - -", "g1g8"), {}).lines.empty());
}

TEST(Search, BothBackEndsSearchTheSameTree) {
    const runtime::Variant& compiled = playable("chess");
    const Knowledge glanced(compiled.game(), runtime::start_position(compiled.game()), Effort::Glance);
    const Knowledge interpreted(ferz::testing::shipped("chess"), runtime::start_position(compiled.game()),
                                Effort::Glance);
    const auto run = [](const Knowledge& knowledge) {
        const Analysis analysis =
            Engine(knowledge, derive_weights(knowledge)).search(played(knowledge.game, "", "e4 d5"), {.depth = 4});
        return std::tuple(analysis.nodes, analysis.lines.front().score, analysis.lines.front().moves);
    };
    EXPECT_EQ(run(glanced), run(interpreted));
}

/// The engine plays both sides, each with its own table.
std::string ending_of(const std::string& name, const std::string& fen) {
    const runtime::Variant& game = playable(name);
    EngineAgent first(game.knowledge(), game.weights(), {.hash_megabytes = 1}, {.nodes = 20'000});
    EngineAgent second(game.knowledge(), game.weights(), {.hash_megabytes = 1}, {.nodes = 20'000});
    runtime::Referee referee(played(game.game(), fen), {.ply_limit = 300});
    referee.play_on(std::vector<runtime::Agent*>{&first, &second});
    return referee.outcome() != nullptr ? referee.outcome()->reason : "unfinished";
}

TEST(Tables, FinishWonGames) {
    EXPECT_EQ(ending_of("chess", "8/8/8/4k3/8/8/8/KBN5 w - - 0 1"), "checkmate");
    EXPECT_EQ(ending_of("chess", "n7/8/2k5/8/8/5K2/8/b7 b - - 0 1"), "checkmate");
}

TEST(Tables, TellAWinFromOneThatTheMoveLimitSpoilsAndFromALeadThatCannotMate) {
    EXPECT_TRUE(is_decisive(think("chess", "8/8/8/4k3/8/8/8/KR6 w - - 0 1").score));
    EXPECT_LT(think("chess", "8/8/8/4k3/8/8/8/KR6 w - - 90 80").score, 150);
    EXPECT_LT(think("tepong", "8/8/8/4k3/8/8/8/KR6 w").score, 10);
    EXPECT_FALSE(is_decisive(think("chess", "8/8/8/4k3/8/8/8/KR6 w - - 0 1", "", {.nodes = 2000},
                                   {.hash_megabytes = 1, .knows_endgames = false})
                                 .score));
}

class AgainstRandomMoves : public ::testing::TestWithParam<const char*> {};

TEST_P(AgainstRandomMoves, TheEngineWinsFromTheLastSeat) {
    const runtime::Variant& game = playable(GetParam());
    EngineAgent engine(game.knowledge(), game.weights(), {}, {.nodes = 5000});
    runtime::RandomMover mover(1);
    const PlayerId seat = game.knowledge().pieces.players().back();
    std::vector<runtime::Agent*> agents(slot(seat), &mover);
    agents.push_back(&engine);
    runtime::Referee referee(played(game.game(), ""), {.ply_limit = runtime::usual_ply_limit});
    referee.play_on(agents);
    ASSERT_NE(referee.outcome(), nullptr);
    EXPECT_TRUE(referee.outcome()->won_by(seat)) << referee.outcome()->reason;
}

INSTANTIATE_TEST_SUITE_P(Search, AgainstRandomMoves,
                         ::testing::Values("chess", "sittuyin", "shogi", "antichess", "progressive", "refusal",
                                           "four-seasons"));

TEST(TimeBudget, NeverExceedsTheClock) {
    for (const int left : {-5, 0, 10, 100, 60000}) {
        for (const int moves_to_go : {0, 1, 40}) {
            const TimeBudget budget = time_budget(
                {.time_left = Milliseconds(left), .increment = Milliseconds(5000), .moves_to_go = moves_to_go});
            EXPECT_LE(budget.most.count(), std::max(left - 30, 0));
            EXPECT_LE(budget.target, budget.most);
        }
    }
}

}  // namespace
}  // namespace ferz::search
