#include "runtime/notation/pgn.h"

#include <gmock/gmock.h>

#include "runtime/agents/openings.h"
#include "runtime/notation/fen.h"
#include "runtime/text/text.h"
#include "tests/support/test_games.h"

namespace ferz::pgn {
namespace {

using ferz::testing::played;
using ferz::testing::shipped;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// For each game: its moves and result, or its fault.
std::vector<std::string> games_in(std::string_view text) {
    std::vector<std::string> games;
    for (const Entry& entry : read(text, "f")) {
        std::string line;
        for (const Token& move : entry.moves) {
            line += move.text + " ";
        }
        games.push_back(entry.fault ? entry.fault->place + " " + entry.fault->text : line + entry.result);
    }
    return games;
}

TEST(Pgn, KeepsOnlyTheMainLine) {
    EXPECT_THAT(
        games_in("% escaped\n1.e4 {[%clk 0:03:00] (not a variation} e5$1 (1...c5 (1...e6 {)} 1-0) 2.Nf3) ; rest {\n"
                 "2. Nf3 ! 2... Nc6 +- 3 Bb5 3… a6 4.0-0 ± 1–0"),
        ElementsAre("e4 e5 Nf3 Nc6 Bb5 a6 0-0 1-0"));
}

TEST(Pgn, SplitsGamesWithOrWithoutResultsAndBlankLines) {
    EXPECT_THAT(
        games_in("[Event \"a\"]\n1. e4 ½-½ 1. d4 *\n[Result \"0-1\"] 1. c4\n[Event \"b\"]\n[Event \"c\"]\n1. g3"),
        ElementsAre("e4 1/2-1/2", "d4 *", "c4 0-1", "*", "g3 *"));
}

TEST(Pgn, FindsAResultWithNoBlankBeforeIt) {
    EXPECT_THAT(games_in("1. e4 e5 2. Nf3* 1. f3 e5 2. g4 Qh4#0-1 1. P*e4 1:0"),
                ElementsAre("e4 e5 Nf3 *", "f3 e5 g4 Qh4# 0-1", "P*e4 1-0"));
}

TEST(Pgn, TellsADoubleForfeitFromAMove) {
    EXPECT_THAT(games_in("[Result \"0-0\"]\n{nobody came} 0-0\n[Event \"b\"]\n4. 0-0"), ElementsAre("0-0", "0-0 *"));
}

TEST(Pgn, PassesOverTitlesAndNotes) {
    EXPECT_THAT(games_in("Club championship (2024)\n*****\n[Event \"a\"]\n1. e4 *\n2. Smith v Jones 1-0\n"
                         "[Event \"b\"]\n1. d4 *\n1. c4 oops *\nPrinted by me"),
                ElementsAre("e4 *", "d4 *", "c4 oops *"));
}

/// The FEN at the end of a record, or why it is refused.
std::string end_of(const std::string& game, const std::string& text) {
    std::string fen;
    const std::string refusal = ferz::testing::refusal([&] {
        fen = runtime::write_fen(shipped(game), replay_freely(shipped(game), read(text, "f").at(0)).record.position());
    });
    return fen.empty() ? refusal : fen;
}

TEST(Pgn, ReplaysANullMove) {
    EXPECT_EQ(end_of("chess", "1. e4 -- 2. e5 d5 3. --"),
              "rnbqkbnr/ppp1pppp/8/3pP3/8/8/PPPP1PPP/RNBQKBNR b KQkq - 1 3");
    EXPECT_THAT(end_of("chess", "1. e4 f5 2. Qh5+ --"), HasSubstr("null move is impossible"));
    EXPECT_THAT(ferz::testing::refusal([] { replay(shipped("chess"), read("1. e4 --", "f").at(0)); }),
                HasSubstr("not played on"));
}

TEST(Pgn, FindsOutHowARecordCountsItsRanks) {
    const std::string end = end_of("xiangqi", "1. Che3 Hg8 2. c5");
    EXPECT_THAT(end, HasSubstr("1c4nc1/p1p1p1p1p/9/2P6/P3P1P1P/1C2C4"));
    EXPECT_EQ(end_of("xiangqi", "1. Che2 Hg7 2. c4"), end);
    EXPECT_EQ(end_of("xiangqi", "[Format \"ICCS\"] 1. H2-E2 H9-G7 2. C3-C4"), end);
    EXPECT_EQ(end_of("xiangqi", "1. C2.5 H8+7 2. P7+1"), end);
    EXPECT_THAT(end_of("xiangqi", "1. h2e2 h9g7 2. h0h5"), HasSubstr("'h0h5' in ICCS"));
}

TEST(Pgn, PlaysEachBoardInTheOrderOfTheRecord) {
    const std::string end = end_of("bughouse", "1A. e4 1B. h3 1b. h6 1a. d5 2A. exd5 2B. a3 2b. P@e4");
    EXPECT_THAT(end, HasSubstr("/4yP3/"));
    const std::string free = end_of("bughouse", "1B. h3{9.1} 1A. e4 1a. d5 2A. exd5 1b. h6 2B. a3 2b. P@e4");
    EXPECT_EQ(free.substr(0, free.find(' ')), end.substr(0, end.find(' ')));
    EXPECT_THAT(
        end_of("bughouse", R"([FEN "k7/8/8/8/8/8/8/4K2R/n w K - 0 1 | 7k/8/8/8/8/8/8/K7[P] w - - 0 1"] 1B. P@e4)"),
        HasSubstr("bK6|yK/8/8/8/4|xP3/8/8/|xK3wK2wR[bN] y wK"));
    EXPECT_THAT(end_of("bughouse", "1A. e4 2A. d4"), HasSubstr("illegal move 'd4'"));
    EXPECT_THAT(write(played(shipped("bughouse"), "", "e4 d4 d5"), {}),
                ::testing::AllOf(HasSubstr("[WhiteA "), HasSubstr("1A. e4 1B. d4 1b. d5")));
}

TEST(Pgn, NumbersMovesFromAFenThatEndsInNamedState) {
    const std::string fen = "npppn/p3p/5/P3P/NPPPN[] b - - 1 7 planned-from=a1 planned-to=b3";
    EXPECT_THAT(write(played(shipped("apocalypse"), fen, "c5c4"), {}), HasSubstr("7... c4"));
}

TEST(Pgn, ReadsTagsWithQuotes) {
    const Entry entry = read(R"([White "A \"B\" \\ C"] [ black "D "E" F" ] [Site "C:\"] *)", "f").at(0);
    EXPECT_EQ(entry.tag("White")->text, R"(A "B" \ C)");
    EXPECT_EQ(entry.tag("Black")->text, R"(D "E" F)");
    EXPECT_EQ(entry.tag("Site")->text, R"(C:\)");
    EXPECT_EQ(entry.tag("Round"), nullptr);
}

TEST(Pgn, PlacesAFaultAndGoesOn) {
    EXPECT_THAT(games_in("1. e4 {open\n\n[Event \"b\"]\n1. d4 {shut} *"),
                ElementsAre("f:1:7 this comment is never closed", "d4 *"));
    EXPECT_THAT(games_in("1. e4 (1. d4 *\n[Event \"b\"] 1. d4 *"),
                ElementsAre("f:1:7 this variation is never closed", "d4 *"));
    EXPECT_THAT(games_in("1. e4 ) *"), ElementsAre("f:1:7 ')' closes nothing"));
    EXPECT_THAT(games_in("[Event a]\n*"), ElementsAre(HasSubstr("f:1:1 a tag is written")));
    EXPECT_THAT(games_in("[Result \"1-0\"]\n1. e4 0-1"),
                ElementsAre(HasSubstr("says 1-0, but the moves end with 0-1")));
}

TEST(Pgn, WritesTheExportFormat) {
    const runtime::Record record = played(shipped("chess"), "7k/R7/8/8/8/8/8/KR6 b - - 0 30", "h8g8 b1b8");
    EXPECT_EQ(write(record, {.players = {"A \"B\"", "C"}, .outcome = record.outcome()}), R"([Event "?"]
[Site "?"]
[Date "????.??.??"]
[Round "-"]
[White "A \"B\""]
[Black "C"]
[Result "1-0"]
[SetUp "1"]
[FEN "7k/R7/8/8/8/8/8/KR6 b - - 0 30"]

30... Kg8 31. Rb8# {checkmate} 1-0

)");
}

TEST(Pgn, RandomGamesReadBack) {
    for (const std::string name : {"chess960", "sittuyin-cox", "shogi", "xiangqi", "progressive", "refusal", "lombard",
                                   "apocalypse", "bughouse", "seirawan", "alice", "ultima", "four-seasons"}) {
        runtime::Random random(5);
        const runtime::Record record = search::random_line(played(shipped(name), ""), 40, random);
        const std::vector<Entry> entries = read(write(record, {}), "f");
        ASSERT_EQ(entries.size(), 1U) << name;
        EXPECT_FALSE(record.moves().empty()) << name;
        EXPECT_EQ(replay(shipped(name), entries[0]).moves(), record.moves()) << name;
    }
}

}  // namespace
}  // namespace ferz::pgn
