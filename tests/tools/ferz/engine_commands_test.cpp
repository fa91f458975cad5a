#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "runtime/text/text.h"
#include "stdlib/embedded.h"
#include "tests/support/run_ferz.h"

namespace ferz::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string own_uci = "'" FERZ_PROGRAM "' uci";
const std::string own_xboard = "'" FERZ_PROGRAM "' xboard";

/// The first string of that key in JSON.
std::string member(const std::string& json, const std::string& key) {
    const std::size_t start = json.find('"', json.find(':', json.find('"' + key + '"'))) + 1;
    return json.substr(start, json.find('"', start) - start);
}

Finished two_humans(const std::string& input, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"play", "chess", "--white", "human", "--black", "human", "--json"});
    return run_ferz(more, input);
}

TEST(Play, TakesAnyNotationAndSaysWhyAMoveIsIllegal) {
    const Finished run = two_humans("f3\r\ne7e5\nKe3\n\n2. g4\nQh4#\n");
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(member(run.out, "result"), "0-1");
    EXPECT_EQ(member(run.out, "reason"), "checkmate");
    EXPECT_THAT(run.err, ContainsRegex("error: [^\n]*Ke3"));
}

TEST(Play, EndsByResignationOrAgreement) {
    EXPECT_EQ(member(two_humans("e4\nresign\n").out, "result"), "1-0");
    EXPECT_EQ(member(two_humans("draw\nyes\n").out, "result"), "1/2-1/2");
    EXPECT_EQ(member(two_humans("draw\nno\n").out, "result"), "*");
    EXPECT_THAT(run_ferz({"play", "chess", "--depth", "2", "--fen", "qk6/8/8/8/8/8/8/6K1 w - -"}, "draw\n").out,
                HasSubstr("black declines"));
}

TEST(Play, UndoTakesBackTheEnginesReplyToo) {
    const Finished run = run_ferz({"play", "chess", "--depth", "2", "--json"}, "undo\ne4\nlevel 3\nhint\nundo\n");
    EXPECT_EQ(member(run.out, "fen"), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    EXPECT_THAT(run.err, AllOf(HasSubstr("no move to take back"), HasSubstr("black: "), HasSubstr("Level 3"),
                               HasSubstr("Try ")));
}

TEST(Play, SavesAtTheEndOfInputKeepsOlderGamesAndResumes) {
    const ScratchFolder folder;
    const std::string file = folder.write("games.pgn", "1. d4 {older} *");
    EXPECT_EQ(two_humans("f3\ne5\n", {"--pgn", file}).status, 0);
    EXPECT_THAT(folder.read("games.pgn"), AllOf(HasSubstr("1. d4 {older} *\n\n[Event"), HasSubstr("1. f3 e5 *")));
    EXPECT_EQ(member(two_humans("g4\nQh4\n", {"--resume", file}).out, "result"), "0-1");
    EXPECT_EQ(two_humans("", {"--pgn", folder.path("no/such.pgn")}).status, 1);
}

TEST(Play, GamesWithoutAHumanEndAndReplay) {
    const ScratchFolder folder;
    const std::string file = folder.path("game.pgn");
    const std::vector<std::string> call = {"play",   "sittuyin", "--set",  "setup=whole", "--white",
                                           "random", "--black",  "engine", "--nodes",     "3000",
                                           "--seed", "4",        "--pgn",  file,          "--json"};
    const Finished run = run_ferz(call);
    EXPECT_EQ(member(run.out, "result"), "0-1");
    EXPECT_EQ(member(run_ferz({"replay", file, "--json"}).out, "fen"), member(run.out, "fen"));
    EXPECT_EQ(run_ferz(call).out, run.out);
    const Finished cut =
        run_ferz({"play", "chess", "--white", "random", "--black", "random", "--max-plies", "3", "--json"});
    EXPECT_EQ(member(cut.out, "result"), "*");
    EXPECT_EQ(member(cut.out, "reason"), "move limit");
}

TEST(Replay, ReadsFilesAsTheyCome) {
    const ScratchFolder folder;
    for (const std::string text :
         {"\xef\xbb\xbf[White \"Ren\xc3\xa9\"]\r\n[Variant \"King of the Hill\"]\r\n\r\n1. e4 e5 1-0\r\n",
          "[White \"Ren\xe9\"]\r[Variant \"kingofthehill\"]\r1. e4 ; note\re5 1-0"}) {
        const Finished run = run_ferz({"replay", folder.write("a.pgn", text), "--json"});
        EXPECT_EQ(member(run.out, "White"), "René");
        EXPECT_EQ(member(run.out, "game"), "kingofthehill");
        EXPECT_EQ(member(run.out, "result"), "1-0");
        EXPECT_THAT(member(run.out, "fen"), HasSubstr("4p3/4P3"));
    }
}

TEST(Replay, PlacesEachMistakeAndChecksTheOtherGames) {
    const ScratchFolder folder;
    const Finished run = run_ferz(
        {"replay", folder.write("a.pgn", "1. e4 e4 *\n[Variant \"chss\"] *\n1. f3 e5 2. g4 Qh4# 1-0\n1. d4 *\n")});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, AllOf(HasSubstr("a.pgn:1:7: error"), HasSubstr("a.pgn:2:1: error: there is no game 'chss'"),
                               HasSubstr("ends 0-1 (checkmate), but is recorded as 1-0")));
    EXPECT_THAT(run.out, HasSubstr("3P4"));
    EXPECT_EQ(run_ferz({"replay", folder.write("empty.pgn", "")}).status, 1);
}

