#include <fmt/core.h>

#include "compiler/driver/catalog.h"
#include "compiler/driver/rules_tester.h"
#include "runtime/compare/comparison.h"
#include "runtime/compare/random_play.h"
#include "tools/ferz/command.h"
#include "tools/ferz/game_arguments.h"
#include "tools/ferz/terminal.h"

namespace ferz::cli {
namespace {

using namespace runtime;

class Test : public Command {
public:
    void declare(Parser& parser) override {
        parser.add({"GAME", &games_, "Shipped games' names, or rules files (default: all shipped games)"});
        arguments_.declare_options(parser);
        parser.add({"--random", &random_games_, "Add N random games of compiled code against the interpreter", "N"});
        parser.add({"--seed", &seed_, "The first random game's seed (default: 1)", "N"});
        parser.add({"--plies", &plies_, "The longest that a random game may last (default: 200)", "N"});
    }

    Exit run() override {
        if (random_games_ == 0 && (arguments_.has_position() || !arguments_.settings().empty())) {
            throw UsageError("--set, --fen and --moves apply to the games of --random; a written test gives its own");
        }
        if (games_.empty()) {
            games_ = driver::Catalog().names();
        }
        Json games = Json::array();
        for (const std::string& game : games_) {
            const Tally before = total_;
            test(game);
            const Tally own{total_.passed - before.passed, total_.failed - before.failed};
            games.push_back({{"passed", own.passed}, {"failed", own.failed}, {"name", game}});
            if (!arguments_.json()) {
                fmt::print("{}: {}\n", game, own.text());
            }
        }
        if (arguments_.json()) {
            print_json({{"passed", total_.passed},
                        {"failed", total_.failed},
                        {"games", games},
                        {"diagnostics", report::to_json(failures_)}});
        } else if (games_.size() > 1) {
            fmt::print("in all: {}\n", total_.text());
        }
        return total_.failed == 0 ? Exit::Done : Exit::Failed;
    }

private:
    struct Tally {
        std::uint64_t passed = 0;
        std::uint64_t failed = 0;

        std::string text() const { return fmt::format("{} passed, {} failed", passed, failed); }
    };

    void test(const std::string& game) {
        const Settings settings = arguments_.settings();
        try {
            driver::RulesTester tester(game, arguments_.options());
            for (const ir::Test& test : tester.tests()) {
                count(tester.run(test));
            }
            if (random_games_ > 0) {
                compare_backends(settings.empty() ? tester.rules() : driver::load_rules(game, settings));
            }
        } catch (const std::exception& error) {
            count(diagnose(error));
        }
    }

    void compare_backends(const Rules& rules) {
        driver::Options options = arguments_.options();
        options.backend = Backend::Jit;
        const Variant native = driver::load(rules, options);
        const Variant interpreted = driver::interpret(rules);
        const Game& compiled = native.game();
        const Record start = arguments_.record(interpreted.game());
        const Inspection inspect = [&compiled](const Record& record) {
            const auto difference = find_difference(compiled, record);
            return difference ? "compiled code and the interpreter disagree: " + *difference
                              : find_notation_fault(record);
        };
        const std::string& name = compiled.description().name;
        ProgressBar bar(name);
        for (int i = 0; i < random_games_; ++i) {
            bar.update(static_cast<double>(i) / random_games_);
            Diagnostics failure;
            if (const auto finding = inspect_random_game(start, seed_ + i, plies_, inspect)) {
                bar.clear();
                failure.push_back({.message = fmt::format("{}, seed {}: {}", name, seed_ + i, finding->what),
                                   .notes = {{{}, finding->where()}}});
            }
            count(failure);
        }
    }

    void count(const Diagnostics& failure) {
        ++(failure.empty() ? total_.passed : total_.failed);
        report(failure);
        failures_.insert(failures_.end(), failure.begin(), failure.end());
    }

    std::vector<std::string> games_;
    GameArguments arguments_{Backend::Jit, Purpose::All};
    int random_games_ = 0;
    std::uint64_t seed_ = 1;
    int plies_ = 200;

    Tally total_;
    Diagnostics failures_;
};

const Registration<Test> test_command("test", "Run the tests written in rules files");

}  // namespace
}  // namespace ferz::cli
