#pragma once

#include <string>

#include "runtime/solve/problem.h"

namespace ferz::solve {

/// A tree with no branch.
std::vector<Variation> as_tree(std::span<const Move> line);

/// In SAN, with each branch on a line of its own. Defences that have the same answer share one.
std::string tree_text(const Game& game, const Position& position, const std::vector<Variation>& tree);

/// One game with variations. `event` and `stipulation` are its tags of those names; an empty stipulation is left out.
std::string tree_pgn(const Game& game, const Position& position, const std::vector<Variation>& tree,
                     const std::string& event, const std::string& stipulation);

}  // namespace ferz::solve