TEST(Replay, AgreesWithPgnExtract) {
    const std::string program = "/usr/games/pgn-extract";
    ASSERT_TRUE(std::filesystem::exists(program)) << "tools/test installs it";
    for (const std::string seed : {"1", "2", "3", "4"}) {
        const ScratchFolder folder;
        const std::string ours = folder.path("ours.pgn");
        const std::string theirs = folder.path("theirs.pgn");
        const Finished run = run_ferz(
            {"play", "chess", "--white", "random", "--black", "random", "--seed", seed, "--pgn", ours, "--json"});
        ASSERT_EQ(std::system((program + " --quiet -s -o " + theirs + " " + ours).c_str()), 0);
        // It writes each move afresh from its own board.
        EXPECT_EQ(runtime::split_words(folder.read("theirs.pgn").substr(0, folder.read("theirs.pgn").find('{'))),
                  runtime::split_words(folder.read("ours.pgn").substr(0, folder.read("ours.pgn").find('{'))));
        EXPECT_EQ(member(run_ferz({"replay", theirs, "--json"}).out, "fen"), member(run.out, "fen"));
    }
}

TEST(Match, PlaysBothProtocolsFromBothSides) {
    for (const auto& [protocol, command] : {std::pair("uci", own_uci), std::pair("xboard", own_xboard)}) {
        const ScratchFolder folder;
        const Finished run =
            run_ferz({"match", "xiangqi", "--engine", command, "--protocol", protocol, "--option", "Level=1", "--depth",
                      "5", "--movetime", "5000", "--games", "2", "--pgn", folder.path("m.pgn")});
        EXPECT_THAT(run.out,
                    AllOf(HasSubstr("1. Ferz - Ferz 0"), HasSubstr("+2 =0 -0, 100.0%"), Not(HasSubstr("forfeit"))));
        EXPECT_THAT(run_ferz({"replay", folder.path("m.pgn")}).out, ContainsRegex("1-0.*0-1"));
    }
}

TEST(Match, PlaysAGameThatAnOptionGivesTheOtherEngine) {
    const std::string rules = FERZ_SOURCE_DIR "/tests/samples/satchel.ferz";
    const Finished run = run_ferz({"match", rules, "--engine", own_uci, "--option", "VariantPath=" + rules, "--option",
                                   "Level=1", "--depth", "4", "--movetime", "5000", "--games", "2"});
    EXPECT_THAT(run.out, AllOf(HasSubstr("2. Ferz 0"), Not(HasSubstr("forfeit")))) << run.err;
}

