#include "tools/studio/tasks.h"

#include <algorithm>

#include "compiler/ir/game.h"
#include "runtime/game/chance.h"
#include "runtime/notation/move_text.h"
#include "runtime/search/engine.h"
#include "runtime/secrets/view.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"
#include "tools/studio/drawing.h"
#include "tools/studio/networks.h"

namespace ferz::studio {
namespace {

using namespace runtime;

constexpr Milliseconds move_time{1000};
/// A secret set-up is many plies, during which the page has nothing to show.
constexpr Milliseconds secret_move_time{250};
constexpr Milliseconds analysis_time{30'000};
constexpr std::size_t longest_line = 12;

/// Both back ends have the same positions and moves.
Record replayed(const Record& record, const Game& game) {
    Record copy(game, record.positions().front());
    for (const Move move : record.moves()) {
        copy.play(move);
    }
    return copy;
}

search::Analysis think(const Networks& networks, const Record& record, search::Limits limits, const Job& job,
                       const search::Observer& observer = {}) {
    const Variant& variant = networks.ruleset().engine();
    const search::Weights weights = networks.weights();
    search::Engine engine(variant.knowledge(), weights);
    limits.seed = fresh_seed();
    limits.started = search::Clock::now();
    return engine.search(replayed(record, variant.game()), limits, observer, &job.signals());
}

/// Plays for the engine or the dice, up to a ply that the viewer sees: how often the page must ask would tell a secret.
void reply(Table& table, const Job& job) {
    std::unique_lock lock = table.lock();
    const Screen& screen = table.screen();
    while (screen.goes_on() && !screen.awaits_human() && !table.is_paused() && !job.is_cancelled()) {
        const MoveList moves = screen.game().moves(screen.record().position());
        Move move = moves[0];
        if (!screen.awaits_referee() && moves.size() > 1) {
            // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the table may change once it is unlocked.
            const Record record = screen.record();
            const std::uint64_t revision = screen.revision();
            search::Limits limits{.move_time = screen.is_dark() ? secret_move_time : move_time};
            search::limit_strength(limits, table.book().game.level);
            lock.unlock();
            const search::Analysis analysis = think(Networks(table), record, limits, job);
            lock.lock();
            if (screen.revision() != revision || table.is_paused() || job.is_cancelled()) {
                return;
            }
            move = analysis.best_move();
        }
        table.change([&](Screen& next, SavedGame&) { next.awaits_referee() ? next.play_own_ply() : next.play(move); });
        if (screen.shows_ply(screen.plies() - 1)) {
            return;
        }
    }
}

Json analysis_json(const Record& record, bool is_dark, const search::Analysis& analysis) {
    const Game& game = record.game();
    const search::Line& line = analysis.lines.front();
    std::vector<std::string> texts;
    Position position = record.position();
    for (const Move move : std::span(line.moves).first(std::min(line.moves.size(), is_dark ? 1 : longest_line))) {
        texts.push_back(is_dark ? move_text(game, move) : san(game, position, move));
        position = game.after(position, move);
    }
    return Json::object({{"turn", slot(game.turn(record.position()))},
                         {"score", line.score},
                         {"winsIn", search::is_decisive(line.score) ? Json(search::moves_to_win(line.score)) : Json()},
                         {"depth", analysis.depth},
                         {"nodes", analysis.nodes},
                         {"best", squares_named(game, line.moves.front())},
                         {"line", texts}});
}

Crew::Work analysis_task(const Fields& fields, const Table& table) {
    const Screen& screen = table.screen();
    const Record record = record_asked_for(fields, screen);
    const bool is_dark = screen.is_dark();
    // Under an umpire, a suggestion would tell that its move is legal.
    if (screen.is_curtained() || screen.is_umpired() ||
        (is_dark && screen.game().turn(record.position()) != screen.viewer())) {
        throw InputError("another player's secret turn cannot be analysed");
    }
    if (record.ending() != nullptr || runtime::awaits_chance(screen.game(), record.position())) {
        throw InputError("there is no move to choose here");
    }
    return [networks = Networks(table), record, is_dark](Job& job) {
        const auto observe = [&](const search::Analysis& found) { job.report(analysis_json(record, is_dark, found)); };
        const Milliseconds time = is_dark ? move_time : analysis_time;
        return analysis_json(record, is_dark, think(networks, record, {.move_time = time}, job, observe));
    };
}

Crew::Work sheet_task(const Table& table) {
    return [ruleset = table.ruleset()](Job&) {
        describe::Sheet sheet = ruleset->sheet();
        describe::illustrate(sheet, *ruleset->rules(), ruleset->game(), ruleset->look());
        return Json::object({{"html", describe::as_html(sheet)}});
    };
}

}  // namespace

Record record_asked_for(const Fields& fields, const Screen& screen) {
    return fields.has("ply")
               ? first_plies(screen.record(), fields.number("ply", 0, static_cast<int>(screen.plies_shown())))
               : screen.record();
}

bool keeps_report(const std::string& task, const Description& description) {
    // A count may be of a position that only one player sees whole.
    return task == "perft" ? !description.has_secrets()
                           : task == "study" || task == "solve" || task == "table" || task == "train";
}

Crew::Work make_task(const Fields& fields, const std::shared_ptr<Table>& table) {
    const std::string& task = fields.text("task");
    if (task == "compile") {
        return [ruleset = table->ruleset()](Job&) {
            ruleset->engine();
            return Json::object({{"obstacle", ruleset->obstacle()}});
        };
    }
    if (task == "reply") {
        return [table](Job& job) {
            reply(*table, job);
            return Json::object();
        };
    }
    if (task == "analysis") {
        return analysis_task(fields, *table);
    }
    if (task == "perft") {
        return perft_task(fields, *table);
    }
    if (task == "study") {
        return study_task(fields, *table);
    }
    if (task == "solve") {
        return solve_task(fields, *table);
    }
    if (task == "table") {
        return endgame_task(fields, *table);
    }
    if (task == "train") {
        return train_task(fields, *table);
    }
    if (task == "sheet") {
        return sheet_task(*table);
    }
    throw InputError("there is no task " + quote(task));
}

}  // namespace ferz::studio
