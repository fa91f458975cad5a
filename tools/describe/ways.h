#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/game.h"
#include "runtime/game/game.h"

namespace ferz::describe {

/// What a path asks of one square.
struct Gate {
    enum Content : std::uint8_t { Empty = 1, Own = 2, Enemy = 4, Anything = 7 };

    unsigned contents = Anything;
    std::optional<ir::Squares> zone;
    /// The marks that the piece there must have.
    std::vector<std::string> marks;
    /// It asks something else too.
    bool asks_more = false;

    bool is_only(unsigned wanted) const { return contents == wanted && !zone && marks.empty() && !asks_more; }
};

/// A step from the owner's side, perhaps repeated over empty squares, and what is asked of the square that it reaches.
struct Leg {
    ir::Offset step{};
    bool rides = false;
    Gate gate;
};

/// One way through a piece's clauses.
struct Way {
    Gate start;
    std::vector<Leg> legs;
    /// It repeats something other than one step, or its steps are not those of the board as drawn.
    bool winds = false;
};

/// None if the piece has no clauses; one that winds, if they are too many to tell.
std::vector<Way> ways_of(const ir::Game& rules, runtime::Piece piece);

}  // namespace ferz::describe
