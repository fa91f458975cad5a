#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <regex>

#include "tests/support/run_ferz.h"

namespace ferz::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// What the command prints, as one line.
std::string unwrapped(const std::vector<std::string>& arguments) {
    return std::regex_replace(run_ferz(arguments).out, std::regex(R"(\s+)"), " ");
}

TEST(Sheet, WordsAnAuthorsGameFromItsPathsAndRules) {
    const ScratchFolder folder;
    const std::string game = folder.write("mine.ferz", R"(import pieces, rules
game mine extends tepong {
  piece Sow "S" { quiet short-slide(forward, 3); captures for d in diagonal: hop(d) }
  piece Piglet "G" { moves sideways; quiet leap(2, 0) when rank(1) }
  start "4k3/8/8/8/8/8/8/SG2K3 w - - 0 1"
  use promotion(Piglet, [Sow, Kuda], zone: rank(7, 8))
  explain "Nobody may squeal."
})");
    EXPECT_THAT(unwrapped({"describe", game, "--no-tables"}),
                AllOf(HasSubstr("It moves, without capturing, up to three squares straight forward."),
                      HasSubstr("It captures diagonally to the square just behind the first piece."),
                      HasSubstr("From rank 1, it moves, without capturing, two squares along a rank or file"),
                      HasSubstr("On reaching the last 2 ranks it becomes a sow or kuda."),
                      HasSubstr("- Nobody may squeal."), HasSubstr("- Each mantri starts on its raja's right."),
                      HasSubstr("- Main chator: The Batak of Sumatra")));
}

TEST(Sheet, DrawsMovesThatWaitForADie) {
    EXPECT_THAT(unwrapped({"describe", "alfonso-dice", "--no-tables"}),
                AllOf(HasSubstr("3 . . x o x . . . 2 . . . P"), Not(HasSubstr("no move by itself"))));
}

TEST(Sheet, TakesNeitherANeutralPieceNorAChangedOneForACapture) {
    const ScratchFolder folder;
    const std::string game = folder.write("mine.ferz", R"(game mine {
  board 4 by 4
  piece Man "M" { moves step(0, 1) }
  piece Ghost "G" {}
  piece Ball "O" neutral {}
  start "m3/4/4/3M w"
  on any move { remove Ball; change enemy & Ghost into Man }
})");
    EXPECT_THAT(unwrapped({"describe", game, "--no-tables"}),
                AllOf(HasSubstr("* moves or captures"), Not(HasSubstr("by moving elsewhere"))));
}

TEST(Sheet, DrawsAPiecesOwnMovesUnderFairyConditions) {
    const ScratchFolder folder;
    const auto sheet = [&](const std::string& conditions) {
        return unwrapped(
            {"describe", "--no-tables",
             folder.write("mine.ferz", "import fairy\ngame mine extends gardner { use " + conditions + " }")});
    };
    EXPECT_THAT(sheet("maximummer(white)"),
                AllOf(HasSubstr("* * * . 3 . * K * ."), Not(HasSubstr("over another piece"))));
    EXPECT_THAT(sheet("take-and-make"), AllOf(HasSubstr("* moves or captures"), Not(HasSubstr("no capture by itself")),
                                              Not(HasSubstr("by moving elsewhere"))));
}

TEST(Sheet, GivesNoRulingOnARuleThatTheGameLacks) {
    const ScratchFolder folder;
    const auto sheet = [&](const std::string& parent) {
        return unwrapped({"describe", "--no-tables",
                          folder.write("mine.ferz", "import fairy\ngame mine extends " + parent +
                                                        " { use circe, andernach, madrasi, monochrome, maximummer }")});
    };
    EXPECT_THAT(sheet("chess"),
                AllOf(HasSubstr("a paralysed rook may castle"), HasSubstr("en passant gives no check")));
    EXPECT_THAT(sheet("shatranj"),
                AllOf(HasSubstr("still paralyses"), Not(HasSubstr("castl")), Not(HasSubstr("en passant"))));
}

TEST(Sheet, CountsTheCellsOfABoardThatIsNoFullGrid) {
    EXPECT_THAT(unwrapped({"describe", "--no-tables", "glinski"}), HasSubstr("Board: 91 hexagons "));
    EXPECT_THAT(unwrapped({"describe", "--no-tables", "omega"}), HasSubstr("Board: 104 squares, within 12 by 12 "));
}

