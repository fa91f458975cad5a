#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "runtime/jobs/cancelled.h"
#include "runtime/notation/fen.h"
#include "runtime/study/driver.h"
#include "tests/support/playable.h"
#include "tests/support/run_ferz.h"
#include "tests/support/test_games.h"
#include "tools/study/charts.h"
#include "tools/study/report.h"

namespace ferz::study {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::refusal;

const std::string skirmish = FERZ_SOURCE_DIR "/tests/samples/skirmish.ferz";

Study study_of(const std::string& name, const Plan& plan, const std::string& fen = "") {
    const runtime::Variant& game = testing::playable(name);
    return {game.knowledge(), game.weights(), testing::played(game.game(), fen), {name}, plan};
}

Summary summary_of(const Study& study) {
    Ledger ledger({&study});
    run(ledger);
    return make_report(ledger).summary;
}

/// Rules given as text, on the interpreter.
Summary summary_of(const std::string& text, const Plan& plan) {
    const runtime::Game& game = testing::written(text);
    const search::Knowledge knowledge(game, runtime::start_position(game), search::Effort::Glance);
    return summary_of({knowledge, search::derive_weights(knowledge), testing::played(game, ""), {text}, plan});
}

/// One throw decides it: the first player wins with `weight`, the second with 2, and 3 is a draw.
std::string lottery(int weight, const std::string& more = "start \"T1/1t w\"") {
    return R"(game lottery {
      board 2 by 2
      piece Token "T" { moves step(0, 1) }
      phase drawing by chance
      state lot: 0..3
      on start { set phase = drawing }
      action toss during drawing {
        either { weight )" +
           std::to_string(weight) + R"(; set lot = 1; text "one" }
        or { weight 2; set lot = 2; text "two" } or { weight 3; set lot = 3; text "three" }
        set phase = play
      }
      win for nth(players, 0) "first lot" when lot = 1
      win for nth(players, 1) "second lot" when lot = 2
      draw "blank" when lot = 3
      )" + more +
           "\n}";
}

const RuleUse& rule(const Summary& summary, const std::string& name) {
    return summary.rules.at(std::ranges::find(summary.rules, name, &RuleUse::name) - summary.rules.begin());
}

TEST(Study, FindsTheOddsOfALotteryAndTheDifferenceOfTwo) {
    const Summary first = summary_of(lottery(5), {.games = 400});
    EXPECT_FALSE(first.players[0].score.excludes(0.65));
    EXPECT_TRUE(first.players[0].score.excludes(0.5));
    EXPECT_FALSE(first.draw_rate.excludes(0.3));
    EXPECT_EQ(first.distinct_games, 3);
    EXPECT_EQ(first.reasons.front().name, "first lot");
    EXPECT_EQ(first.reasons.front().games, first.players[0].wins);

    const Differences differences = compare(first, summary_of(lottery(15), {.games = 400}));
    EXPECT_FALSE(differences.scores[0].excludes(0.65 - 0.825));
    EXPECT_TRUE(differences.scores[0].excludes(0));
    EXPECT_FALSE(differences.draw_rate.excludes(0.3 - 0.15));
    EXPECT_EQ(differences.length.value, 0);
}

TEST(Study, SharesADrawAmongTeamsAndAWinAmongPartners) {
    const Summary three =
        summary_of(lottery(5, R"(players one "a", two "b", three "c"; start "aT1/bTcT a")"), {.games = 30});
    EXPECT_NEAR(three.players[2].score.value, three.draw_rate.value / 3, 1e-9);
    EXPECT_NEAR(three.players[0].score.value + three.players[1].score.value + three.players[2].score.value, 1, 1e-9);
    EXPECT_EQ(three.results.size(), 4U);

    const Summary pairs =
        summary_of(lottery(5, R"(players n "n" team 1, e "e" team 2, s "s" team 1, w "w" team 2; start "nTeT/sTwT n")"),
                   {.games = 30});
    EXPECT_EQ(pairs.teams, 2);
    EXPECT_EQ(pairs.results.front().name, "n,s");
    EXPECT_EQ(pairs.players[2].wins, pairs.results.front().games);
    EXPECT_NEAR(pairs.players[2].score.value + pairs.players[3].score.value, 1, 1e-9);
}

