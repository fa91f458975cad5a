#include <gtest/gtest.h>

#include <set>

#include "runtime/game/chance.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/search/unseen.h"
#include "runtime/secrets/sampling.h"
#include "tests/support/playable.h"
#include "tests/support/test_games.h"

namespace ferz::search {
namespace {

using ferz::testing::playable;
using ferz::testing::played;
using ferz::testing::shipped;
using ferz::testing::written;
using runtime::PlayerId;
using runtime::Record;
using runtime::View;

constexpr PlayerId black{1};
const std::string plain_set_up = "K@g1 R@a1 R@h1 A@a2 S@b2 S@c2 N@d2 N@h2";
const std::string displacing_set_up = "K@b1 R@a1 R@c1 A@f4 P@a2 S@g2 S@c2 N@e3 N@h3";

/// The engine's plies until the turn passes.
std::string take_turn(const std::string& name, const std::string& moves, std::uint64_t seed) {
    const runtime::Variant& game = playable(name);
    Engine engine(game.knowledge(), game.weights(), {.hash_megabytes = 1});
    Record record = played(game.game(), "", moves);
    std::string line;
    for (const PlayerId mover = game.game().turn(record.position()); game.game().turn(record.position()) == mover;) {
        const Move move = engine.search(record, {.nodes = 4000, .seed = seed}).best_move();
        line += runtime::move_text(game.game(), move) + " ";
        record.play(move);
    }
    return line;
}

View view_of(const Record& record, PlayerId player) { return {record, runtime::start_position(record.game()), player}; }

TEST(Secrets, EachImaginedSearchEndsWithinTheClock) {
    const Record record = played(shipped("assassin-sittuyin"), "", plain_set_up);
    const Limits limits{.nodes = 1, .time_left = std::chrono::hours(1)};
    int searches = 0;
    search_unseen(view_of(record, black), limits, nullptr, [&](const Record& /*world*/, const Limits& brief) {
        ++searches;
        EXPECT_EQ(brief.started, limits.started);
        EXPECT_EQ(time_budget(brief).most, time_budget(limits).most);
        return Analysis{.lines = {{}}};
    });
    EXPECT_GT(searches, 0);
}

TEST(Secrets, AMoveTimeBindsEveryImaginedSearchAndIsSharedAmongTheMoves) {
    const View view = view_of(played(shipped("watergate"), "", "e2e4 d2d4"), black);
    // The clock has not begun to run, so only the count of nodes can end this.
    const Limits limits{.move_time = Milliseconds(20), .started = Clock::now() + std::chrono::hours(1)};
    const Analysis analysis = search_unseen(view, limits, nullptr, [&](const Record& /*world*/, const Limits& brief) {
        EXPECT_EQ(brief.move_time, limits.move_time);
        return Analysis{.lines = {{}}, .depth = 1, .nodes = brief.nodes.value_or(1'000'000)};
    });
    EXPECT_GT(analysis.depth, 0);
    EXPECT_LT(analysis.nodes, 2 * 20 * 200);

    const Limits late{.move_time = Milliseconds(20), .started = Clock::now() - Milliseconds(20)};
    EXPECT_EQ(search_unseen(view, late, nullptr, {}).lines.size(), 1);
}

TEST(Secrets, NeitherAnEarlierSearchNorALargerTableChangesTheChoice) {
    const runtime::Variant& game = playable("apocalypse");
    const auto choice = [&](Engine& engine) {
        const Analysis analysis = engine.search(played(game.game(), "", "a1b3"), {.nodes = 20000});
        return std::tuple(analysis.best_move(), analysis.lines.front().score, analysis.nodes);
    };
    Engine fresh(game.knowledge(), game.weights(), {.hash_megabytes = 2});
    Engine used(game.knowledge(), game.weights(), {.hash_megabytes = 16});
    used.search(played(game.game(), ""), {.nodes = 20000});
    EXPECT_EQ(choice(used), choice(fresh));
}

TEST(Secrets, AFirstRoundThatIsCutShortStillCounts) {
    const Record record = played(shipped("apocalypse"), "", "a1b3");
    Signals signals;
    int searches = 0;
    const Analysis analysis =
        search_unseen(view_of(record, black), {}, &signals, [&](const Record& world, const Limits& /*brief*/) {
            signals.stop = ++searches == 3;
            const int sign = world.game().turn(world.position()) == black ? 1 : -1;
            return Analysis{.lines = {{sign * (searches == 2 ? -100 : -900)}}, .depth = 1};
        });
    EXPECT_EQ(analysis.best_move(), record.game().moves(record.position())[1]);
    EXPECT_EQ(analysis.lines.front().score, -100);
}

TEST(Secrets, ASetUpDependsOnTheSeedAndNotOnWhatIsHidden) {
    std::set<std::string> set_ups;
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        const std::string set_up = take_turn("assassin-sittuyin", plain_set_up, seed);
        EXPECT_EQ(set_up, take_turn("assassin-sittuyin", displacing_set_up, seed));
        set_ups.insert(set_up);
    }
    EXPECT_EQ(set_ups.size(), 3);
}

TEST(Secrets, ASimultaneousMoveDependsOnTheSeedAndNotOnTheOther) {
    std::set<std::string> first_moves;
    std::set<std::string> replies;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        const std::string reply = take_turn("apocalypse", "a1b3", seed);
        EXPECT_EQ(reply, take_turn("apocalypse", "e2e3", seed));
        replies.insert(reply);
        first_moves.insert(take_turn("apocalypse", "", seed));
    }
    EXPECT_GT(first_moves.size(), 1);
    EXPECT_GT(replies.size(), 1);
}

