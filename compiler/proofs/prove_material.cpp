// With few pieces most rules cannot apply: chess without pawns or castling rights has eight symmetries.

#include <algorithm>

#include "compiler/ir/symmetries.h"
#include "compiler/proofs/proofs.h"

namespace ferz::proofs {
namespace {

using ir::Assumptions;
using ir::Normaliser;
using ir::Transform;
using Role = ir::Variable::Role;

/// No other kind is on the board, and the rest of the state is as given. What is no part of a position's identity is
/// not assumed to stay, as effects on it are not looked at.
Assumptions as_at_first(const ir::Game& game, const runtime::Game& running, std::span<const runtime::Piece> pieces,
                        const runtime::Position& state) {
    Assumptions assumptions(game.variables.size());
    for (std::size_t i = 0; i < assumptions.size(); ++i) {
        const auto id = static_cast<ir::VariableId>(i);
        const ir::Variable& variable = game[id];
        if (!running.is_in_identity(id) || variable.role == Role::Army || id == game.turn) {
            continue;
        }
        if (!variable.is_set()) {
            assumptions[i] = Normaliser::of_number(running.number(state, id));
        } else if (variable.role != Role::Mark || running.squares(state, id).empty()) {
            assumptions[i] = running.squares(state, id);
        }
    }
    for (const runtime::Piece piece : pieces) {
        assumptions[ir::slot(game[piece.kind].squares)].reset();
    }
    return assumptions;
}

solve::Symmetry as_table(const ir::Board& board, const Transform& transform) {
    solve::Symmetry symmetry{};
    for (int cell = 0; cell < board.cell_count(); ++cell) {
        symmetry[cell] = static_cast<std::uint8_t>(transform.square(board, static_cast<ir::Square>(cell)));
    }
    return symmetry;
}

bool is_plain(const ir::Game& game, Normaliser& normaliser, const ir::Action& action) {
    const auto is_choice = [&](ir::ExprId id, int choice) {
        return game[id].op == ir::Op::Choice && game[id].value == choice;
    };
    int moves = 0;
    bool passes_turn = false;
    for (const ir::Statement& effect : action.statements) {
        if (!effect.is_effect() || normaliser.is_idle(effect)) {
            continue;
        }
        if (!normaliser.is_true(effect.condition)) {
            return false;
        }
        if (effect.kind == ir::Statement::Kind::Move && effect.pairs.size() == 1 &&
            is_choice(effect.pairs[0].first, *action.from) && is_choice(effect.pairs[0].second, *action.to)) {
            ++moves;
        } else if (effect.kind == ir::Statement::Kind::Assign && effect.variable == game.turn) {
            const ir::Expr& turn = game[effect.value];
            passes_turn = turn.op == ir::Op::Constant && turn.value == 1 - static_cast<std::int64_t>(action.player);
        } else {
            return false;
        }
    }
    return moves == 1 && passes_turn;
}

/// The squares s for which a set surely has s if the piece stands there, or with `is_sure` false, may have it.
ir::Squares own_square_in(const ir::Game& game, ir::ExprId id, runtime::Piece piece, bool is_sure, int depth = 0) {
    constexpr int deepest = 12;
    const ir::Expr& expr = game[id];
    const ir::Squares all = game.board.squares;
    const auto operand = [&](int i, bool sure) {
        return own_square_in(game, expr.operands[i], piece, sure, depth + 1);
    };
    switch (depth > deepest ? ir::Op::Walk : expr.op) {
        case ir::Op::Constant:
            return game.exprs.squares(id);
        case ir::Op::Occupied:
            return all;
        case ir::Op::And:
            return operand(0, is_sure) & operand(1, is_sure);
        case ir::Op::Or:
            return operand(0, is_sure) | operand(1, is_sure);
        case ir::Op::Not:
            return all - operand(0, !is_sure);
        case ir::Op::Read:
            if (const auto read = static_cast<ir::VariableId>(expr.value);
                game[read].role == Role::Army || game[read].role == Role::Kind) {
                return read == game[piece.kind].squares || read == game[piece.owner].army ? all : ir::Squares();
            }
            [[fallthrough]];
        default:
            return is_sure ? ir::Squares() : all;
    }
}

ir::Squares domain_of(const ir::Game& game, runtime::Piece piece, const std::vector<Transform>& symmetries) {
    ir::Squares barred = game.board.squares;
    for (const std::vector<ir::Invariant>& invariants : game.invariants) {
        ir::Squares at_this_turn;
        for (const ir::Invariant& invariant : invariants) {
            for (const ir::ExprId case_id : flattened(game, invariant.broken, ir::Op::Or)) {
                if (game[case_id].op == ir::Op::Some) {
                    at_this_turn |= own_square_in(game, game[case_id].operands[0], piece, true);
                }
            }
        }
        barred &= at_this_turn;
    }
    // The symmetries are a group, and keep what is possible.
    ir::Squares domain = game.board.squares;
    for (const Transform& transform : symmetries) {
        domain -= transform.squares(game.board, barred);
    }
    return domain.empty() ? game.board.squares : domain;
}

}  // namespace

solve::MaterialFacts prove_material(const ir::Game& game, const runtime::Game& running,
                                    std::span<const runtime::Piece> pieces, const runtime::Position& state) {
    const ir::Layout layout = ir::lay_out(game);
    const Assumptions assumptions = as_at_first(game, running, pieces, state);
    const std::vector<Transform> symmetries = find_symmetries(game, layout, assumptions, 0);
    solve::MaterialFacts facts;
    for (const Transform& transform : symmetries) {
        facts.symmetries.push_back(as_table(game.board, transform));
    }
    if (const std::vector<Transform> mirrors = find_symmetries(game, layout, assumptions, 1); !mirrors.empty()) {
        facts.mirror = {as_table(game.board, mirrors.front()), mirrors.front().partners};
    }
    for (const runtime::Piece piece : pieces) {
        facts.domains.push_back(domain_of(game, piece, symmetries));
    }
    const bool has_marks = std::ranges::any_of(game.variables, [](const ir::Variable& variable) {
        return variable.role == Role::Mark && !variable.initial_squares.empty();
    });
    // No effect of a plain action breaks an assumption, so they hold at each of its moments.
    ir::Forms forms;
    std::map<int, Normaliser> by_target;
    for (const ir::Action& action : game.actions) {
        facts.is_plain.push_back(
            !has_marks && action.from && action.to &&
            is_plain(game,
                     by_target.try_emplace(*action.to, game, layout, forms, assumptions, Transform(), action.to)
                         .first->second,
                     action));
    }
    return facts;
}

}  // namespace ferz::proofs
