#include "runtime/play/umpire.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/play/screen.h"
#include "runtime/secrets/sampling.h"
#include "tests/support/test_games.h"

namespace ferz::runtime {
namespace {

Screen kriegspiel_after(const std::string& moves) {
    return {ferz::testing::played(ferz::testing::shipped("kriegspiel"), "", moves), {Seat::Human, Seat::Engine}};
}

TEST(Umpire, OffersTheSameTriesWhateverIsHidden) {
    const std::vector<std::string> tries = kriegspiel_after("e2e4 e7e5").legal_moves();
    EXPECT_EQ(kriegspiel_after("e2e4 d7d5").legal_moves(), tries);
    EXPECT_THAT(tries, ::testing::IsSupersetOf({"e4e5", "e4d5", "f1a6"}));
}

TEST(Umpire, RefusesATryWithoutAReasonAndStrikesItOff) {
    const Screen screen = kriegspiel_after("e2e4 e7e5");
    EXPECT_EQ(ferz::testing::refusal([&] { screen.read("e5"); }), "the umpire refuses e4e5; try another move");
    EXPECT_THAT(screen.legal_moves(), ::testing::Not(::testing::Contains("e4e5")));
    EXPECT_EQ(move_text(screen.game(), screen.read("Nf3")), "g1f3");
}

TEST(Umpire, HasATryForEveryLegalMove) {
    const Game& game = ferz::testing::shipped("kriegspiel");
    Random random(1);
    for (int round = 0; round < 3; ++round) {
        Record record = ferz::testing::played(game, "");
        for (MoveList moves; record.moves().size() < 200 && !(moves = game.moves(record.position())).empty();) {
            ASSERT_TRUE(std::ranges::includes(legal_move_texts(game, tries_position(game, record.position())),
                                              legal_move_texts(game, record.position())));
            record.play(random.pick(moves));
        }
    }
}

TEST(Sampling, FindsAWorldThatLooksRightLateInADarkGame) {
    for (const std::string name : {"fog-of-war", "kriegspiel"}) {
        const Game& game = ferz::testing::shipped(name);
        const Record record = ferz::testing::played(
            game, "", "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 f3e5 d8d4 e5f3 d4e4 d1e2 e4e2 e1e2 c8g4");
        const View view(record, start_position(record.game()), PlayerId{});
        Random random(1);
        const std::optional<Record> world = imagine(view, random);
        ASSERT_TRUE(world.has_value()) << name;
        EXPECT_TRUE(game.same(view.viewer.seen(world.value_or(record).position()), view.position)) << name;
    }
}

}  // namespace
}  // namespace ferz::runtime