TEST(Secrets, TheLastPieceShutsOutAnAssassinThatMayBeThere) {
    const runtime::Variant& game = playable("assassin-sittuyin");
    Engine engine(game.knowledge(), game.weights(), {.hash_megabytes = 1});
    Record record = played(game.game(), "", plain_set_up + " K@b8 R@a8 R@h8 A@h7 S@g7 S@f7 N@e7");
    // From f4, an assassin takes b8 unless c7 or d6 is filled. It is seldom there, and the 16 moves go by lot.
    int shut = 0;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        const Move move = engine.search(record, {.depth = 2, .seed = seed}).best_move();
        const std::string text = runtime::move_text(game.game(), move);
        shut += text == "N@c7" || text == "N@d6" ? 1 : 0;
    }
    EXPECT_GT(shut, 4);
}

TEST(Secrets, ImaginedGamesLookLikeTheViewAndDiffer) {
    const Game& game = shipped("assassin-sittuyin");
    const Record record = played(game, "", displacing_set_up + " K@c8");
    // A FEN has no history to replay.
    for (const Record& source : {record, Record(game, record.position())}) {
        const View view = view_of(source, black);
        Random random(1);
        std::set<std::string> worlds;
        for (int i = 0; i < 4; ++i) {
            const Record world = imagine(view, random).value_or(played(game, ""));
            EXPECT_TRUE(game.same(view.viewer.seen(world.position()), view.position));
            EXPECT_EQ(game.squares(world.position(), game.description().players[0].army).size(), 16);
            worlds.insert(runtime::write_fen(game, world.position()));
        }
        EXPECT_EQ(worlds.size(), 4);
    }
}

// White's first move was false in both, and has been shown. The last two differ only in secret.
const std::string two_lies = "e2e4 d2d4 e7e5 true g1f3 true b8c6 true correction h2h3 b1c3 f8c5 true c2c3 true";
const std::string two_other_lies = "e2e4 d2d4 e7e5 true g1f3 true b8c6 true correction h2h3 true f8c5 true c2c3 h2h4";

TEST(Secrets, AnOldSecretComesOutWhileNewerOnesStayHidden) {
    const Record record = played(shipped("watergate"), "", "e2e4 d2d4 e7e5 true g1f3 a2a3 b8c6 true");
    std::string known;
    for (std::size_t ply = 0; ply < record.moves().size(); ++ply) {
        known += runtime::knows_ply(record, ply, black) ? "y" : "n";
    }
    EXPECT_EQ(known, "yyyyynyy");
    EXPECT_EQ(runtime::plies_known(record, black), 5);
    EXPECT_EQ(runtime::plies_known(record, PlayerId{}), 3);
}

TEST(Secrets, ImaginedGamesKeepWhatHasBeenRevealed) {
    const Game& game = shipped("watergate");
    const Record record = played(game, "", two_lies);
    const View view = view_of(record, black);
    Random random(1);
    std::set<std::string> worlds;
    for (int i = 0; i < 12; ++i) {
        const Record world = imagine(view, random).value_or(played(game, ""));
        ASSERT_EQ(world.moves().size(), record.moves().size());
        for (std::size_t ply = 0; ply < record.moves().size(); ++ply) {
            EXPECT_TRUE(!runtime::knows_ply(record, ply, black) || world.moves()[ply] == record.moves()[ply]);
        }
        worlds.insert(runtime::write_fen(game, world.position()));
    }
    EXPECT_GT(worlds.size(), 1);
}

