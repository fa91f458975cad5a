#pragma once

#include <vector>

#include "compiler/passes/program.h"

namespace ferz::codegen {

/// A piece of a program's code that can be compiled while the others are.
struct Part {
    enum class Kind : std::uint8_t {
        List,
        ListGroups,
        CountAfter,
        SumAfter,
        Make,
        StatusAfter,
        AttackMaps,
        PlayLanes,
        Function,
        Entries
    };

    Kind kind = Kind::Entries;
    /// The player to move, or the function's id.
    std::size_t index = 0;
    int lanes = 1;

    friend auto operator<=>(const Part&, const Part&) = default;
};

/// All the parts that the entry points need, when `count_after` has this many lanes.
std::vector<Part> find_parts(const passes::Program& program, int lanes);

/// The function that counts the replies to all of a player's moves, if one does. It is emitted in place.
const passes::Function* only_count(const passes::Program& program, std::size_t player);

/// A search of chains is seldom needed in two lanes at once, and goes its own way in each. It runs for one at a time.
bool goes_lane_by_lane(const passes::Program& program, const passes::Function& function);

/// A short formula is compiled again in each part that calls it, which spares a jump.
inline bool is_own_part(const passes::Function& function) { return !function.formula; }

}  // namespace ferz::codegen
