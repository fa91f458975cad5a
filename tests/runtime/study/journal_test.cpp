#include "runtime/jobs/journal.h"
#include "runtime/notation/fen.h"

#include <gmock/gmock.h>

#include "runtime/resume/job_text.h"
#include "runtime/resume/perft_job.h"
#include "runtime/study/driver.h"
#include "runtime/text/input_error.h"
#include "tests/support/playable.h"
#include "tests/support/run_ferz.h"
#include "tests/support/test_games.h"

namespace ferz::runtime {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Records = std::vector<std::string>;

class Journals : public ::testing::Test {
protected:
    /// Opens the journal, adds to it, and gives what it held before.
    Records visit(const Records& added = {}, const Identity& identity = {{"job", "a;b=c\n"}, {"seed", "1"}}) const {
        Records held;
        Journal journal(path, identity, {{"engine", "x"}}, [&](std::string_view text) { held.emplace_back(text); });
        for (const std::string& record : added) {
            journal.append(record);
        }
        return held;
    }

    /// Gives the place and the cause, and checks that the file is left as it was.
    std::string refusal(const std::string& bytes, const Identity& identity = {{"job", "a;b=c\n"}, {"seed", "1"}}) {
        folder.write("journal", bytes);
        try {
            visit({}, identity);
        } catch (const InputError& error) {
            EXPECT_EQ(folder.read("journal"), bytes);
            return error.place().substr(path.size()) + " " + error.what();
        }
        return "accepted";
    }