TEST(Secrets, ThoseOfAFenAreKnownOnlyOnceTheyMustBeOut) {
    const Game& game = shipped("watergate");
    Record record(game, played(game, "", two_lies).position());
    Random random(1);
    EXPECT_FALSE(view_of(record, black).known);
    EXPECT_TRUE(imagine(view_of(record, black), random));
    runtime::play_line(record, "a7a6 true correction a2a3 true h7h6 true");
    EXPECT_FALSE(view_of(record, black).known);
    runtime::play_line(record, "b2b3 true");
    EXPECT_TRUE(view_of(record, black).known);
}

TEST(Secrets, ATurnDoesNotDependOnLiesThatAreStillHidden) {
    std::set<std::string> turns;
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        const std::string turn = take_turn("watergate", two_lies, seed);
        EXPECT_EQ(turn, take_turn("watergate", two_other_lies, seed));
        turns.insert(turn);
    }
    EXPECT_GT(turns.size(), 1);
}

TEST(Secrets, AKingThatIsSeenIsTaken) {
    const runtime::Variant& game = playable("fog-of-war");
    Engine engine(game.knowledge(), game.weights(), {.hash_megabytes = 1});
    const Record record = played(game.game(), "", "e2e4 f7f6 d1h5 a7a6");
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        EXPECT_EQ(runtime::move_text(game.game(), engine.search(record, {.nodes = 2000, .seed = seed}).best_move()),
                  "h5e8");
    }
}

TEST(Teams, TwoBoardsSurviveFenAndSanMarksOnlyNewChecks) {
    const Game& game = shipped("bughouse");
    Record record = played(game, "", "e2e4 a2a3 a7a6 f7f6");
    const auto play = [&](const std::string& text) {
        const Move move = runtime::read_move(game, record.position(), text);
        std::string san = runtime::san(game, record.position(), move);
        record.play(move);
        EXPECT_EQ(runtime::read_fen(game, runtime::write_fen(game, record.position())), record.position());
        return san;
    };
    EXPECT_EQ(play("d1h5"), "Qh5+");
    EXPECT_EQ(play("b2b3"), "b3");
    EXPECT_EQ(play("b7b6"), "b6");
}

/// White bets on a coin that falls heads three times in four.
const std::string wager = R"(
import pieces
game wager {
  board 2 by 2
  pieces Wazir
  start "1w/W1 w"
  phase tossing by chance
  state bet: 0..2
  state fell: 0..2
  action bet { choose side in [2, 1]; set bet = side; set phase = tossing; set turn = mover; text "bet", side }
  action toss during tossing {
    either { weight 3; set fell = 1; text "heads" } or { set fell = 2; text "tails" }
  }
  forbid piece-move
  win for white "won" when fell > 0 and fell = bet
  loss for white "lost" when fell > 0
})";

TEST(Chance, MovesAreDrawnByWeight) {
    const Game& game = written(wager);
    const Record record = played(game, "", "bet1");
    ASSERT_TRUE(awaits_chance(game, record.position()));
    Random random(1);
    int heads = 0;
    for (int i = 0; i < 2000; ++i) {
        heads += runtime::move_text(game, draw(game, record.position(), random)) == "heads" ? 1 : 0;
    }
    EXPECT_NEAR(heads, 1500, 80);
}

TEST(Chance, TheSearchWeighsThrows) {
    const Game& game = written(wager);
    const Knowledge knowledge(game, runtime::start_position(game), Effort::Glance);
    Engine engine(knowledge, derive_weights(knowledge), {.hash_megabytes = 1});
    const Analysis analysis = engine.search(played(game, ""), {.depth = 3, .lines = 2});
    EXPECT_EQ(runtime::move_text(game, analysis.best_move()), "bet1");
    // Three wins and one loss in four, at 20 pawns each.
    EXPECT_EQ(analysis.lines[0].score, 1000);
    EXPECT_EQ(analysis.lines[1].score, -1000);
}

}  // namespace
}  // namespace ferz::search
