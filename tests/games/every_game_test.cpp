#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/driver/catalog.h"
#include "compiler/driver/rules_tester.h"
#include "runtime/compare/comparison.h"
#include "runtime/compare/random_play.h"
#include "runtime/notation/fen.h"
#include "tests/support/environment.h"
#include "tests/support/false_facts.h"

namespace ferz::driver {
namespace {

const int random_games = testing::from_environment("FERZ_RANDOM_GAMES", 2);
/// 0 leaves each game at its default options.
const bool tries_options = testing::from_environment("FERZ_OTHER_OPTIONS", 1) != 0;
constexpr int most_plies = 160;
/// A game with thousands of moves in a position gets fewer plies.
constexpr int most_moves_listed = 16000;

/// The rules files in a folder of the source tree and in its folders.
std::vector<std::string> files_under(const std::string& folder) {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(FERZ_SOURCE_DIR "/" + folder)) {
        if (entry.path().extension() == ".ferz") {
            paths.push_back(entry.path());
        }
    }
    std::ranges::sort(paths);
    return paths;
}

/// The shipped games' names, the files in the folders of variants/, and the children with moves of a new kind.
std::vector<std::string> every_game() {
    std::vector<std::string> games = files_under("variants");
    std::erase_if(games, [](const std::filesystem::path& path) { return path.parent_path().filename() == "variants"; });
    for (const std::string child : {"early-promotion", "three-players", "triple-step", "two-moves", "with-a-die"}) {
        games.push_back(FERZ_SOURCE_DIR "/tests/games/children/" + child + ".ferz");
    }
    for (const std::string& name : Catalog().names()) {
        games.push_back(name);
    }
    return games;
}

std::string test_name(const ::testing::TestParamInfo<std::string>& info) {
    const std::filesystem::path path = info.param;
    std::string name = path.has_parent_path() ? path.parent_path().filename() / path.stem() : path;
    std::replace_if(name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return name;
}

/// The defaults, then each other value of each option by itself; of a range, only its first. A few unlike
/// games are enough for the options that come with castling.
std::vector<Settings> settings_to_compare(const runtime::Description& description, const std::string& game) {
    const std::set<std::string> shuffled{"chess", "chess960", "capablanca", "giveaway", "seirawan"};
    std::vector<Settings> all(1);
    for (const runtime::Option& option : tries_options ? description.options : std::vector<runtime::Option>{}) {
        const std::vector<std::string> first_of_range{std::to_string(option.least)};
        for (const std::string& value : option.values.empty() ? first_of_range : option.values) {
            if (value != option.default_value &&
                (shuffled.contains(game) || (option.name != "chess960" && option.name != "position"))) {
                all.push_back({{option.name, value}});
            }
        }
    }
    return all;
}

void compare_random_games(const runtime::Game& reference, const runtime::Game& tested) {
    const runtime::Inspection inspect = [&tested](const runtime::Record& record) {
        auto fault = find_difference(tested, record);
        fault = fault ? fault : find_notation_fault(record);
        return fault ? fault : testing::find_false_fact(record);
    };
    const runtime::Record start(reference, start_position(reference));
    const int plies =
        std::min(most_plies, most_moves_listed / static_cast<int>(reference.moves(start.position()).size()));
    for (int seed = 1; seed <= random_games; ++seed) {
        if (const auto finding = inspect_random_game(start, seed, plies, inspect)) {
            ADD_FAILURE() << finding->what << "\n" << finding->where();
        }
    }
}

class EveryGame : public ::testing::TestWithParam<std::string> {};

// One test, so that each game is compiled once.
TEST_P(EveryGame, PassesItsTestsAndPlaysAlikeOnBothBackEnds) {
    RulesTester interpreted(GetParam(), {.backend = Backend::Interpreter});
    // It is our passes that are on trial. Conformance and tests/compiler/jit run LLVM's optimised code.
    RulesTester compiled(GetParam(), {.backend = Backend::Jit, .effort = jit::Effort::Quick, .playouts = true});
    EXPECT_FALSE(interpreted.tests().empty());
    for (const ir::Test& test : interpreted.tests()) {
        EXPECT_EQ(syntax::render(interpreted.run(test)), "") << "on the interpreter";
        EXPECT_EQ(syntax::render(compiled.run(test)), "") << "compiled";
    }

    for (const Settings& settings : settings_to_compare(interpreted.loaded({}).game().description(), GetParam())) {
        SCOPED_TRACE(::testing::PrintToString(settings));
        compare_random_games(interpreted.loaded(settings).game(), compiled.loaded(settings).game());
    }
}

INSTANTIATE_TEST_SUITE_P(Games, EveryGame, ::testing::ValuesIn(every_game()), test_name);

/// Each changes one thing in a shipped game.
class Child : public ::testing::TestWithParam<std::string> {};

TEST_P(Child, IsFollowedByTheRulesThatItInherits) {
    RulesTester tester(GetParam(), {.backend = Backend::Interpreter});
    EXPECT_FALSE(tester.tests().empty());
    for (const ir::Test& test : tester.tests()) {
        EXPECT_EQ(syntax::render(tester.run(test)), "");
    }
}

INSTANTIATE_TEST_SUITE_P(Games, Child, ::testing::ValuesIn(files_under("tests/games/children")), test_name);

}  // namespace
}  // namespace ferz::driver
