// On a board of hexagons, one step is many steps of the grid, each from its own files. Here an offset is in files to
// the right and half cells up, as the board is drawn.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "compiler/ir/game.h"

namespace ferz::describe {

bool is_hexagonal(const ir::Board& board);

/// The offsets, if the path goes by just these from every cell, whatever stands on the board.
std::optional<std::set<ir::Offset>> hex_steps(const ir::Game& rules, ir::ExprId path);

/// So many cells through one side, and no more through the next side round.
std::pair<int, int> hex_shape(ir::Offset step);

/// For steps of one shape, from their owner's side.
std::string hex_steps_in_words(const std::set<ir::Offset>& steps);

}  // namespace ferz::describe