TEST(Study, CountsWhatHappenedInAKnownGame) {
    const Study study = study_of("chess", {.max_plies = 6}, "4k3/3p3P/8/4P3/8/8/8/4K2R b K - 0 1");
    const std::string id = study.play(0).substr(0, 16);
    const Summary summary = summarise(study, {id + " 0 0 1/2-1/2 d7d5 e5d6 e8d8 e1g1 d8d7 h7h8n"});
    EXPECT_EQ(summary.reasons.front().name, cut_short);
    EXPECT_EQ(summary.unfinished.games, 1);
    EXPECT_EQ(summary.length.value, 6);
    // Four king's moves and two pawn's; then five of the king, castling, seven of the rook and six of the pawns.
    EXPECT_EQ(summary.by_ply[0].moves, 6);
    EXPECT_EQ(summary.by_ply[1].moves, 19);
    for (const char* name : {"en-passant-capture", "castle O-O", "Pawn becomes Knight", "capture", "passed"}) {
        EXPECT_EQ(rule(summary, name).times, 1) << name;
    }
    EXPECT_EQ(rule(summary, "castle O-O-O").offered, 0);
    EXPECT_EQ(rule(summary, "check").times, 0);
    const runtime::Board& board = summary.description.board;
    EXPECT_EQ(summary.captures[slot(board.at(3, 4))], 1);
    EXPECT_EQ(summary.arrivals[0][slot(board.at(3, 5))], 1);
    EXPECT_EQ(summary.presence[0][0][slot(board.at(4, 0))], 4);

    EXPECT_THAT(refusal([&] { study.replay(id + " 0 0 1-0 d7d5 e5d6 e8d8 e1g1 d8d7 h7h8n"); }), HasSubstr("result"));
    EXPECT_THAT(refusal([&] { study.replay(id + " 0 0 1/2-1/2 d7d5"); }), HasSubstr("result"));
    EXPECT_THAT(refusal([&] { study.replay(id + " 0 0 1-0 d7d4"); }), HasSubstr("illegal move 'd7d4' at ply 1"));
    EXPECT_THAT(refusal([&] { study.replay(id + " -1 0 1-0 d7d5"); }), HasSubstr("not a game of this study"));
    EXPECT_THAT(refusal([&] { study.replay(study_of(skirmish, {}).play(0)); }), HasSubstr("not a game of this study"));
}

TEST(Study, GamesThatAreCutOffAreNoDrawsAndWidenTheIntervals) {
    // White mates at once, or else is cut off.
    const Study study = study_of("chess", {.games = 40, .max_plies = 1}, "7k/R7/8/8/8/8/8/KR6 w - - 0 1");
    std::vector<std::string> records;
    for (int number = 0; number < 40; ++number) {
        const char* game = number < 10 ? " 0 1-0 b1b8" : number < 25 ? " 0 * b1b2" : " 0 1/2-1/2 b1b2";
        records.push_back(study.id() + " " + std::to_string(number) + game);
    }
    const Summary summary = summarise(study, records);
    EXPECT_EQ(summary.players[0].score.value, 1);
    EXPECT_LT(summary.players[0].score.low, 0.25);
    EXPECT_EQ(summary.draw_rate.value, 0);
    EXPECT_GT(summary.draw_rate.high, 0.75);
    EXPECT_EQ(summary.length.high, INFINITY);
    EXPECT_FALSE(compare(summary, summary).scores[0].excludes(0.7));
    EXPECT_THAT(to_json({summary}), HasSubstr(R"("results":{"1-0":10,"1/2-1/2":0,"0-1":0},"unfinished":30,)"));
    EXPECT_THAT(to_table({summary}), AllOf(HasSubstr("30 games were cut off"), HasSubstr("No player is shown")));
    EXPECT_THAT(to_html({summary}), HasSubstr("unfinished <b>75.0%</b>"));
}

