// What the actions do to the board, the turn and the hands.
#include <algorithm>
#include <set>

#include "compiler/ir/facts.h"
#include "compiler/ir/supposition.h"

namespace ferz::ir {
namespace {

using Effect = Statement::Kind;

bool always_runs(const Game& game, const Statement& statement) {
    return game[statement.condition].op == Op::Constant && game[statement.condition].value != 0;
}

bool is_choice(const Game& game, ExprId id, std::optional<int> choice) {
    return game[id].op == Op::Choice && game[id].value == choice;
}

/// The values that a number may have after the action, given those before. All of its range, if it is calculated.
std::set<std::int64_t> values_after(const Game& game, const Action& action, VariableId id, std::set<std::int64_t> now) {
    std::vector<std::set<std::int64_t>> by_moment{now};
    for (const Statement& effect : action.statements) {
        if (!effect.is_effect()) {
            continue;
        }
        if (effect.kind == Effect::Restore || (effect.kind == Effect::Assign && effect.variable == id)) {
            now = always_runs(game, effect) ? std::set<std::int64_t>{} : now;
            if (effect.kind == Effect::Restore) {
                now.insert(by_moment[effect.moment].begin(), by_moment[effect.moment].end());
            } else {
                for (std::int64_t value = game[id].least; value <= game[id].most; ++value) {
                    if (game[effect.value].op != Op::Constant || game[effect.value].value == value) {
                        now.insert(value);
                    }
                }
            }
        }
        by_moment.push_back(now);
    }
    return now;
}

/// How far along a heading the squares of a path's end lie from its start, at the least.
std::optional<int> least_progress(const Game& game, ExprId path, Offset heading) {
    const Expr& expr = game[path];
    if (expr.op == Op::Step || expr.op == Op::Test) {
        return (expr.offset.file * heading.file) + (expr.offset.rank * heading.rank);
    }
    const std::optional<int> first = least_progress(game, expr.operands[0], heading);
    if (expr.op == Op::Repeat || !first) {
        return first >= 0 ? std::optional(0) : std::nullopt;
    }
    const std::optional<int> second = least_progress(game, expr.operands[1], heading);
    return !second ? second : expr.op == Op::Or ? std::min(*first, *second) : *first + *second;
}

class ActionProver {
public:
    ActionProver(const Game& game, runtime::Facts& facts) : game_(game), facts_(facts) {
        for (const Player& player : game.players) {
            legal_.insert(legal_.end(), game[player.moves].actions.begin(), game[player.moves].actions.end());
        }
        while (asks_.size() < game.exprs.size()) {
            const Expr* expr = &game[static_cast<ExprId>(asks_.size())];
            const bool is_query =
                (expr->op == Op::CanMove || expr->op == Op::CountMoves || expr->op == Op::Fold) && expr->moment == 0;
            unsigned players = is_query ? 1U << slot(game.move_sets[expr->value].player) : 0;
            std::size_t size = 1;
            for (const ExprId operand : expr->operands) {
                players |= operand == ExprId::none ? 0 : asks_[slot(operand)];
                size += operand == ExprId::none ? 0 : tree_sizes_[slot(operand)];
            }
            asks_.push_back(players);
            tree_sizes_.push_back(std::min(size, largest_path));
        }
    }

    void run() {
        facts_.actions.resize(game_.actions.size());
        facts_.becomes.resize(game_.kinds.size());
        for (const ActionId id : legal_) {
            study(game_[id], facts_.actions[slot(id)]);
        }
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            find_landing_pieces(static_cast<PlayerId>(player));
        }
        find_lapsing();
        study_main_phase();
        find_irreversible();
    }

private:
    /// Paths share their parts, so as trees they can be exponentially large.
    static constexpr std::size_t largest_path = 2000;

    void study(const Action& action, runtime::ActionFacts& found) {
        found.becomes = promotion_of(game_, action);
        bool does_more = false;
        for (const Statement& it : action.statements) {
            if (it.kind == Effect::Require) {
                found.yields = found.yields || ((asks_[slot(it.condition)] >> slot(action.player)) & 1U) != 0;
            }
            if (!it.is_effect() || it.kind == Effect::Assign) {
                continue;
            }
            if (it.kind == Effect::Change && action.piece && it.piece != *action.piece) {
                std::vector<KindId>& kinds = facts_.becomes[slot(*action.piece)];
                if (std::ranges::count(kinds, it.piece) == 0) {
                    kinds.push_back(it.piece);
                }
            }
            if (!found.lands && brings_piece(action, it)) {
                found.lands = true;
            } else if (!found.lands || it.kind != Effect::Change || !always_runs(game_, it) ||
                       !is_choice(game_, it.value, action.to)) {
                does_more = true;
                found.lands = found.lands && (it.kind == Effect::Change || it.kind == Effect::Put);
            }
        }
        found.plain = found.lands && !does_more;
    }

