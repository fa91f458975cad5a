#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/ir/expr.h"

namespace ferz::ir {

/// A move is 64 bits: the action's index in 16, then a byte for each choice.
inline constexpr int max_choices = 6;
inline constexpr int max_actions = 1 << 16;

using runtime::KindId;
using runtime::MoveSetId;
using runtime::PlayerId;
using runtime::TextPart;
using runtime::VariableId;
enum class ActionId : std::uint32_t {};

/// One line of an action. Every kind from Move on is an effect: it starts a new moment, and changes
/// the position only if `condition` holds. Marks vanish with their pieces, and new pieces have none.
struct Statement {
    enum class Kind : std::uint8_t {
        Choose,   ///< the next choice: each square of `value`
        Require,  ///< `condition` must hold; `message` says why not
        Move,     ///< `pairs`, each side at most one square: lift all, then land in order
        Remove,   ///< the pieces on `value`
        Put,      ///< a `piece` of `player` on each of `value`
        Change,   ///< the pieces on `value` become `piece`
        Give,     ///< the pieces on `value` go to `player`
        Assign,   ///< `variable` = `value`: a number is clamped to its range, a mark to the occupied squares
        Restore,  ///< the position of `moment`
    };

    Kind kind = Kind::Require;
    /// A constant true where there is none.
    ExprId condition = ExprId::none;
    ExprId value = ExprId::none;
    /// A pair with no piece on its first side, or no square on its second, is skipped.
    std::vector<std::pair<ExprId, ExprId>> pairs;
    KindId piece{};
    PlayerId player{};
    VariableId variable{};
    int moment = 0;
    std::string message;

    bool is_effect() const { return kind >= Kind::Move; }
};

/// One player's action, flat: lists, branches and amendments are expanded, and passing the turn is
/// an ordinary Assign. Each combination of choices that meets every Require is a move.
struct Action : runtime::Action {
    /// The value that the phase variable must have, if any.
    std::optional<int> phase;
    std::vector<Statement> statements;
    /// Whether the move takes an enemy.
    ExprId capturing = ExprId::none;
    /// In a set that is folded: what each move gives.
    ExprId measure = ExprId::none;

    /// The squares that each choice is among.
    std::vector<ExprId> domains() const {
        std::vector<ExprId> found;
        for (const Statement& statement : statements) {
            if (statement.kind == Statement::Kind::Choose) {
                found.push_back(statement.value);
            }
        }
        return found;
    }
};

/// One player's moves at one level of legality. No set depends on itself through CanMove or CountMoves; one may
/// through Fold, where each of its moves brings it nearer to having none.
struct MoveSet {
    PlayerId player{};
    std::vector<ActionId> actions;
};

}  // namespace ferz::ir