TEST(Sheet, WordsAnAuthorsPiecesOnHexagons) {
    const ScratchFolder folder;
    const std::string sheet = unwrapped({"describe", "--no-tables", folder.write("mine.ferz", R"(import boards, pieces
        game mine {
          board 7 by 7
          holes a5..a7 | b6..b7 | c7 | e7 | f6..f7 | g5..g7
          use hexagons(middle: 4)
          piece Camel "C" { moves leap(1, 3) }
          piece Archer "A" { quiet ride(1, 0); captures leap(2, 0) }
          piece Crab "B" { moves step(1, 0) }
          start "***c***/**3**/*5*/7/7/7/2ACB2 w"
        })")});
    EXPECT_THAT(sheet, AllOf(HasSubstr("three cells through a side and one cell through the next side round, over"),
                             HasSubstr("without capturing, one cell through a side, again and again in a line"),
                             HasSubstr("It captures two cells through a side, over anything.")));
    // The grid's step to the right goes down on one half of the board and up on the other.
    EXPECT_THAT(sheet.substr(sheet.find("Crab (B)")), HasSubstr("It moves as the diagram shows."));
    EXPECT_THAT(unwrapped({"describe", "--no-tables", "glinski"}),
                HasSubstr("one cell straight forward. It captures one cell forward to the left or right."));
}

TEST(Sheet, TellsOfSecretsThatTheAuthorDoesNotExplain) {
    const ScratchFolder folder;
    const std::string game = folder.write("mine.ferz", R"(import rules
game mine extends gardner {
  hide enemy, clock
  phase trying for tries
  action try during trying { make any move during play ignoring king-safety }
  announce "check" when in-check(mover)
})");
    EXPECT_THAT(unwrapped({"describe", game, "--vs", "gardner"}),
                AllOf(HasSubstr("pieces on the board are hidden"), HasSubstr("until an umpire finds one legal"),
                      HasSubstr("‘check’")));
}

TEST(Sheet, ListsEndingsInTheOrderJudged) {
    const std::string sheet = unwrapped({"describe", "tepong", "--no-tables"});
    EXPECT_LT(sheet.find("- mate off the centre: a draw"), sheet.find("- checkmate:"));
}

TEST(Sheet, ShowsSpecialMovesAndTheBoardsMarks) {
    EXPECT_THAT(unwrapped({"describe", "sittuyin-cox", "--no-tables"}),
                AllOf(HasSubstr("Lines: a1 to h8"), HasSubstr("Each player's first piece is a sin"),
                      HasSubstr("Before and after black plays e5e5f:")));
    EXPECT_THAT(unwrapped({"describe", "sittuyin-cox", "--format", "html"}), HasSubstr(R"(d="M0 0L224 -224")"));
}

TEST(Sheet, GivesOnlyWhatDiffers) {
    EXPECT_THAT(unwrapped({"describe", "alfonso", "--vs", "shatranj", "--vs-set", "kings=e"}),
                AllOf(HasSubstr("Special moves: only in Alfonso X's chess - Exchange."), HasSubstr("70-move rule"),
                      Not(HasSubstr("Knight")), Not(HasSubstr("Set-up")), Not(HasSubstr("- checkmate"))));
    EXPECT_THAT(unwrapped({"describe", "chess", "--vs", "chess"}), HasSubstr("do not differ"));
}

TEST(Play, SaysWhatAPhaseAsksFor) {
    EXPECT_THAT(unwrapped({"play", "sittuyin-cox", "--backend", "interp"}),
                AllOf(HasSubstr("first piece is a sin, next to the king."), HasSubstr("You could type S@f1")));
}

TEST(Replay, TakesAPartOfAWinHoweverItIsRecorded) {
    const ScratchFolder folder;
    for (const std::string result : {"3/4-1/4", "1/2-1/2", "1-0", "0-1"}) {
        const std::string record = folder.write("game.pgn", "[Variant \"glinski\"]\n[Result \"" + result + R"("]
[FEN "*****k******/****3*****/***5****/**3K3***/*8*1*/9*2/9*2/9*2/9*2/9*2/9*2 w - - 0 1"]

1. Kf9 *
)");
        EXPECT_EQ(run_ferz({"replay", record}).status, result == "0-1" ? 1 : 0) << result;
    }
}

}  // namespace
}  // namespace ferz::testing