TEST(Match, FerzResignsOnlyWhenFarBehind) {
    const Finished run =
        run_ferz({"match", "chess", "--engine", "random", "--games", "2", "--depth", "3", "--resign", "500",
                  "--opening-plies", "0", "--fen", "4k3/p7/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1"});
    EXPECT_THAT(run.out, AllOf(HasSubstr("1. Ferz - Random mover: 1-0 (checkmate)"),
                               HasSubstr("2. Random mover - Ferz: 1-0 (resignation)"),
                               ContainsRegex("Mean time for a move: [0-9]+ ms against [0-9]+ ms")));
}

TEST(Match, AGameThatIsCutOffIsNoDraw) {
    EXPECT_THAT(
        run_ferz({"match", "chess", "--engine", "random", "--games", "2", "--depth", "1", "--max-plies", "2"}).out,
        AllOf(HasSubstr("* (move limit)"),
              HasSubstr("+0 =0 -0, and 2 unfinished; Elo unknown (95% interval -inf to +inf)")));
}

/// An engine that announces no game but the usual one, always plays a1a1, and always counts 7.
std::string faulty_engine(const ScratchFolder& folder) {
    return "sh " + folder.write("engine.sh", R"(while read -r word what _; do
  case "$word $what" in
    "uci ") echo uciok ;; "isready ") echo readyok ;; "go perft") echo "Nodes searched: 7" ;; go*) echo "bestmove a1a1" ;;
  esac
done)");
}

TEST(Match, SaysWhatIsWrongWithTheOtherEngine) {
    const ScratchFolder folder;
    EXPECT_THAT(run_ferz({"match", "chess", "--engine", faulty_engine(folder), "--games", "2", "--depth", "1"}).out,
                AllOf(HasSubstr("played 'a1a1'"), HasSubstr("By forfeit: 2 of the wins")));
    EXPECT_THAT(run_ferz({"match", "shatranj", "--engine", faulty_engine(folder)}).err, HasSubstr("does not announce"));
    EXPECT_EQ(run_ferz({"match", "chess", "--engine", "true"}).status, 1);
}

TEST(Bench, ReportsEveryMeasureAndComparesWithASavedRun) {
    const ScratchFolder folder;
    const Finished run = run_ferz({"bench", "chess", "--time", "0.001", "--runs", "1", "--positions", "1", "--depth",
                                   "2", "--peer", own_uci, "--save", folder.path("a.json"), "--json"});
    EXPECT_EQ(run.out, folder.read("a.json"));
    for (const std::string part :
         {"perft", "no-bulk", "playouts", "search", "interp", "compile-cold", "compile-cached", "memory", "middle-1"}) {
        EXPECT_THAT(run.out, HasSubstr('"' + part + '"'));
    }
    EXPECT_THAT(run.out, AllOf(ContainsRegex("\"nodes\": ?400"), Not(ContainsRegex("ratio\": ?null")),
                               HasSubstr("\"search_ratio\"")));
    EXPECT_THAT(
        run_ferz({"bench", "chess", "--time", "0.001", "--measure", "perft", "--compare", folder.path("a.json")}).out,
        AllOf(HasSubstr("on the saved run"), Not(HasSubstr("search"))));
    EXPECT_EQ(run_ferz({"bench", "chess", "--compare", folder.write("b.json", "[1")}).status, 1);
    EXPECT_EQ(run_ferz({"bench", "chess", "--measure", "speed"}).status, 2);
}

TEST(Bench, TimesAGameThatAnOptionGivesThePeer) {
    const std::string rules = FERZ_SOURCE_DIR "/tests/samples/satchel.ferz";
    const Finished run = run_ferz({"bench", rules, "--time", "0.001", "--runs", "1", "--positions", "0", "--depth", "2",
                                   "--measure", "perft", "--peer", own_uci, "--option", "VariantPath=" + rules});
    EXPECT_THAT(run.out, AllOf(HasSubstr(" times "), Not(HasSubstr("does not announce")))) << run.err;
}

TEST(Bench, LeavesOutWhatThePeerCountsDifferentlyOrDoesNotAnnounce) {
    const ScratchFolder folder;
    EXPECT_THAT(run_ferz({"bench", "chess", "shatranj", "--time", "0.001", "--depth", "1", "--measure", "perft",
                          "--peer", faulty_engine(folder)})
                    .out,
                AllOf(HasSubstr("we count 20 and the peer 7"), Not(HasSubstr(" times ")),
                      HasSubstr("does not announce this game")));
}

