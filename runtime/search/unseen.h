#pragma once

#include <functional>

#include "runtime/search/engine.h"
#include "runtime/secrets/view.h"

namespace ferz::search {

/// Whether the player to move cannot see everything, or has a move that another would not see.
bool moves_in_the_dark(const runtime::Record& record);

/// A search that sees the whole position.
using OpenSearch = std::function<Analysis(const runtime::Record&, const Limits&)>;

/// Chooses for the player to move from what that player can see: tries each move in many imagined games, and draws
/// one of those that do best. Its one line has just that move. The same view, limits and seed give the same move,
/// unless the time runs out first.
Analysis search_unseen(const runtime::View& view, const Limits& limits, const Signals* signals, const OpenSearch& open);

}  // namespace ferz::search
