#pragma once

#include "runtime/game/random.h"
#include "runtime/search/engine.h"

namespace ferz::search {

/// `start`, followed by random moves until `plies` of them were in the main phase. The game goes on from there,
/// and the player to move is not under threat; if no such line is found, the line is shorter.
runtime::Record random_line(const runtime::Record& start, int plies, Random& random);

/// A short random line after which neither side stands much better, or the nearest to that of several.
runtime::Record balanced_opening(const runtime::Record& start, int plies, Engine& engine, Random& random);

}  // namespace ferz::search