    bool brings_piece(const Action& action, const Statement& effect) const {
        if (!action.piece || !always_runs(game_, effect)) {
            return false;
        }
        return effect.kind == Effect::Move
                   ? effect.pairs.size() == 1 && is_choice(game_, effect.pairs[0].first, action.from) &&
                         is_choice(game_, effect.pairs[0].second, action.to)
                   : effect.kind == Effect::Put && !action.from && effect.player == action.player &&
                         effect.piece == action.piece && is_choice(game_, effect.value, action.to);
    }

    void find_landing_pieces(PlayerId player) {
        const std::vector<ExprId> paths = ordinary_paths(game_, player);
        std::vector<runtime::PieceFacts>& pieces = facts_.pieces[slot(player)];
        for (runtime::PieceFacts& piece : pieces) {
            piece.lands = true;
        }
        for (const ActionId id : game_[game_[player].moves].actions) {
            const std::optional<KindId> kind = game_[id].piece;
            const std::vector<ExprId> domains = game_[id].domains();
            if (kind && domains.size() >= 2 && game_[domains[1]].op == Op::Walk &&
                game_[domains[1]].operands[1] == paths[slot(*kind)] && !facts_.actions[slot(id)].lands) {
                pieces[slot(*kind)].lands = false;
            }
        }
    }

    void find_lapsing() {
        for (std::size_t index = 0; index < game_.variables.size(); ++index) {
            const auto variable = static_cast<VariableId>(index);
            const auto empties = [&](const Statement& it) {
                return it.kind == Effect::Assign && it.variable == variable && always_runs(game_, it) &&
                       game_[it.value].op == Op::Constant && game_.exprs.squares(it.value).empty();
            };
            if (game_[variable].role == Variable::Role::Squares && std::ranges::all_of(legal_, [&](ActionId id) {
                    return std::ranges::any_of(game_[id].statements, empties);
                })) {
                facts_.lapsing.push_back(variable);
            }
        }
    }

    std::vector<ActionId> actions_in(const std::set<std::int64_t>& phases) const {
        std::vector<ActionId> actions = legal_;
        std::erase_if(actions, [&](ActionId id) { return game_[id].phase && !phases.contains(*game_[id].phase); });
        return actions;
    }

    std::set<std::int64_t> phases_after(ActionId id, const std::set<std::int64_t>& before) const {
        const Action& action = game_[id];
        return values_after(game_, action, game_.phase, action.phase ? std::set<std::int64_t>{*action.phase} : before);
    }

    bool adds_to_hand(const Statement& it) const {
        if (it.kind != Effect::Assign || game_[it.variable].role != Variable::Role::Hand) {
            return false;
        }
        return game_[it.value].op != Op::Subtract;
    }

    /// The main phase is the first, unless no move of another leads to it: then all are.
    void study_main_phase() {
        const bool recurs = std::ranges::any_of(
            legal_, [&](ActionId id) { return game_[id].phase != 0 && phases_after(id, {}).contains(0); });
        const std::vector<ActionId> actions = recurs ? actions_in({0}) : legal_;
        facts_.alternates = std::ranges::all_of(actions, [&](ActionId id) {
            const auto own = static_cast<std::int64_t>(game_[id].player);
            return !values_after(game_, game_[id], game_.turn, {own}).contains(own) &&
                   std::ranges::count(game_[id].statements, Effect::Restore, &Statement::kind) == 0;
        });
        facts_.refills_hands = std::ranges::any_of(actions, [&](ActionId id) {
            return std::ranges::any_of(game_[id].statements, [&](const Statement& it) { return adds_to_hand(it); });
        });
    }

    /// Whether `to` lies further along the heading than `from`, by a path that joins the two choices.
    bool gains_ground(const Action& action, std::pair<ExprId, ExprId> pair, Offset heading) const {
        const auto [from, to] = std::pair(game_[pair.first], game_[pair.second]);
        if (from.op != Op::Choice || to.op != Op::Choice) {
            return false;
        }
        bool gains = false;
        visit(game_, action.domains()[std::max(from.value, to.value)], [&](ExprId id) {
            const Expr& part = game_[id];
            if (part.op == Op::Walk && is_choice(game_, part.operands[0], std::min(from.value, to.value)) &&
                tree_sizes_[slot(part.operands[1])] < largest_path) {
                gains =
                    gains || least_progress(game_, part.operands[1], from.value < to.value ? heading : -heading) > 0;
            }
            return part.op == Op::And;
        });
        return gains;
    }

    /// The squares on which a Move may lift such a piece. A Require that a fixed square hold something else counts.
    static bool may_lift(const Game& game, const Action& action, ExprId source, PlayerId player, KindId kind) {
        const ExprId domain = game[source].op == Op::Choice ? action.domains()[game[source].value] : source;
        const Squares squares = Supposition(game, player, kind).subjects(domain);
        if (squares.size() != 1) {
            return !squares.empty();
        }
        Supposition there(game, player, kind);
        there.assume_subject_on(squares.first());
        return std::ranges::all_of(action.statements, [&](const Statement& it) {
            return it.kind != Effect::Require || there.is_possible(it.condition);
        });
    }

