// A pass that stops firing changes no move, so only these files show it. To write them anew, and then read the diff:
//     FERZ_UPDATE_GOLDEN=1 tools/test -R compiler/passes

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "compiler/passes/lower.h"
#include "compiler/passes/print_program.h"
#include "compiler/sema/compile.h"
#include "tests/support/environment.h"

namespace ferz::passes {
namespace {

/// Without the places, which move with every edit of the standard library.
std::string explanation_of(const std::string& game) {
    const ir::Game rules = sema::compile(game).game.value();
    std::istringstream lines(explain(*lower(rules, {.perft = true, .play = true, .count = true}, {})));
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        text += line.substr(0, line.starts_with(' ') ? std::string::npos : line.rfind(" (")) + "\n";
    }
    return text;
}

class Explain : public ::testing::TestWithParam<const char*> {};

TEST_P(Explain, GivesEachActionItsKnownStrategy) {
    const std::string path = FERZ_SOURCE_DIR "/tests/compiler/passes/explained/" + std::string(GetParam()) + ".txt";
    const std::string explanation = explanation_of(GetParam());
    if (testing::from_environment("FERZ_UPDATE_GOLDEN", 0) != 0) {
        std::ofstream(path) << explanation;
    }
    std::ostringstream golden;
    golden << std::ifstream(path).rdbuf();
    ASSERT_NE(golden.str(), "");
    EXPECT_EQ(explanation, golden.str());
}

INSTANTIATE_TEST_SUITE_P(Golden, Explain,
                         ::testing::Values("chess", "xiangqi", "shogi", "sittuyin-cox", "atomic", "antichess", "alice",
                                           "ultima", "glinski", "ataxx", "four-seasons", "grasshopper"),
                         [](const auto& info) {
                             std::string name = info.param;
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

TEST(Plans, CountsThatDifferByABanAreComparedWithoutCounting) {
    const auto plans_of = [](const std::string& condition) {
        const ir::Game rules = sema::compile_text(
                                   "import pieces, rules\n"
                                   "rule spare { forbid any move when captured in Queen }\n"
                                   "game mine extends gardner { use spare; loss \"exposed\" when " +
                                   condition + " }")
                                   .game.value();
        return print_program(*lower(rules, {.play = true}, {}));
    };
    for (const std::string relation : {">", "=", "!="}) {
        const std::string plans = plans_of("(ways-to capture ignoring spare) " + relation + " ways-to capture");
        EXPECT_NE(plans.find("exceeds"), std::string::npos) << relation;
        EXPECT_EQ(plans.find("ways_to_move"), std::string::npos) << relation;
    }
    EXPECT_NE(plans_of("(ways-to capture of opponent) > ways-to capture").find("ways_to_move"), std::string::npos);
}

TEST(Plans, TheOriginIsForgottenOnlyWhereNoRouteMeetsItsEffect) {
    const auto explanation = [](const std::string& step) {
        const ir::Game rules = sema::compile_text(
                                   "import pieces, rules\ngame mine extends gardner {\n"
                                   "on piece-move of Rook { require (to then " +
                                   step + ") in empty }\n}")
                                   .game.value();
        return explain(*lower(rules, {.count = true}, {}));
    };
    EXPECT_EQ(explanation("step(1, 1)").find("piece by piece"), std::string::npos);
    EXPECT_NE(explanation("backward").find("piece by piece"), std::string::npos);
}

TEST(Plans, AGreatestMeasureIsWorkedOutOnceForAllPieces) {
    const ir::Game rules = sema::compile_text(R"(import pieces, rules
        rule far { forbid any move when count(to & rank(3, 5)) < greatest(count(to & rank(3, 5))) ignoring far }
        game mine extends gardner { use far })")
                               .game.value();
    const std::string plans = print_program(*lower(rules, {}, {}));
    const std::string list =
        plans.substr(plans.find("list for white:"), plans.find("list for black:") - plans.find("list for white:"));
    EXPECT_LT(list.find("= fold_"), list.find("for choice0"));
    EXPECT_EQ(list.find("= fold_"), list.rfind("= fold_"));
}

}  // namespace
}  // namespace ferz::passes
