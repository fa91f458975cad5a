#include "compiler/ir/symmetries.h"

#include <algorithm>

#include "compiler/ir/facts.h"

namespace ferz::ir {
namespace {

/// The like variable of the player `shift` seats on, or itself. The pairing is a guess, which the proof then tries.
VariableId find_partner(const Game& game, VariableId id, std::size_t shift) {
    const Variable& variable = game[id];
    for (std::size_t seat = 0; seat < game.players.size(); ++seat) {
        const std::string& own = game.players[seat].name;
        if (!("." + variable.name).ends_with("." + own)) {
            continue;
        }
        const std::string name = variable.name.substr(0, variable.name.size() - own.size()) +
                                 game.players[(seat + shift) % game.players.size()].name;
        const auto found = std::ranges::find(game.variables, name, &Variable::name);
        if (found != game.variables.end() && found->role == variable.role && found->least == variable.least &&
            found->most == variable.most && found->until_moved == variable.until_moved) {
            return static_cast<VariableId>(found - game.variables.begin());
        }
    }
    return id;
}

std::optional<Transform> reseating(const Game& game, std::size_t shift) {
    Transform transform{.shift = shift, .seats = game.players.size()};
    if (shift == 0) {
        return transform;
    }
    for (std::size_t i = 0; i < game.variables.size(); ++i) {
        transform.partners.push_back(find_partner(game, static_cast<VariableId>(i), shift));
    }
    const bool is_one_to_one =
        std::set(transform.partners.begin(), transform.partners.end()).size() == game.variables.size();
    // A neutral piece is kept among the first player's.
    if (!is_one_to_one || std::ranges::any_of(game.kinds, &Kind::is_neutral) ||
        transform.variable(game.players[0].army) != game.players[shift].army) {
        return std::nullopt;
    }
    return transform;
}

/// What no move can break, given the rest, holds for the whole game.
void keep_lasting(const Game& game, const Layout& layout, const Transform& reseated, Assumptions& assumptions) {
    while (std::ranges::any_of(assumptions, [](const auto& value) { return value.has_value(); })) {
        Forms forms;
        Normaliser normaliser(game, layout, forms, assumptions);
        normaliser.rules();
        std::set<VariableId> broken = normaliser.broken();
        for (std::size_t i = 0; i < assumptions.size(); ++i) {
            const auto id = static_cast<VariableId>(i);
            if (assumptions[i] != assumptions[slot(reseated.variable(id))]) {
                broken.insert({id, reseated.variable(id)});
            }
        }
        if (broken.empty()) {
            return;
        }
        for (const VariableId id : broken) {
            assumptions[slot(id)].reset();
        }
    }
}

bool keeps_squares(const Game& game, const Transform& transform) {
    bool keeps = transform.squares(game.board, game.board.squares) == game.board.squares;
    for (std::size_t i = 0; i < game.variables.size(); ++i) {
        keeps = keeps && transform.squares(game.board, game.variables[i].initial_squares) ==
                             game[transform.variable(static_cast<VariableId>(i))].initial_squares;
    }
    return keeps;
}

}  // namespace

std::vector<Transform> find_symmetries(const Game& game, const Layout& layout, Assumptions assumptions,
                                       std::size_t shift) {
    std::optional<Transform> transform = reseating(game, shift);
    if (!transform) {
        return {};
    }
    keep_lasting(game, layout, *transform, assumptions);
    Forms forms;
    Normaliser usual(game, layout, forms, assumptions);
    std::vector<Transform> found;
    for (unsigned number = 0; number < (game.board.files == game.board.ranks ? 8 : 4); ++number) {
        transform->swaps = (number & 4U) != 0;
        transform->flips_files = (number & 2U) != 0;
        transform->flips_ranks = (number & 1U) != 0;
        if (!keeps_squares(game, *transform)) {
            continue;
        }
        // The attacks are quick to read, and rule out most.
        if (Normaliser turned(game, layout, forms, assumptions, *transform);
            (number == 0 && shift == 0) || (turned.attacks() == usual.attacks() && turned.rules() == usual.rules())) {
            found.push_back(*transform);
        }
    }
    return found;
}

void add_symmetries(const Game& game, const Layout& layout, runtime::Facts& facts) {
    for (std::size_t shift = 0; shift < game.players.size(); ++shift) {
        for (const Transform& transform : find_symmetries(game, layout, Assumptions(game.variables.size()), shift)) {
            if (shift == 0 && transform.number() == 0) {
                continue;
            }
            runtime::Symmetry& symmetry = facts.symmetries.emplace_back();
            for (int cell = 0; cell < game.board.cell_count(); ++cell) {
                symmetry.squares.push_back(transform.square(game.board, static_cast<Square>(cell)));
            }
            for (std::int64_t seat = 0; seat < std::ssize(game.players); ++seat) {
                symmetry.players.push_back(static_cast<PlayerId>(transform.player(seat)));
            }
        }
    }
}

}  // namespace ferz::ir
