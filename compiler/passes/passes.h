// The passes, in the order in which lower.cpp runs them. Each is defined in the file of its name.
#pragma once

#include <set>

#include "compiler/passes/apply_safety.h"
#include "compiler/passes/narrow_tests.h"

namespace ferz::passes {

/// The sets of pieces that never have two members: an invariant refuses such a position, and no move adds one.
std::set<TermId> find_lone_pieces(Context& context);

/// Runs the passes that work on one action.
MovePlan plan_moves(Context& context, SafetyPass& safety, InfluencePass& influence, ir::ActionId id);

/// The plan for those of its moves that the caller of `list_groups` asks for.
MovePlan select_stages(Context& context, MovePlan plan);

/// By kind: where each piece of the player attacks and can go.
std::vector<AttackMap> map_attacks(Context& context, ir::PlayerId player);
/// The player's pieces that attack choice 0: their routes, reversed.
TermId find_attackers(Context& context, ir::PlayerId player);

/// If `ban` is "after the move another player is not in check and has no move", looks for moves of theirs that this
/// one cannot take away. Gives the targets for which it found none, which alone need the test.
std::optional<TermId> find_witness(Context& context, Translator& action, ir::ExprId ban, const MovePlan& plan);

/// A condition in the present position that holds whenever `condition` would, and asks about paths where that asks
/// whether there is a move.
TermId relax_queries(Context& context, ir::ExprId condition);

/// Adds a requirement to a plan: as a condition, as a mask on a choice, or as a test of as few moves as it can.
void derive_masks(Context& context, TermId requirement, MovePlan& plan);

/// The closed sets of squares for each of two choices on which `condition` holds, if it asks about them one at a time.
std::optional<std::array<TermId, 2>> as_masks(Terms& terms, TermId condition, const MovePlan& plan);

/// Where the allowed targets depend only on whether the origin is in some sets, gives one plan for each
/// case, in which they do not depend on it. Otherwise gives the plan as it is.
std::vector<MovePlan> split_origins(Terms& terms, const MovePlan& plan);

/// Gives the measures of all moves together that the plans' tests compare with, to be worked out once before the loops.
/// Each is 0 where no move can ask for it.
std::vector<TermId> share_folds(Context& context, std::vector<MovePlan>& plans);

/// Arranges the plans of one player's actions into blocks for one consumer.
/// If `remarks` is given, it gets the strategy of each action.
Block build_loops(Context& context, const std::vector<MovePlan>& plans, Consumer consumer,
                  std::vector<Remark>* remarks);

Block guarded(const Terms& terms, TermId condition, Block body);

/// Works out how to make any one of `actions`, which are sorted, as far as `variables` go.
Batch batch_moves(Context& context, const std::vector<ir::ActionId>& actions,
                  const std::vector<ir::VariableId>& variables);

/// The same for one move at a time and all variables. Each action gets its own, shorter code while that stays small.
Batch make_moves(Context& context, const std::vector<ir::ActionId>& actions);

/// Gives the operations in the program's code, or throws if they would pass the limit.
std::int64_t check_code_size(const Program& program);

}  // namespace ferz::passes
