#pragma once

#include <bitset>

#include "compiler/ir/game.h"

namespace ferz::passes {

/// What can stand on a square before the move: bit 0 is nothing, then one bit for each owner and kind.
using Contents = std::bitset<1 + (ir::max_players * ir::max_kinds)>;

/// What is known of a set in every position. A member is on one of `may_squares` and holds one of
/// `may_hold`; a square that is in `must_squares`, or holds one of `must_hold`, is a member.
struct Shape {
    ir::Squares may_squares;
    ir::Squares must_squares;
    Contents may_hold;
    Contents must_hold;

    bool operator==(const Shape&) const = default;

    bool is_empty() const { return may_squares.empty() || may_hold.none(); }
    bool within(const Shape& other) const {
        return may_squares.within(other.must_squares) || (may_hold & other.must_hold) == may_hold;
    }
    bool misses(const Shape& other) const {
        return (may_squares & other.may_squares).empty() || (may_hold & other.may_hold).none();
    }

    Shape operator&(const Shape& other) const {
        return {may_squares & other.may_squares, must_squares & other.must_squares, may_hold & other.may_hold,
                must_hold & other.must_hold};
    }
    Shape operator|(const Shape& other) const {
        return {may_squares | other.may_squares, must_squares | other.must_squares, may_hold | other.may_hold,
                must_hold | other.must_hold};
    }
    /// The shape of any part of such a set.
    Shape part() const { return {.may_squares = may_squares, .may_hold = may_hold}; }
};

/// The shapes that a game's board and pieces give.
class Shapes {
public:
    explicit Shapes(const ir::Game& game);

    Shape unknown() const { return {.may_squares = game_.board.squares, .may_hold = anything_}; }
    Shape constant(const ir::Squares& squares) const { return {squares, squares, anything_, {}}; }
    Shape variable(ir::VariableId id) const;
    Shape complement(const Shape& shape) const;
    bool is_full(const Shape& shape) const {
        return shape.must_squares == game_.board.squares || shape.must_hold == anything_;
    }
    std::size_t content(ir::PlayerId player, ir::KindId kind) const {
        return 1 + (slot(player) * game_.kinds.size()) + slot(kind);
    }

private:
    const ir::Game& game_;
    Contents anything_;
};

}  // namespace ferz::passes
