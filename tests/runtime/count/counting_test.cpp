#include <gmock/gmock.h>

#include <algorithm>

#include "runtime/compare/comparison.h"
#include "runtime/count/perft.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "tests/support/test_games.h"

namespace ferz::runtime {
namespace {

using ::testing::HasSubstr;
using testing::played;
using testing::shipped;

const std::string rook_ending = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1";

TEST(Perft, GivesThePublishedCountsInEveryMode) {
    const Game& game = shipped("chess");
    const Position position = read_fen(game, rook_ending);
    const std::vector<std::uint64_t> published{1, 14, 191, 2812, 43238, 674624};
    for (const PerftOptions& options :
         {PerftOptions{}, {.threads = 3}, {.threads = 3, .hash_megabytes = 1}, {.threads = 2, .bulk = false}}) {
        for (int depth = 0; depth < std::ssize(published); ++depth) {
            EXPECT_EQ(perft(game, position, depth, options).nodes, published[depth]);
        }
    }
}

TEST(Perft, DividesByFirstMoveAndReportsProgress) {
    const Game& game = shipped("chess");
    const Position position = read_fen(game, rook_ending);
    std::vector<double> shares;
    const PerftResult result =
        perft(game, position, 4, {.threads = 2, .progress = [&](double share) { shares.push_back(share); }});
    ASSERT_EQ(result.divide.size(), 14);
    for (const auto& [move, nodes] : result.divide) {
        EXPECT_EQ(nodes, perft(game, game.after(position, move), 3).nodes);
    }
    EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
    EXPECT_NEAR(shares.back(), 1, 1e-9);
}

TEST(Perft, SumsTheLeavesThatItMakes) {
    const Game& game = shipped("chess");
    const Position start = start_position(game);
    std::uint64_t sum = 0;
    for (const Move first : game.moves(start)) {
        const Position middle = game.after(start, first);
        for (const Move second : game.moves(middle)) {
            const Position leaf = game.after(middle, second);
            for (const ferz_word word : leaf.words()) {
                sum += word;
            }
        }
    }
    EXPECT_EQ(perft(game, start, 2, {.threads = 2, .bulk = false}).checksum, sum);
}

TEST(Perft, RefusesACountBeyond64Bits) {
    const Game& game = testing::written(R"(
        import pieces
        game pointing { board 2 by 1; pieces King; start "2 w"; action point { choose to in board; text to } })");
    const PerftOptions options{.threads = 2, .hash_megabytes = 1};
    EXPECT_EQ(perft(game, start_position(game), 63, options).nodes, std::uint64_t{1} << 63U);
    EXPECT_THROW(perft(game, start_position(game), 64, options), std::overflow_error);
}

TEST(Record, CountsRepetitionsAndTakesMovesBack) {
    Record record = played(shipped("chess"), "", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8");
    const Game& game = record.game();
    EXPECT_EQ(record.repetitions(), 3);
    EXPECT_EQ(game.description().result(record.outcome()), "1/2-1/2");
    EXPECT_EQ(record.ending(), nullptr);
    EXPECT_NE(record.position(), record.positions()[0]);
    EXPECT_EQ(game.hash(record.position()), game.hash(record.positions()[0]));
    EXPECT_NE(game.hash(record.position()), game.hash(record.positions()[1]));
    record.undo();
    EXPECT_EQ(record.repetitions(), 2);
    EXPECT_EQ(record.outcome(), nullptr);
}

TEST(Record, PlaysAllOfALineOrNone) {
    Record record = played(shipped("chess"), "", "e2e4,e7e5");
    EXPECT_THAT(testing::refusal([&] { runtime::play_line(record, "Nf3 Nc6 e1e3"); }),
                HasSubstr("(ply 3, in r1bqkbnr/"));
    EXPECT_EQ(record.moves().size(), 2);
}

/// What the comparison says of chess with one of its functions spoilt.
template <typename Spoil>
std::string difference(const Spoil& spoil) {
    ferz_game table = shipped("chess").table();
    spoil(table);
    const Record record = played(shipped("chess"), "", "e4 d5 Nf3 Nf6 Ng1 Ng8 Nf3 Nf6");
    return find_difference(Game(table), record).value_or("none");
}

TEST(Comparison, NoticesEachKindOfFault) {
    static const ferz_game& sound = shipped("chess").table();
    EXPECT_EQ(difference([](ferz_game&) {}), "none");
    EXPECT_THAT(difference([](ferz_game& t) { t.list = [](auto...) { return std::size_t{0}; }; }),
                HasSubstr("the moves differ"));
    EXPECT_THAT(difference([](ferz_game& t) {
                    t.list_groups = [](auto context, auto state, auto, auto... rest) {
                        return sound.list_groups(context, state, FERZ_ALL_STAGES, rest...);
                    };
                }),
                HasSubstr("the captures differ"));
    EXPECT_THAT(difference([](ferz_game& t) { t.status = [](auto...) { return FERZ_OVER; }; }),
                HasSubstr("the status"));
    EXPECT_THAT(difference([](ferz_game& t) { t.advance = [](auto...) { return std::uint64_t{7}; }; }),
                HasSubstr("advancing"));
    EXPECT_THAT(difference([](ferz_game& t) { t.attack_maps = [](auto...) {}; }), HasSubstr("the attack maps"));
    EXPECT_THAT(difference([](ferz_game& t) { t.attackers = [](auto...) {}; }), HasSubstr("the attackers"));
    EXPECT_THAT(difference([](ferz_game& t) { t.count = [](auto, auto) { return std::uint64_t{7}; }; }),
                HasSubstr("7 moves"));
    EXPECT_THAT(difference([](ferz_game& t) { t.count_after = [](auto...) { return std::uint64_t{7}; }; }),
                HasSubstr("7 replies"));
    EXPECT_THAT(difference([](ferz_game& t) { t.status_after = [](auto...) { return std::uint32_t{FERZ_OVER}; }; }),
                HasSubstr("foreseen"));
    EXPECT_THAT(difference([](ferz_game& t) { t.ending = t.threatened; }), HasSubstr("the ending"));
    EXPECT_THAT(difference([](ferz_game& t) { t.claim = t.threatened; }), HasSubstr("the claim"));
    EXPECT_THAT(difference([](ferz_game& t) { t.threatened = t.ending; }), HasSubstr("false threat"));
    EXPECT_THAT(difference([](ferz_game& t) { t.repetition_claim = [](auto...) { return 0; }; }),
                HasSubstr("the claim is 1/2-1/2"));
    EXPECT_THAT(difference([](ferz_game& t) {
                    t.make = [](const void* context, const ferz_word* state, ferz_move move, ferz_word* next) {
                        sound.make(context, state, move, next);
                        next[sound.state_words - 1] ^= 1U;
                    };
                }),
                HasSubstr("clock="));
}

}  // namespace
}  // namespace ferz::runtime