    /// The actions that move such a piece, if all of them take it further the same way.
    std::optional<std::vector<ActionId>> advances(const std::vector<ActionId>& actions, PlayerId player, KindId kind,
                                                  Offset heading) const {
        std::vector<ActionId> found;
        for (const ActionId id : actions) {
            const Action& action = game_[id];
            int moves = 0;
            for (const Statement& it : action.statements) {
                // After one Move, what stands on a square is no longer what the choices say.
                if (it.kind == Effect::Move && ++moves > 1) {
                    return std::nullopt;
                }
                for (const auto& pair : it.pairs) {
                    if (!may_lift(game_, action, pair.first, player, kind)) {
                        continue;
                    }
                    if (!gains_ground(action, pair, heading)) {
                        return std::nullopt;
                    }
                    if (always_runs(game_, it) && action.player == player && action.piece == kind) {
                        found.push_back(id);
                    }
                }
            }
        }
        return found;
    }

    /// Among the actions that can follow the main phase, looks for a number of pieces, or a distance, that only falls.
    void find_irreversible() {
        std::set<std::int64_t> phases{0};
        for (std::size_t known = 0; known < phases.size();) {
            known = phases.size();
            for (const ActionId id : actions_in(phases)) {
                phases.merge(phases_after(id, phases));
            }
        }
        const std::vector<ActionId> actions = actions_in(phases);
        std::vector<bool> is_made(game_.kinds.size());
        bool adds_pieces = false;
        for (const ActionId id : actions) {
            int moves = 0;
            for (const Statement& it : game_[id].statements) {
                moves += it.kind == Effect::Move ? 1 : 0;
                if (it.kind == Effect::Give || it.kind == Effect::Restore) {
                    return;
                }
                if (it.kind == Effect::Put || it.kind == Effect::Change) {
                    is_made[slot(it.piece)] = true;
                }
                adds_pieces = adds_pieces || it.kind == Effect::Put || may_copy(game_[id], it, moves == 1);
            }
        }
        facts_.captures_are_irreversible = !adds_pieces;
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            for (std::size_t kind = 0; kind < game_.kinds.size(); ++kind) {
                if (!is_made[kind]) {
                    mark_advances(actions, static_cast<PlayerId>(player), static_cast<KindId>(kind));
                }
            }
        }
    }

    void mark_advances(const std::vector<ActionId>& actions, PlayerId player, KindId kind) {
        const ExprId path = game_[kind].attacks[slot(player)];
        for (const Offset heading : {Offset{0, 1}, Offset{1, 0}, Offset{0, -1}, Offset{-1, 0}}) {
            // Most kinds are ruled out at once by their attacks.
            if (path != ExprId::none && tree_sizes_[slot(path)] < largest_path &&
                least_progress(game_, path, heading) > 0) {
                for (const ActionId id : advances(actions, player, kind, heading).value_or(std::vector<ActionId>{})) {
                    facts_.actions[slot(id)].irreversible = true;
                }
            }
        }
    }

    /// Two pairs that lift from one square would copy its piece.
    bool may_copy(const Action& action, const Statement& effect, bool is_first) const {
        if (effect.pairs.size() != 2 || !is_first) {
            return effect.pairs.size() > 1;
        }
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            for (std::size_t kind = 0; kind < game_.kinds.size(); ++kind) {
                if (std::ranges::all_of(effect.pairs, [&](const auto& pair) {
                        return may_lift(game_, action, pair.first, static_cast<PlayerId>(player),
                                        static_cast<KindId>(kind));
                    })) {
                    return true;
                }
            }
        }
        return false;
    }

    const Game& game_;
    runtime::Facts& facts_;
    std::vector<ActionId> legal_;
    /// By expression: a bit for each player about whose moves it asks before the move; its size as a tree.
    std::vector<unsigned> asks_;
    std::vector<std::size_t> tree_sizes_;
};

}  // namespace

std::optional<KindId> promotion_of(const Game& game, const Action& action) {
    std::optional<KindId> kind;
    for (const Statement& it : action.statements) {
        if (it.kind == Effect::Change && always_runs(game, it) && game[it.value].op == Op::Choice) {
            kind = it.piece;
        }
    }
    return kind;
}

std::vector<ExprId> ordinary_paths(const Game& game, PlayerId player) {
    std::vector<ExprId> paths(game.kinds.size(), ExprId::none);
    for (const ActionId id : game[game[player].moves].actions) {
        const Action& action = game[id];
        const std::vector<ExprId> domains = action.domains();
        if (!action.piece || paths[slot(*action.piece)] != ExprId::none || action.from != 0 || action.to != 1 ||
            game[domains[1]].op != Op::Walk || !is_choice(game, game[domains[1]].operands[0], 0)) {
            continue;
        }
        bool stands_alone = true;
        visit(game, game[domains[1]].operands[1], [&](ExprId part) {
            return stands_alone = stands_alone && game[part].op != Op::Choice && game[part].moment == 0;
        });
        paths[slot(*action.piece)] = stands_alone ? game[domains[1]].operands[1] : ExprId::none;
    }
    return paths;
}

void add_action_facts(const Game& game, runtime::Facts& facts) { ActionProver(game, facts).run(); }

}  // namespace ferz::ir
