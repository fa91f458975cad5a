// Problems, values and endgame tables.

#include "compiler/driver/solving.h"

#include "compiler/interp/interruption.h"
#include "compiler/ir/game.h"
#include "runtime/jobs/cancelled.h"
#include "runtime/jobs/cores.h"
#include "runtime/notation/fen.h"
#include "runtime/problems/solution_text.h"
#include "runtime/text/text.h"
#include "tools/solving/forced_wins.h"
#include "tools/solving/solve_report.h"
#include "tools/studio/tasks.h"

namespace ferz::studio {
namespace {

using namespace runtime;

constexpr int most_solving_seconds = 3600;

/// For further code beside the engine's, on its back end.
driver::Options solver_options(Ruleset& ruleset) {
    driver::Options options = ruleset.options(driver::Purpose::Play);
    options.backend = ruleset.engine().is_interpreted() ? driver::Backend::Interpreter : driver::Backend::Jit;
    return options;
}

/// The tables that the command line has too. The job hears of their progress, and can stop it.
struct JobTables {
    JobTables(Ruleset& ruleset, Job& job)
        : rules(driver::table_rules(ruleset.rules(), ruleset.engine(), solver_options(ruleset))),
          tablebase(rules, {.folder = solve::default_table_folder(),
                            .threads = usable_cores(),
                            // The browser needs its share.
                            .memory = solve::default_table_memory() / 2,
                            .progress = [&job](const std::string& title, double share) {
                                if (job.is_cancelled()) {
                                    throw Cancelled();
                                }
                                job.report({{"share", share}, {"doing", "Building " + title}});
                            }}) {}

    solve::TableRules rules;
    solve::Tablebase tablebase;
};

/// `pgn` is a line to look at on the board, or empty.
Json answer_json(const std::string& text, const std::string& pgn) { return {{"text", text}, {"pgn", pgn}}; }

std::optional<solve::Stipulation> stipulation_of(const std::string& text) {
    const std::optional<solve::Stipulation> found = solve::find_stipulation(text);
    if (!found && !text.empty()) {
        throw InputError(quote(text) + " is not a stipulation, such as #2 or h#3");
    }
    return found;
}

Json problem_json(Ruleset& ruleset, const solve::Problem& problem, int seconds, Job& job) {
    const Game& game = ruleset.engine().game();
    const solve::Facts facts = driver::problem_facts(*ruleset.rules());
    job.report({{"doing", "Searching"}});
    const solve::Solution solution = solve::solve_problem(
        game, facts, problem.position, *problem.stipulation,
        {.threads = usable_cores(),
         .limits = {.deadline = Clock::now() + std::chrono::seconds(seconds), .cancel = &job.signals().stop},
         .progress = [&](double share) { job.report({{"share", share}, {"doing", "Searching"}}); }});
    // What was found before a stop is still told.
    interp::interruption = nullptr;
    const solving::Answer answer = solving::present(game, problem, solution, {.pgn = !solution.keys.empty()});
    // The turns that a series skips make no game that could be played on.
    return answer_json(answer.text, problem.stipulation->is_series ? "" : answer.pgn);
}

Json value_json(Ruleset& ruleset, const solve::Problem& problem, int seconds, Job& job) {
    const Game& game = ruleset.engine().game();
    const solve::Facts facts = driver::problem_facts(*ruleset.rules());
    std::optional<JobTables> tables;
    if (!facts.claims_read_clocks) {
        tables.emplace(ruleset, job);
    }
    job.report({{"doing", "Searching"}});
    const solve::Verdict verdict =
        solve::find_value(game, facts, tables ? &tables->tablebase : nullptr, problem.position, seconds,
                          solve::SearchLimits().hash_bytes, &job.signals().stop);
    interp::interruption = nullptr;
    const solving::Answer answer = solving::present(game, problem, verdict);
    return answer_json(answer.text, verdict.line.empty() ? "" : answer.pgn);
}

Json single_pieces_json(Ruleset& ruleset) {
    const std::vector<solving::ForcedWin> wins =
        solving::find_forced_wins(ruleset.rules(), ruleset.options(driver::Purpose::Play));
    if (wins.empty()) {
        throw InputError("this game has no ending of one piece against a lone royal one; name the material");
    }
    return answer_json(std::string(solving::forced_wins_heading) + ":\n" + join(solving::forced_win_lines(wins), "\n"),
                       "");
}

Json material_json(Ruleset& ruleset, const std::string& text, Job& job) {
    JobTables tables(ruleset, job);
    solve::Tablebase& tablebase = tables.tablebase;
    const solve::Material material = solve::read_material(tablebase.census(), text);
    const solve::TableSummary summary = solve::summarise(tablebase, material);
    solve::require_possible(tablebase.census(), material, summary);
    const std::optional<solve::LongestWin>& win = summary.longest[summary.longest[0] ? 0 : 1];
    const std::string event = "The longest win in " + solve::material_name(tables.rules.game, material);
    return answer_json(
        solving::table_text(tablebase, material, summary),
        win ? solve::tree_pgn(tables.rules.game, win->position, solve::as_tree(win->line), event, "") : "");
}

}  // namespace

Crew::Work solve_task(const Fields& fields, const Table& table) {
    solve::require_solvable(table.screen().game().description());
    const solve::Problem problem{.position = record_asked_for(fields, table.screen()).position(),
                                 .stipulation = stipulation_of(fields.text("stipulation"))};
    return [ruleset = table.ruleset(), problem, seconds = fields.number("seconds", 1, most_solving_seconds)](Job& job) {
        Json answer = (problem.stipulation ? problem_json : value_json)(*ruleset, problem, seconds, job);
        answer["fen"] = write_fen(ruleset->game(), problem.position);
        return answer;
    };
}

Crew::Work endgame_task(const Fields& fields, const Table& table) {
    solve::require_solvable(table.screen().game().description());
    return [ruleset = table.ruleset(), material = std::string(trim(fields.text("material")))](Job& job) {
        return material.empty() ? single_pieces_json(*ruleset) : material_json(*ruleset, material, job);
    };
}

}  // namespace ferz::studio
