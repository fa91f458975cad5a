#include "compiler/passes/move_plan.h"

#include <algorithm>

namespace ferz::passes {

TermId suspects(Terms& terms, const MovePlan& plan, std::size_t choice) {
    TermId squares = terms.none();
    for (const Test& test : plan.tests) {
        squares = terms.either(squares, test.suspects.at(choice));
    }
    return squares;
}

bool is_always_tested(Terms& terms, const MovePlan& plan) {
    return suspects(terms, plan, 0) == terms.all() || suspects(terms, plan, 1) == terms.all();
}

bool is_impossible(const Terms& terms, const MovePlan& plan) {
    return std::ranges::count(plan.conditions, terms.no()) > 0 || std::ranges::count(plan.domains, terms.none()) > 0 ||
           (plan.routes && plan.routes->empty());
}

TermId all_pinned(Terms& terms, const MovePlan& plan) {
    TermId pinned = terms.none();
    for (const Pin& pin : plan.pins) {
        pinned = terms.either(pinned, pin.pinned);
    }
    return pinned;
}

RoughMasks rough_masks(Terms& terms, const MovePlan& plan) {
    return {terms, {terms.is_closed(plan.domains[0]) ? plan.domains[0] : terms.all(), terms.all()}};
}

TermId targets(Terms& terms, const MovePlan& plan) {
    return plan.routes ? terms.both(walk(terms, *plan.routes, plan.choices[0]), plan.domains[1]) : plan.domains[1];
}

}  // namespace ferz::passes
