#include "runtime/count/playouts.h"

#include <gtest/gtest.h>

#include "compiler/driver/driver.h"
#include "runtime/count/lanes.h"
#include "runtime/count/perft.h"
#include "runtime/game/random.h"
#include "runtime/notation/fen.h"
#include "tests/support/playable.h"
#include "tests/support/test_games.h"

namespace ferz::runtime {
namespace {

std::map<std::string, std::uint64_t> reasons_of(const Playouts& played) {
    std::map<std::string, std::uint64_t> reasons;
    for (const auto& [outcome, games] : played.outcomes) {
        reasons[outcome != nullptr ? outcome->reason : ""] += games;
    }
    return reasons;
}

const Game& chess_in_lanes(int lanes) {
    static std::map<int, Variant> loaded;
    const driver::Options options{.purpose = driver::Purpose::Play, .playouts = true, .lanes = lanes};
    return (loaded.contains(lanes) ? loaded.find(lanes)
                                   : loaded.emplace(lanes, driver::load(driver::load_rules("chess"), options)).first)
        ->second.game();
}

/// One at a time, and side by side.
std::array<const Game*, 2> both_ways() { return {&ferz::testing::playable("chess").game(), &chess_in_lanes(4)}; }

TEST(Playouts, TheirLanesAreNotThoseOfAnInterpretedPerft) {
    const Game& game = chess_in_lanes(4);
    EXPECT_EQ(perft(game, start_position(game), 3).nodes, 8902U);
}

TEST(Playouts, EachNumberChoosesAnotherLegalMove) {
    for (const auto& [name, moves] : {std::pair("chess", "e4 d5 e5 f5"), {"shogi", ""}, {"sittuyin", ""}}) {
        const Game& game = ferz::testing::playable(name).game();
        const Position position = ferz::testing::played(game, "", moves).position();
        MoveGroups groups;
        groups.fill(game.table(), position.data(), FERZ_ALL_STAGES);
        std::vector<Move> chosen;
        while (chosen.size() < groups.move_count()) {
            chosen.push_back(nth_move(groups, chosen.size()));
        }
        EXPECT_TRUE(std::ranges::is_permutation(chosen, game.moves(position))) << name;
    }
}

TEST(Playouts, EveryMoveIsAsLikelyAsAnother) {
    for (const Game* game : both_ways()) {
        // One of White's 20 moves mates: the king has 6, and the rook 14.
        const Position position = read_fen(*game, "k7/8/1K6/8/8/8/8/7R w - - 0 1");
        // Four standard deviations.
        EXPECT_NEAR(reasons_of(play_out(*game, position, {.games = 20000, .max_plies = 1})).at("checkmate"), 1000, 124);
    }
}

TEST(Playouts, LanesReachEachPositionAsOften) {
    const Game& game = chess_in_lanes(4);
    const Position position = ferz::testing::played(game, "", "e4 d5 e5 f5").position();
    const std::size_t moves = game.moves(position).size();
    std::map<std::uint64_t, int> reached;
    Random random(1);
    Lanes lanes(game);
    Position next = position;
    for (std::size_t round = 0; round < 250 * moves; ++round) {
        for (int lane = 0; lane < 4; ++lane) {
            lanes.start(lane, position, random.next(), 1);
        }
        lanes.play();
        for (int lane = 0; lane < 4; ++lane) {
            lanes.read(lane, next);
            ++reached[game.hash(next)];
        }
    }
    EXPECT_EQ(reached.size(), moves);
    for (const auto& [hash, times] : reached) {
        EXPECT_NEAR(times, 1000, 126);
    }
}

TEST(Playouts, StopAtAClaimThatNeedsNoRepetitionButAnEndingComesFirst) {
    for (const Game* game : both_ways()) {
        const Playouts played = play_out(*game, read_fen(*game, "k7/8/1K6/8/8/8/8/7R w - - 99 80"), {.games = 500});
        EXPECT_EQ(played.plies, 500U);
        EXPECT_GT(reasons_of(played).at("checkmate"), 0U);
        EXPECT_GT(reasons_of(played).at("50-move rule"), 400U);
    }
}

TEST(Playouts, TheSeedDecidesTheGamesAndNotTheThreadsOrLanes) {
    const auto lengths = [&](std::uint64_t seed, int threads, int lanes) {
        const Game& game = chess_in_lanes(lanes);
        return play_out(game, start_position(game), {.games = 800, .seed = seed, .threads = threads}).lengths;
    };
    EXPECT_EQ(lengths(1, 1, 4), lengths(1, 3, 1));
    EXPECT_NE(lengths(1, 1, 4), lengths(2, 1, 4));
}

}  // namespace
}  // namespace ferz::runtime
