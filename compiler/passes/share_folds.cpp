#include "compiler/passes/passes.h"

namespace ferz::passes {
namespace {

bool has_fold(const Context& context, TermId term) {
    const Terms& terms = context.terms;
    bool found = false;
    terms.visit(term, [&](TermId id) {
        found = found || (terms.is(id, TermOp::Call) && context.program.functions[terms[id].value].folds);
        return !found && terms.facts(id).calls;
    });
    return found;
}

}  // namespace

std::vector<TermId> share_folds(Context& context, std::vector<MovePlan>& plans) {
    Terms& terms = context.terms;
    // By measure, when some move may ask for it.
    std::map<TermId, TermId> needs;
    for (const MovePlan& plan : plans) {
        TermId may_move =
            plan.domains.empty() || !terms.is_closed(plan.domains[0]) ? terms.yes() : terms.some(plan.domains[0]);
        for (const TermId condition : plan.conditions) {
            may_move = terms.facts(condition).calls ? may_move : terms.both(may_move, condition);
        }
        for (const Test& test : plan.tests) {
            terms.visit(test.guard, [&](TermId id) {
                if (terms.is_closed(id) && terms[id].type == Type::Int && has_fold(context, id)) {
                    TermId& need = needs.try_emplace(id, terms.no()).first->second;
                    need = terms.either(need, may_move);
                    return false;
                }
                return terms.facts(id).calls;
            });
        }
    }
    if (needs.empty()) {
        return {};
    }
    std::map<TermId, TermId> replacements;
    std::vector<TermId> shared;
    for (const auto& [measure, need] : needs) {
        shared.push_back(replacements[measure] = terms.select(need, measure, terms.number(0)));
    }
    const auto replace = [&](TermId guard) {
        return terms.rewrite(guard, [&](TermId id) {
            const auto found = replacements.find(id);
            return found != replacements.end() ? std::optional(found->second) : std::nullopt;
        });
    };
    for (MovePlan& plan : plans) {
        for (Test& test : plan.tests) {
            test.guard = replace(test.guard);
            test.common_guard = test.common_guard ? std::optional(replace(*test.common_guard)) : std::nullopt;
        }
    }
    return shared;
}

}  // namespace ferz::passes
