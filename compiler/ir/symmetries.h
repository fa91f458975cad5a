#pragma once

#include "compiler/ir/normal_form.h"

namespace ferz::ir {

/// The transforms after which the rules read the same, with each player moved on by `shift` seats. Of the
/// assumptions, it relies only on those that no move can break.
std::vector<Transform> find_symmetries(const Game& game, const Layout& layout, Assumptions assumptions,
                                       std::size_t shift);

}  // namespace ferz::ir