    testing::ScratchFolder folder;
    std::string path = folder.path("journal");
};

TEST_F(Journals, DigestsAreFnv1a) {
    EXPECT_EQ(digest(""), "cbf29ce484222325");
    EXPECT_EQ(digest("foobar"), "85944171f73967e8");
}

TEST_F(Journals, ResumeFromEveryByteAtWhichAWriterCouldDie) {
    const Records all{"0 12", "1 345"};
    visit(all);
    const std::string whole = folder.read("journal");
    for (std::size_t size = 0; size <= whole.size(); ++size) {
        folder.write("journal", whole.substr(0, size));
        // A record is kept once its last character is there.
        const auto kept = std::ranges::count_if(
            all, [&](const std::string& text) { return whole.find(text + "\n") + text.size() <= size; });
        ASSERT_EQ(visit({all.begin() + kept, all.end()}), Records(all.begin(), all.begin() + kept)) << size;
        ASSERT_EQ(folder.read("journal"), whole) << size;
    }
}

TEST_F(Journals, SurviveAPowerCutsZerosAndAnEditorsLineEnds) {
    visit({"one"});
    std::string edited = "\xef\xbb\xbf";
    for (const char c : folder.read("journal")) {
        edited += c == '\n' ? " \r\n\r\n" : std::string(1, c);
    }
    folder.write("journal", edited + std::string(100, '\0'));
    EXPECT_THAT(visit({"two"}), ElementsAre("one"));
    EXPECT_THAT(visit(), ElementsAre("one", "two"));
}

TEST_F(Journals, RefuseWhatTheyCannotTrustAndLeaveItAlone) {
    visit({"0 12", "1 345"});
    const std::string whole = folder.read("journal");
    const auto changed = [&](const std::string& from, const std::string& to) {
        return std::string(whole).replace(whole.find(from), from.size(), to);
    };
    EXPECT_THAT(refusal(changed(" 0 12", " 0 13")), HasSubstr(":3:1 this line is damaged"));
    EXPECT_THAT(refusal(changed("seed=1", "seed=2")), HasSubstr(":2:1 this journal's heading is damaged"));
    EXPECT_THAT(refusal(changed("journal 1", "journal 2")), HasSubstr(":1:1 this journal has format 2"));
    EXPECT_THAT(refusal("my notes"), HasSubstr("not a journal"));
    EXPECT_THAT(refusal(whole + "torn", {{"job", "a;b=c\n"}, {"seed", "2"}}),
                HasSubstr("seed was '1', and is now '2'"));
    EXPECT_THAT(refusal(whole, {{"job", "a;b=c\n"}}), HasSubstr("seed was '1', and is now none"));
}

TEST_F(Journals, HaveOneHolderAtATime) {
    {
        const Journal holder(path, {{"job", "a;b=c\n"}, {"seed", "1"}}, {}, {});
        EXPECT_THAT(testing::refusal([&] { visit(); }), HasSubstr("in use"));
    }
    EXPECT_THAT(visit(), ElementsAre());
}

TEST_F(Journals, TakeNoGamesFromAnotherEngine) {
    const Game& game = testing::playable(FERZ_SOURCE_DIR "/tests/samples/skirmish.ferz").game();
    const search::Knowledge knowledge(game, runtime::start_position(game), search::Effort::Glance);
    const auto study_of = [&](int games) {
        return study::Study(knowledge, search::derive_weights(knowledge), testing::played(game, ""), {},
                            {.games = games, .nodes = 50});
    };
    const study::Study one = study_of(1);
    const study::Study two = study_of(2);
    visit({one.play(0)}, one.identity());
    EXPECT_EQ(study::Ledger({&one}, path).records(0).size(), 1U);
    EXPECT_THAT(testing::refusal([&] { const study::Ledger ledger({&two}, path); }),
                AllOf(HasSubstr("plays differently"), HasSubstr("ask for 1 game")));
}

PerftJob chess_job(int depth, bool bulk = true) {
    const Game& game = testing::playable("chess").counting_game();
    return {game, {.rules = "rules"}, testing::played(game, "").position(), depth, bulk};
}

TEST(PerftJob, SumsRecordsInAnyOrderAndEachOnce) {
    const PerftJob worker = chess_job(4, false);
    PerftJob gatherer = chess_job(4, false);
    const Records records = worker.count(worker.missing(), {.threads = 2});
    EXPECT_THAT(testing::refusal([&] { gatherer.result(); }), HasSubstr("not done"));
    for (std::size_t i = records.size(); i-- > 0;) {
        EXPECT_TRUE(gatherer.add(records[i]));
        EXPECT_FALSE(gatherer.add(records[i]));
    }
    const Game& game = testing::playable("chess").counting_game();
    const PerftResult whole = perft(game, testing::played(game, "").position(), 4, {.bulk = false});
    EXPECT_EQ(gatherer.result().nodes, 197281U);
    EXPECT_EQ(gatherer.result().divide, whole.divide);
    EXPECT_EQ(gatherer.result().checksum, whole.checksum);
}

TEST(PerftJob, CountsTheShallowestDepths) {
    for (const auto& [depth, nodes] : {std::pair{0, 1U}, {1, 20U}, {2, 400U}}) {
        PerftJob job = chess_job(depth);
        job.run({});
        EXPECT_EQ(job.result().nodes, nodes);
    }
}

TEST(PerftJob, SplitsAlikeOnBothBackEnds) {
    const Game& game = testing::shipped("chess");
    const PerftJob interpreted(game, {.rules = "rules"}, testing::played(game, "").position(), 4);
    EXPECT_EQ(interpreted.count({7, 399}), chess_job(4).count({7, 399}));
}

TEST(PerftJob, RefusesRecordsThatAreForeignOrDisagree) {
    PerftJob job = chess_job(2);
    const std::string record = job.count({0}).front();
    job.add(record);
    EXPECT_THAT(testing::refusal([&] { job.add(record.substr(0, 16) + " 0 21 0 a2a3"); }), HasSubstr("both 20 and 21"));
    EXPECT_THAT(testing::refusal([&] { job.add(chess_job(3).count({1}).front()); }), HasSubstr("not a record"));
    EXPECT_THAT(testing::refusal([&] { job.add(""); }), HasSubstr("not a record"));
    EXPECT_THAT(testing::refusal([&] { job.count({20}); }), HasSubstr("none numbered 20"));
}

TEST_F(Journals, LetACancelledPerftResume) {
    std::atomic<bool> cancel = false;
    std::size_t left = 0;
    {
        PerftJob job = chess_job(5);
        job.keep_journal(path);
        EXPECT_THROW(job.run({.threads = 2, .progress = [&](double done) { cancel = done > 0.3; }, .cancel = &cancel}),
                     Cancelled);
        left = job.missing().size();
        EXPECT_THAT(left, AllOf(::testing::Gt(0U), ::testing::Lt(job.size())));
    }
    PerftJob job = chess_job(5);
    job.keep_journal(path);
    EXPECT_EQ(job.missing().size(), left);
    job.run({.hash_megabytes = 1});
    EXPECT_EQ(job.result().nodes, 4865609U);
}

}  // namespace
}  // namespace ferz::runtime