TEST(Study, ThatLeavesGamesUnfinishedOpensBySayingWhy) {
    const Summary summary = summary_of(study_of(skirmish, {.games = 4, .nodes = 50, .max_plies = 2}));
    EXPECT_THAT(to_table({summary}), ::testing::StartsWith("4 of the 4 games of skirmish are unfinished"));
    EXPECT_THAT(to_html({summary}), HasSubstr("<body>\n<section><p><strong>4 of the 4 games"));
}

TEST(Study, AdjudicatesAGameThatStallsAndSaysSo) {
    const Summary summary = summary_of(R"(game stroll {
      board 2 by 2
      piece Walker "W" { moves step(1, 0) | step(-1, 0) }
      start "w1/W1 w"
    })",
                                       {.games = 2, .nodes = 20});
    EXPECT_EQ(summary.adjudicated, 2);
    EXPECT_EQ(summary.unfinished.games, 0);
    EXPECT_EQ(summary.reasons.at(0).name, adjudicated_draw);
    EXPECT_THAT(to_table({summary}), HasSubstr("2 games were adjudicated"));
}

TEST(Study, FindsWhatThoughtIsWorth) {
    const Summary thought =
        summary_of(study_of(FERZ_SOURCE_DIR "/tests/samples/satchel.ferz", {.games = 80, .nodes = 200}));
    ASSERT_EQ(thought.trend.value().rungs.size(), 3U);
    EXPECT_EQ(thought.trend->rungs.back().scores[0].value, thought.players[0].score.value);
    EXPECT_EQ(thought.trend->odds_games, 40);
    EXPECT_GT(thought.trend->odds.low, 0.5);
    // No thought changes a throw.
    const Summary luck = summary_of(lottery(2), {.games = 200, .nodes = 200});
    EXPECT_EQ(luck.trend.value().score_changes[0].value, 0);
    EXPECT_FALSE(luck.trend->odds.excludes(0.5));
}

TEST(Study, GivesOneResultAtAnyNumberOfThreadsAndInAnyOrder) {
    // Plain, with a die, with a secret set-up, and for four.
    for (const char* name : {"chess", "alfonso-dice", "assassin-sittuyin", "chaturaji"}) {
        const Study study = study_of(name, {.games = 4, .nodes = 100, .opening_plies = 4, .max_plies = 30});
        Ledger threaded({&study});
        ASSERT_TRUE(run(threaded, {.threads = 3}));
        const Report backward{summarise(study, {study.play(3), study.play(2), study.play(1), study.play(0)})};
        EXPECT_EQ(to_json(make_report(threaded)), to_json(backward)) << name;
        EXPECT_EQ(backward.summary.distinct_games, 4) << name;
    }
}

TEST(Study, SeedsShareNoGames) {
    const auto moves = [](std::uint64_t seed, int number) {
        return study_of("chess", {.nodes = 50, .seed = seed, .max_plies = 8}).play(number).substr(19);
    };
    EXPECT_NE(moves(1, 0), moves(2, 0));
    EXPECT_NE(moves(1, 1), moves(2, 0));
}

TEST(Study, OpeningsGiveNothingAway) {
    // Of nineteen moves, only the capture of the queen loses nothing.
    const Study study = study_of("chess", {.max_plies = 1}, "4k3/8/8/3q4/4P3/8/8/R3K3 w - - 0 1");
    for (int number = 0; number < 10; ++number) {
        EXPECT_THAT(study.play(number), HasSubstr(" 1 * e4d5 %side"));
    }
}

TEST(Study, KeepsItsFinishedGamesWhenCancelled) {
    const Study study = study_of(skirmish, {.games = 100000, .nodes = 100});
    Ledger ledger({&study});
    std::atomic<bool> cancel = false;
    std::size_t told = 0;
    const auto progress = [&](std::size_t done, std::size_t /*total*/) {
        told = done;
        cancel = !ledger.records(0).empty();
    };
    EXPECT_FALSE(run(ledger, {.threads = 2, .progress = progress, .cancel = &cancel}));
    EXPECT_EQ(ledger.missing().size(), 100000 - told);
    EXPECT_EQ(ledger.records(0).front(), study.play(0));
    EXPECT_THAT(to_table(make_report(ledger)), HasSubstr("unfinished"));

    const search::Signals stopped{.stop = true};
    EXPECT_THROW(study_of("chess", {.nodes = UINT64_MAX, .opening_plies = 0}).play(0, &stopped), runtime::Cancelled);
}

