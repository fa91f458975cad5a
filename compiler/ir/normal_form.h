#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "compiler/ir/layout.h"

namespace ferz::ir {

/// The operands of nested uses of `op`, in order; or just `id`.
std::vector<ExprId> flattened(const Game& game, ExprId id, Op op);

/// A turn or a reflection of the board: first the files and ranks may change places.
struct Transform {
    bool swaps = false;
    bool flips_files = false;
    bool flips_ranks = false;
    /// Each player moves on by `shift` of the `seats`.
    std::size_t shift = 0;
    std::size_t seats = 0;
    /// If they move, the variable that each becomes.
    std::vector<VariableId> partners;

    Offset step(Offset offset) const;
    Square square(const Board& board, Square square) const;
    Squares squares(const Board& board, const Squares& squares) const;
    VariableId variable(VariableId id) const { return partners.empty() ? id : partners[slot(id)]; }
    /// A number that is no seat stays as it is.
    std::int64_t player(std::int64_t seat) const {
        const auto from = static_cast<std::size_t>(seat);
        return from < seats ? static_cast<std::int64_t>((from + shift) % seats) : seat;
    }
    int number() const { return (swaps ? 4 : 0) + (flips_files ? 2 : 0) + (flips_ranks ? 1 : 0); }
};

/// Rules whose forms have one number mean the same.
class Forms {
public:
    using Form = std::int64_t;
    using Parts = std::vector<std::int64_t>;

    Form add(Parts parts);
    const Parts& operator[](Form form) const { return *parts_[form]; }

private:
    std::map<Parts, Form> numbers_;
    std::vector<const Parts*> parts_;
};

/// By variable: the value that it is taken to keep. A number is in the first word.
using Assumptions = std::vector<std::optional<Squares>>;

/// Writes rules in a form that does not depend on the order of alternatives, as they look on a transformed board, and
/// without what the assumptions make impossible. It takes no position to have stood before, or to be dead.
class Normaliser {
public:
    using Form = Forms::Form;

    /// `vacant` is a choice that is known to be an empty square. Queries about moves are then not looked into.
    Normaliser(const Game& game, const Layout& layout, Forms& forms, const Assumptions& assumptions,
               Transform transform = {}, std::optional<int> vacant = {});

    Form expression(ExprId id);
    /// How the pieces attack.
    Form attacks();
    /// All that decides the moves, the threats, the results and which positions are possible.
    Form rules();

    /// False, or no squares.
    bool is_nothing(ExprId id) { return constant(expression(id)) == Squares(); }
    bool is_true(ExprId id) { return constant(expression(id)) == of_number(1); }
    /// Whether it surely leaves the identity of the position as it is.
    bool is_idle(const Statement& effect);
    /// The assumptions that an effect met so far may break.
    const std::set<VariableId>& broken() const { return broken_; }

    static Squares of_number(std::int64_t number) {
        Squares value;
        value.words[0] = static_cast<std::uint64_t>(number);
        return value;
    }

private:
    Form make_constant(Type type, const Squares& value);
    std::optional<Squares> constant(Form form) const;
    Form nothing(Type type);
    Form node(const Expr& expr, const Forms::Parts& operands, std::int64_t value = 0);
    Form compute(ExprId id);
    Form combine(ExprId id);
    Form as_turn(ExprId id);
    Form arithmetic(const Expr& expr);
    bool meets_vacant(const std::vector<ExprId>& operands) const;
    std::optional<Form> action(const Action& action);
    Form move_set(MoveSetId id);
    Form outcomes(const std::vector<Ending>& endings);

    const Game& game_;
    const Layout& layout_;
    Forms& forms_;
    const Assumptions& assumptions_;
    Transform transform_;
    std::optional<int> vacant_;
    std::vector<Form> expressions_;
    /// By expression: it reads a moment after the first.
    std::vector<bool> is_late_;
    /// Within an action. Its idle effects start no moment, so that they cannot tell it from another.
    struct Timeline {
        std::vector<int> moments;
        std::map<ExprId, Form> late;
    } timeline_;
    std::map<MoveSetId, Form> move_sets_;
    std::set<VariableId> broken_;
};

}  // namespace ferz::ir