TEST(Playouts, CountsResultsAndReasons) {
    // Black's one move takes the rook.
    const std::vector<std::string> call{"playouts", "chess", "70", "--fen", "kR6/8/K7/8/8/8/8/8 b - - 0 1", "--json"};
    EXPECT_THAT(
        run_ferz({"playouts", "chess", "5", "--max-plies", "2", "--json"}).out,
        AllOf(ContainsRegex("\"plies\": ?10"), ContainsRegex("\"\\*\": ?5"), ContainsRegex("\"unfinished\": ?5")));
    EXPECT_THAT(run_ferz(call).out, AllOf(ContainsRegex("\"games\": ?70"), ContainsRegex("\"1/2-1/2\": ?70")));
    EXPECT_EQ(run_ferz({"playouts", "chess", "0"}).status, 2);
}

TEST(Train, StartsFromTheWeightsBesideAGameThatItExtends) {
    const ScratchFolder folder;
    std::filesystem::copy(FERZ_SOURCE_DIR "/tests/samples/satchel.ferz", folder.path("satchel.ferz"));
    const std::string child = folder.write("child.ferz", "import \"satchel.ferz\"\ngame child extends satchel {}\n");
    const Finished parent = run_ferz(
        {"train", folder.path("satchel.ferz"), "--minutes", "0.01", "-o", folder.path("satchel.weights"), "--json"});
    EXPECT_EQ(parent.status, 0) << parent.err;
    EXPECT_THAT(parent.out, AllOf(HasSubstr("\"output\""), HasSubstr("\"positions\""), HasSubstr("\"trial\"")));
    const Finished run = run_ferz({"train", child, "--minutes", "0.005", "-o", folder.path("w")});
    EXPECT_THAT(run.err, HasSubstr("starting from " + folder.path("satchel.weights")));
    EXPECT_EQ(run_ferz({"play", child, "--weights", folder.path("w"), "--depth", "1"}, "a1b3\n").status, 0);
}

TEST(Match, StopsAtTheVerdictOfASequentialTest) {
    const auto match = [](const std::string& bounds) {
        return run_ferz({"match", "chess", "--engine", "random", "--nodes", "300", "--sprt", bounds});
    };
    EXPECT_THAT(match("0,200").out, HasSubstr("passed (H1 accepted)"));
    for (const std::string bounds : {"10,0", "5", "0,5,10", "a,b"}) {
        EXPECT_EQ(match(bounds).status, 2) << bounds;
    }
}

TEST(Tune, WritesWeightsThatPlayReads) {
    const ScratchFolder folder;
    const std::string file = folder.path("w");
    EXPECT_EQ(run_ferz({"tune", "chess", "--weights", "derived", "--games", "4", "--trial-games", "2", "--nodes", "100",
                        "-o", file})
                  .status,
              0);
    EXPECT_THAT(folder.read("w"), AllOf(HasSubstr("ferz-weights 1\n"), HasSubstr("\nRook.value ")));
    EXPECT_EQ(run_ferz({"play", "chess", "--weights", file, "--depth", "1"}, "e4\n").status, 0);
    EXPECT_THAT(run_ferz({"play", "shatranj", "--weights", file}).err, HasSubstr("shatranj has no term"));
}

TEST(Tune, ShippedWeightsServeOnlyTheUnalteredGame) {
    const ScratchFolder folder;
    const auto weights = [&](const std::string& game, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"tune", game, "--games", "0", "-o", folder.path("w")});
        EXPECT_EQ(run_ferz(more).status, 0);
        return folder.read("w");
    };
    const std::string derived = weights("chess", {"--weights", "derived"});
    EXPECT_TRUE(weights("chess") == stdlib::find_weights("chess")->text);
    EXPECT_FALSE(weights("chess") == derived);
    EXPECT_EQ(weights(folder.write("chess.ferz", run_ferz({"source", "chess"}).out + "# altered\n")), derived);
}

}  // namespace
}  // namespace ferz::testing
