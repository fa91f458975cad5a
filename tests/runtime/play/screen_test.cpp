#include "runtime/play/screen.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/game/chance.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/secrets/sampling.h"
#include "runtime/text/text.h"
#include "tests/support/test_games.h"

namespace ferz::runtime {
namespace {

using ferz::testing::played;
using ferz::testing::refusal;
using ferz::testing::shipped;
using ferz::testing::written;
using ::testing::HasSubstr;

const std::string white_set_up = "K@g1 R@a1 R@h1 A@a2 S@b2 S@c2 N@d2 N@h2";
const std::string black_set_up = "K@b8 R@a8 R@h8 A@h7 S@g7 S@f7 N@e7 N@c7";

/// Three players, whose secret turns have any number of plies.
const Game& sealed_bids() {
    return written(R"(import pieces
game sealed-bids {
  board 4 by 4
  players red "r" turned 0, green "g" turned 0, blue "b" turned 0
  pieces King
  start "rK3/3gK/4/1bK2 r"
  phase bidding
  state bid: 0..3 per player
  for p in players { hide bid of p from players - [p] when phase = bidding }
  action raise during bidding { require bid < 3; set bid += 1; set turn = mover; text "raise" }
  action seal during bidding { if mover = blue { set phase = play }; text "seal" }
  on piece-move { if mover = blue { set phase = bidding; for p in players { set bid of p = 0 } } }
  forbid any capture
  win "corner" when some King of mover & square("d", 1)
})");
}

/// Plays the record's moves from its start, and lifts every curtain but the last.
Screen sit_through(const Record& record, std::vector<Seat> seats = {}) {
    seats.resize(record.game().description().players.size(), Seat::Human);
    Screen screen(first_plies(record, 0), seats);
    for (const Move move : record.moves()) {
        screen.lift_curtain();
        screen.play(move);
    }
    return screen;
}

/// All that a front end may ask.
std::string shown(const Screen& screen) {
    const Game& game = screen.game();
    std::string text = screen.can_undo() ? "undo\n" : "\n";
    if (const std::optional<Record> open = screen.open_record()) {
        for (const Move move : open->moves()) {
            text += move_text(game, move) + " ";
        }
    }
    if (screen.is_curtained()) {
        return text;
    }
    for (const Screen::Entry& entry : screen.history()) {
        text += "\n" + std::to_string(slot(entry.player)) + " " + entry.text.value_or("?");
        text += entry.ply ? " " + write_fen(game, screen.seen(screen.record().positions()[*entry.ply])) : "";
    }
    return text + "\n" + write_fen(game, screen.seen(screen.record().position())) + join(screen.legal_moves(), " ");
}

bool looks_alike(const Record& one, const Record& other, PlayerId player) {
    const View a(one, start_position(one.game()), player);
    const View b(other, start_position(other.game()), player);
    return a.known && b.known && a.known->positions() == b.known->positions() && a.position == b.position &&
           a.moves == b.moves && std::ranges::equal(a.plies, b.plies, [](const View::Ply& x, const View::Ply& y) {
               return x.move == y.move && x.before == y.before;
           });
}

/// The same deeds at both screens, until a move tells the games apart.
void expect_alike_whatever_is_done(Screen one, Screen other, Random& random) {
    const Game& game = one.game();
    const PlayerId player = one.mover();
    one.lift_curtain();
    other.lift_curtain();
    for (int step = 0; step < 6; ++step) {
        ASSERT_EQ(shown(one), shown(other));
        const std::size_t ply = random.below(one.plies() + 2);
        const Board& board = game.description().board;
        const auto any_square = [&] { return board.name(static_cast<Square>(random.below(board.cell_count()))); };
        const std::vector<std::string> legal = one.legal_moves();
        const std::vector<std::string> typed = {legal.empty() ? "x" : legal[random.below(legal.size())],
                                                any_square() + any_square(), "N@" + any_square(), "Kx" + any_square()};
        const std::size_t deed = random.below(2 + typed.size());
        const auto act = [&](Screen& screen) {
            return refusal([&] {
                deed == 0   ? screen.undo()
                : deed == 1 ? screen.go_back_to(ply)
                            : screen.play(screen.read(typed[deed - 2]));
            });
        };
        ASSERT_EQ(act(one), act(other));
        if (deed >= 2 && !looks_alike(one.record(), other.record(), player)) {
            return;
        }
    }
}

TEST(Screen, WhateverAPlayerDoesTwoSecretsThatLookAlikeAreShownAlike) {
    for (const Game* game : {&shipped("assassin-sittuyin"), &shipped("watergate"), &sealed_bids()}) {
        int pairs = 0;
        for (std::uint64_t seed = 0; seed < 60 && pairs < 10; ++seed) {
            SCOPED_TRACE(game->description().name + ", seed " + std::to_string(seed));
            Random random(seed);
            Record record = played(*game, "");
            for (std::size_t plies = 2 + random.below(14); plies > 0 && record.outcome() == nullptr; --plies) {
                record.play(draw(*game, record.position(), random));
            }
            const PlayerId player = game->turn(record.position());
            const std::optional<Record> twin =
                record.outcome() == nullptr ? imagine(View(record, start_position(record.game()), player), random)
                                            : std::nullopt;
            if (!twin || twin->moves() == record.moves() || !looks_alike(record, *twin, player)) {
                continue;
            }
            ++pairs;
            std::vector<Seat> seats(game->description().players.size(), pairs % 2 == 0 ? Seat::Human : Seat::Engine);
            seats[slot(player)] = Seat::Human;
            expect_alike_whatever_is_done(sit_through(record, seats), sit_through(*twin, seats), random);
        }
        EXPECT_EQ(pairs, 10) << game->description().name;
    }
}

TEST(Screen, NothingCanBeDoneAtTheCurtain) {
    Screen screen = sit_through(played(shipped("assassin-sittuyin"), "", white_set_up));
    ASSERT_TRUE(screen.is_curtained());
    EXPECT_FALSE(screen.can_undo());
    EXPECT_NE(refusal([&] { screen.go_back_to(7); }), "accepted");
    EXPECT_NE(refusal([&] { screen.resign(); }), "accepted");
    EXPECT_NE(refusal([&] { screen.read("K@b8"); }), "accepted");
    EXPECT_THAT(screen.legal_moves(), ::testing::IsEmpty());
    EXPECT_TRUE(Screen(screen.record(), screen.seats()).is_curtained());
}

TEST(Screen, APlayerTakesBackTheirOwnSecretPliesAndNoMore) {
    Screen screen = sit_through(played(shipped("assassin-sittuyin"), "", white_set_up + " K@b8 R@a8"));
    screen.undo();
    screen.undo();
    EXPECT_THAT(refusal([&] { screen.undo(); }), HasSubstr("no move to take back"));
    EXPECT_EQ(screen.plies(), 8);
    EXPECT_EQ(screen.viewer(), PlayerId{1});
}

TEST(Screen, ASecretThatHasComeOutStaysOut) {
    const Record record = played(shipped("assassin-sittuyin"), "", white_set_up + " " + black_set_up + " a3a4");
    for (const Seat white : {Seat::Human, Seat::Engine}) {
        for (const Seat black : {Seat::Human, Seat::Engine}) {
            Screen screen = sit_through(record, {white, black});
            while (screen.can_undo()) {
                screen.undo();
            }
            EXPECT_EQ(screen.plies(), white == Seat::Human ? 16 : black == Seat::Human ? 17 : 0);
        }
    }
}

TEST(Screen, AResignationThatShowedSecretsIsFinal) {
    Screen screen = sit_through(played(shipped("assassin-sittuyin"), "", white_set_up + " K@b8"));
    screen.resign();
    EXPECT_EQ(screen.outcome()->reason, "black resigns");
    EXPECT_FALSE(screen.can_undo());
    EXPECT_NE(refusal([&] { screen.go_back_to(9); }), "accepted");
}

TEST(Screen, InAnOpenGameUndoTakesBackAResignationAndThenAMoveWithItsReply) {
    Screen screen = sit_through(played(shipped("chess"), "", "e4 e5 d4 d5"), {Seat::Human, Seat::Engine});
    screen.resign();
    screen.undo();
    EXPECT_TRUE(screen.goes_on());
    EXPECT_EQ(screen.plies(), 4);
    screen.undo();
    EXPECT_EQ(screen.plies(), 2);
}

TEST(Screen, TheSameThrowComesAgainAfterUndo) {
    Screen screen(played(shipped("alfonso-dice"), ""), {Seat::Human, Seat::Human}, {.seed = 3});
    const auto play_a_while = [&] {
        while (screen.plies() < 12) {
            screen.awaits_referee() ? screen.play_own_ply() : screen.play(screen.read(screen.legal_moves().front()));
        }
        return screen.record().moves();
    };
    const std::vector<Move> first = play_a_while();
    screen.go_back_to(0);
    EXPECT_EQ(play_a_while(), first);
}

}  // namespace
}  // namespace ferz::runtime
