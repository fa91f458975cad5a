#pragma once

#include <functional>

#include "compiler/ir/layout.h"

/// Proofs of what a description states as `Facts`. Each part is in the file of its name.
namespace ferz::ir {

runtime::Facts prove_facts(const Game& game, const Layout& layout);

void add_action_facts(const Game& game, runtime::Facts& facts);
void add_ending_facts(const Game& game, runtime::Facts& facts);
void add_symmetries(const Game& game, const Layout& layout, runtime::Facts& facts);

/// What the action always changes a chosen piece into. Its moves that take nothing are of the stage of promotions.
std::optional<KindId> promotion_of(const Game& game, const Action& action);

/// By kind: the path of the player's first action that only chooses such a piece and a square along a path; or none.
std::vector<ExprId> ordinary_paths(const Game& game, PlayerId player);

/// Calls `visitor` once for each expression in `id`, itself first; it says whether to look inside.
void visit(const Game& game, ExprId id, const std::function<bool(ExprId)>& visitor);

}  // namespace ferz::ir
