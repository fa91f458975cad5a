#pragma once

#include <optional>

#include "runtime/game/random.h"
#include "runtime/secrets/view.h"

namespace ferz::runtime {

/// For a game too long in the dark to be played again: the position as seen, with the others' pieces that are not
/// accounted for put out of sight near their first squares. Nothing if the viewer has not yet moved unseen, if no piece
/// is missing, or if the rules refuse the result.
std::optional<Position> scatter(const View& view, Random& random);

}  // namespace ferz::runtime
