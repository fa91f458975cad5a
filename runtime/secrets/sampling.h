#pragma once

#include <optional>

#include "runtime/game/random.h"
#include "runtime/secrets/view.h"

namespace ferz::runtime {

/// A game that would look to the player to move just as `view` does, with the unseen plies made at random.
/// Nothing if none is found.
std::optional<Record> imagine(const View& view, Random& random);

}  // namespace ferz::runtime
