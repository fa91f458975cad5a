#include "runtime/secrets/view.h"

#include <algorithm>
#include <limits>

namespace ferz::runtime {
namespace {

/// The index of the last position that hides nothing from `player`.
std::optional<std::size_t> last_open(const Record& record, PlayerId player) {
    for (std::size_t ply = record.positions().size(); ply-- > 0;) {
        if (!conceals(record.game(), record.positions()[ply], player)) {
            return ply;
        }
    }
    return std::nullopt;
}

/// How often the turn has passed to `player` after this position, counting no further than `most`.
int turns_begun(const Record& record, std::size_t position, PlayerId player, int most) {
    const auto turn = [&](std::size_t index) { return record.game().turn(record.positions()[index]); };
    int turns = 0;
    for (std::size_t next = position + 1; next < record.positions().size() && turns < most; ++next) {
        turns += turn(next) == player && turn(next - 1) != player ? 1 : 0;
    }
    return turns;
}

bool is_own_or_revealed(const Record& record, std::size_t ply, PlayerId player) {
    const PlayerId mover = record.game().turn(record.positions()[ply]);
    const std::optional<int> turns = record.game().action(record.moves()[ply]).reveal;
    return mover == player || (turns && turns_begun(record, ply, mover, *turns) == *turns);
}

/// Whether every move that led to the first position must have been revealed by now.
bool has_outlasted_first_secrets(const Record& record) {
    return std::ranges::all_of(record.game().description().actions, [&](const Action& action) {
        // An action without a name serves only queries.
        return action.name.empty() ||
               (action.reveal && turns_begun(record, 0, action.player, *action.reveal) == *action.reveal);
    });
}

}  // namespace

bool holds(const Game& game, const Position& position, const Secret& secret) {
    return !game.evaluate(position, secret.condition).empty();
}

bool conceals(const Game& game, const Position& position, PlayerId player) {
    const PerPlayer<std::vector<Secret>>& secrets = game.description().secrets;
    return slot(player) < secrets.size() &&
           std::ranges::any_of(
               secrets[slot(player)], [&](const Secret& secret) { return holds(game, position, secret); });
}

bool conceals_from_anyone(const Game& game, const Position& position) {
    for (std::size_t player = 0; player < game.description().secrets.size(); ++player) {
        if (conceals(game, position, static_cast<PlayerId>(player))) {
            return true;
        }
    }
    return false;
}

Viewer::Viewer(const Game& game, Position start, PlayerId player)
    : game_(&game), player_(player), start_(std::move(start)) {}

Position Viewer::seen(const Position& position) const {
    const Description& description = game_->description();
    if (!conceals(*game_, position, player_)) {
        return position;
    }
    Position result = position;
    Squares hidden;
    for (const Secret& secret : description.secrets[slot(player_)]) {
        if (!holds(*game_, position, secret)) {
            continue;
        }
        hidden = hidden | game_->evaluate(position, secret.squares);
        for (const VariableId variable : secret.variables) {
            if (description[variable].is_set()) {
                game_->set(result, variable, game_->squares(start_, variable));
            } else {
                game_->set(result, variable, game_->number(start_, variable));
            }
        }
    }
    const Squares visible = game_->occupied(position) - hidden;
    for (std::size_t index = 0; index < description.variables.size(); ++index) {
        if (description.variables[index].role <= Variable::Role::Mark) {
            const auto variable = static_cast<VariableId>(index);
            game_->set(result, variable, game_->squares(result, variable) & visible);
        }
    }
    return result;
}

Record first_plies(Record record, std::size_t plies) {
    while (record.moves().size() > plies) {
        record.undo();
    }
    return record;
}

int turns_since(const Record& record, std::size_t ply) {
    return turns_begun(record, ply, record.game().turn(record.positions()[ply]), std::numeric_limits<int>::max());
}

bool knows_ply(const Record& record, std::size_t ply, PlayerId player) {
    return is_own_or_revealed(record, ply, player) || ply < last_open(record, player).value_or(0);
}

std::vector<bool> known_plies(const Record& record, PlayerId player) {
    std::vector<bool> known(last_open(record, player).value_or(0), true);
    while (known.size() < record.moves().size()) {
        known.push_back(is_own_or_revealed(record, known.size(), player));
    }
    return known;
}

std::size_t plies_known(const Record& record, PlayerId player) {
    std::size_t plies = last_open(record, player).value_or(0);
    while (plies < record.moves().size() && is_own_or_revealed(record, plies, player)) {
        ++plies;
    }
    return plies;
}

View::View(const Record& record, Position start, PlayerId player)
    : viewer(record.game(), std::move(start), player), position(viewer.seen(record.position())) {
    const Game& game = record.game();
    if (last_open(record, player) || has_outlasted_first_secrets(record)) {
        known = first_plies(record, plies_known(record, player));
    } else if (viewer.seen(record.positions().front()) == viewer.seen(viewer.start())) {
        known.emplace(game, viewer.start());
    }
    for (std::size_t ply = known ? known->moves().size() : 0; ply < record.moves().size(); ++ply) {
        if (is_own_or_revealed(record, ply, player)) {
            plies.push_back({viewer.seen(record.positions()[ply]), record.moves()[ply]});
        }
    }
    if (game.turn(record.position()) == player) {
        const MoveList legal = game.moves(record.position());
        moves.assign(legal.begin(), legal.end());
    }
}

}  // namespace ferz::runtime
