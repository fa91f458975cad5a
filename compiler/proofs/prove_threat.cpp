#include <algorithm>

#include "compiler/ir/normal_form.h"
#include "compiler/proofs/proofs.h"

namespace ferz::proofs {
namespace {

/// For each square reached: the squares that were tested on some way there.
using Ways = std::map<ir::Square, ir::Squares>;

bool reads(const ir::Game& game, ir::ExprId id, ir::VariableId variable) {
    return game[id].op == ir::Op::Read && game[id].moment == 0 && game[id].value == static_cast<std::int64_t>(variable);
}

/// Whether a square's being in the set depends only on what stands on it.
bool is_local(const ir::Game& game, ir::ExprId id, int depth = 0) {
    constexpr int deepest = 12;
    const ir::Expr& expr = game[id];
    if (expr.op == ir::Op::And || expr.op == ir::Op::Or || expr.op == ir::Op::Not) {
        return depth < deepest && std::ranges::all_of(
                                      expr.operands,
                                      [&](ir::ExprId operand) {
                                          return operand == ir::ExprId::none || is_local(game, operand, depth + 1);
                                      });
    }
    return expr.op == ir::Op::Constant || expr.op == ir::Op::Occupied ||
           (expr.op == ir::Op::Read && game.variables[expr.value].role <= ir::Variable::Role::Kind);
}

/// Gives those that added something.
Ways merge_ways(Ways& all, const Ways& more) {
    Ways added;
    for (const auto& [square, tested] : more) {
        if (const auto [entry, is_new] = all.try_emplace(square); is_new || !tested.within(entry->second)) {
            added[square] = entry->second |= tested;
        }
    }
    return added;
}

Ways follow(const ir::Game& game, ir::ExprId id, const Ways& from) {
    const ir::Expr& path = game[id];
    const auto [a, b, c] = path.operands;
    if (from.empty()) {
        return from;
    }
    if (path.op == ir::Op::Sequence) {
        return follow(game, b, follow(game, a, from));
    }
    Ways reached;
    if (path.op == ir::Op::Or) {
        reached = follow(game, a, from);
        merge_ways(reached, follow(game, b, from));
    } else if (path.op == ir::Op::Repeat) {
        for (Ways next = from; !next.empty();) {
            next = follow(game, a, merge_ways(reached, next));
        }
    } else if (path.op == ir::Op::Test) {
        const bool is_near = is_local(game, a);
        for (const auto& [square, tested] : from) {
            reached[square] = is_near ? tested | ir::Squares(square) : game.board.squares;
        }
    } else {
        for (const auto& [square, tested] : from) {
            if (const std::optional<ir::Square> next = game.board.step(square, path.offset)) {
                reached[*next] = tested;
            }
        }
    }
    return reached;
}

/// Empty unless the threat is `some (KINDS & army & attacks(enemy))`.
std::vector<ir::KindId> find_victims(const ir::Game& game, ir::PlayerId player) {
    const ir::Expr& threat = game[game.threat[ir::slot(player)]];
    if (threat.op != ir::Op::Some) {
        return {};
    }
    std::vector<ir::ExprId> parts = flattened(game, threat.operands[0], ir::Op::And);
    const auto is_attack = [&](ir::ExprId id) {
        return game[id].op == ir::Op::Attacks && game[id].moment == 0 &&
               reads(game, game[id].operands[0], game[solve::other(player)].army);
    };
    const auto is_army = [&](ir::ExprId id) { return reads(game, id, game[player].army); };
    if (std::erase_if(parts, is_attack) == 0 || std::erase_if(parts, is_army) == 0 || parts.size() != 1) {
        return {};
    }
    std::vector<ir::KindId> victims;
    for (const ir::ExprId id : flattened(game, parts[0], ir::Op::Or)) {
        const auto kind =
            std::ranges::find_if(game.kinds, [&](const ir::Kind& one) { return reads(game, id, one.squares); });
        if (kind == game.kinds.end()) {
            return {};
        }
        victims.push_back(static_cast<ir::KindId>(kind - game.kinds.begin()));
    }
    return victims;
}

bool is_simple(const ir::Game& game, const ir::Action& action) {
    if (!action.piece || !action.from || !action.to) {
        return false;
    }
    const auto is_choice = [&](ir::ExprId id, int choice) {
        return game[id].op == ir::Op::Choice && game[id].value == choice;
    };
    int choices = 0;
    int moves = 0;
    bool moves_own_piece = false;
    for (const ir::Statement& statement : action.statements) {
        using enum ir::Statement::Kind;
        if (statement.kind == Choose && choices++ == *action.from) {
            const std::vector<ir::ExprId> parts = flattened(game, statement.value, ir::Op::And);
            const auto has = [&](ir::VariableId variable) {
                return std::ranges::any_of(parts, [&](ir::ExprId id) { return reads(game, id, variable); });
            };
            moves_own_piece = has(game[*action.piece].squares) && has(game[action.player].army);
        } else if (statement.kind == Move && statement.pairs.size() == 1 &&
                   is_choice(statement.pairs[0].first, *action.from) &&
                   is_choice(statement.pairs[0].second, *action.to)) {
            ++moves;
        } else if (statement.is_effect() && statement.kind != Assign) {
            return false;
        }
    }
    return moves_own_piece && moves == 1;
}

}  // namespace

solve::ThreatGeometry prove_threat(const ir::Game& game, ir::PlayerId threatened) {
    solve::ThreatGeometry geometry{.victims = find_victims(game, threatened)};
    if (geometry.victims.empty()) {
        return geometry;
    }
    const std::size_t enemy = ir::slot(solve::other(threatened));
    geometry.attacks.resize(game.board.cell_count() * game.kinds.size());
    for (std::size_t kind = 0; kind < game.kinds.size(); ++kind) {
        const std::vector<ir::ExprId>& paths = game.kinds[kind].attacks;
        if (enemy >= paths.size() || paths[enemy] == ir::ExprId::none) {
            continue;
        }
        for (const ir::Square origin : game.board.squares) {
            for (const auto& [target, tested] : follow(game, paths[enemy], {{origin, {}}})) {
                solve::ThreatGeometry::Attacks& attacks =
                    geometry.attacks[(ir::slot(target) * game.kinds.size()) + kind];
                attacks.origins.insert(origin);
                attacks.crossed.emplace_back(origin, tested);
            }
        }
    }
    for (const ir::Action& action : game.actions) {
        geometry.is_simple.push_back(is_simple(game, action));
    }
    return geometry;
}

}  // namespace ferz::proofs
