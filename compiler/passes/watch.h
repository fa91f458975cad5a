#pragma once

#include <map>
#include <set>

#include "compiler/passes/bounds.h"

namespace ferz::passes {

using OwnedKind = std::pair<ir::PlayerId, ir::KindId>;

/// What a class of moves may do to a position.
struct Disturbance {
    /// The squares that may be emptied.
    TermId vacated{};
    /// By the squares that may be entered: the pieces that may come there.
    std::map<TermId, std::set<OwnedKind>> entered;
    /// The variables that may take any value.
    std::set<ir::VariableId> unknown;

    friend auto operator<=>(const Disturbance&, const Disturbance&) = default;
};

/// A formula keeps its value over a move that empties none of `vacated` and brings no piece to its own `entered`,
/// unless `always` holds.
struct Watch {
    TermId always{};
    TermId vacated{};
    std::map<OwnedKind, TermId> entered;
};

/// Works back from a closed formula to the squares that it depends on in the present position: for an attack on a royal
/// piece, the pinned pieces; while that holds, the attackers and their lines. With `rises_only`, a condition may still
/// change if it holds now.
Watch find_watch(Terms& terms, TermId formula, const Disturbance& disturbance, bool rises_only);

}  // namespace ferz::passes
