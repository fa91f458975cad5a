#pragma once

#include "compiler/passes/move_plan.h"
#include "compiler/passes/translate.h"
#include "compiler/passes/watch.h"

namespace ferz::passes {

/// For a requirement about the position after a move, finds the few moves that could change its answer. Only those are
/// tested; the others get the answer of the present position.
class InfluencePass {
public:
    explicit InfluencePass(Context& context);

    /// Whether a requirement looks at a later position at some cost.
    bool suits(ir::ExprId requirement);
    /// Adds to `plan` that `requirement` is as `wanted`. False if it has added nothing, as every move would be tested.
    bool apply(Translator& action, ir::ExprId requirement, bool wanted, MovePlan& plan);

private:
    struct Footprint;

    /// The largest parts of a requirement that each look at one later position.
    std::vector<ir::ExprId> later_parts(ir::ExprId requirement) const;
    std::optional<Footprint> find_footprint(Translator& action, const MovePlan& plan, int until) const;
    Disturbance classify(const Footprint& footprint, const MovePlan& plan) const;
    const Watch& watch(TermId formula, const Disturbance& disturbance, bool rises_only);
    std::array<TermId, 2> find_suspects(const Footprint& footprint, const Watch& watched, TermId always,
                                        const MovePlan& plan, std::vector<TermId>& shared);

    Context& context_;
    Terms& terms_;
    Translator present_;
    runtime::Facts facts_;
    std::map<std::tuple<TermId, Disturbance, bool>, Watch> watches_;
    std::map<ir::ExprId, TermId> relaxed_;
};

}  // namespace ferz::passes