TEST(Study, ReportsOnlyOnGamesFinishedInTurn) {
    const Study study = study_of(skirmish, {.games = 4, .nodes = 100});
    Ledger ledger({&study, &study});
    EXPECT_TRUE(ledger.add(study.play(2)));
    EXPECT_THAT(refusal([&] { make_report(ledger); }), HasSubstr("no game"));
    EXPECT_TRUE(ledger.add(study.play(0)));
    EXPECT_FALSE(ledger.add(study.play(0)));
    EXPECT_EQ(make_report(ledger).versus->games, 1);
    EXPECT_EQ(ledger.missing().size(), 4U);
}

TEST(Study, RefusesWhatCannotBePlayed) {
    EXPECT_THAT(refusal([] { study_of("chess", {.nodes = 0}); }), HasSubstr("needs a limit"));
    EXPECT_THAT(refusal([] { study_of("chess", {.games = 0}); }), HasSubstr("number of games"));
    EXPECT_THAT(refusal([] { study_of("chess", {}, "7k/5Q2/8/8/8/8/8/K7 b - - 0 1"); }), HasSubstr("stalemate"));
}

TEST(Report, DrawsEachCellOfABoardInItsOwnShape) {
    const auto count = [](const std::string& game, const std::string& part) {
        const runtime::Board& board = testing::shipped(game).description().board;
        const page::Json map = heat_map(board, HeatMap(board.cell_count(), 1), "");
        std::set<std::string> outlines;
        for (const page::Json& cell : map["cells"]) {
            if (const std::string outline = cell["outline"]; outline.find(part) != std::string::npos) {
                outlines.insert(outline);
            }
        }
        return outlines.size();
    };
    EXPECT_EQ(count("glinski", "l5.8 -10h11.5"), 91U);
    EXPECT_EQ(count(FERZ_SOURCE_DIR "/variants/examples/triangles.ferz", "l11.5 -20"), 27U);
    EXPECT_EQ(count("alice", "h20v20"), 128U);
}

TEST(Report, KeepsAnAuthorsTextAsText) {
    const Study study = study_of("chess", {.games = 2, .nodes = 50, .max_plies = 20});
    Summary summary = summary_of(study);
    const std::string markup = "\"'><zz>&amp;\x1b[2J\xc2\x9b{}{{>study.css}}";
    runtime::Description& description = summary.description;
    for (std::string* text :
         {&description.name, &description.title, &description.origin, &description.players[0].name,
          &description.kinds[0].name, &summary.fen, &summary.reasons[0].name, &summary.unseen_reasons.at(0),
          &summary.rules[0].name, &summary.phases.emplace_back(summary.phases[0]).name}) {
        *text = markup;
    }
    description.options.push_back({.name = markup, .value = markup});
    summary.values = {{{markup, false, 30, Estimate{1, 1, 2}, Estimate{1, 1, 1}}, {markup}}, 0};
    for (const Report& report : {Report{summary}, Report{summary, summary}}) {
        EXPECT_THAT(to_html(report),
                    AllOf(HasSubstr("&quot;&apos;&gt;&lt;zz&gt;&amp;amp;"), HasSubstr("{{&gt;study.css}}"),
                          Not(HasSubstr("<zz")), Not(HasSubstr("\"'")), Not(HasSubstr("\x1b")),
                          Not(HasSubstr("<script")), Not(HasSubstr("nan")), Not(HasSubstr("//"))));
        EXPECT_THAT(to_table(report), AllOf(HasSubstr("<zz>"), Not(HasSubstr("\x1b")), Not(HasSubstr("\xc2\x9b"))));
        EXPECT_THAT(to_json(report), HasSubstr(R"("title":"\"'><zz>&amp;\u001b[2J)"));
    }
}

}  // namespace
}  // namespace ferz::study
