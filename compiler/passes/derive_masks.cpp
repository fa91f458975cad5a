#include <algorithm>
#include <bit>

#include "compiler/passes/bounds.h"
#include "compiler/passes/limits.h"
#include "compiler/passes/passes.h"

namespace ferz::passes {
namespace {

/// The squares of `choice` for which `set`, which is built from it, meets `goal`.
std::optional<TermId> preimage(Terms& terms, TermId set, TermId choice, TermId goal) {
    if (set == choice) {
        return goal;
    }
    const Term& term = terms[set];
    const auto depends = [&](int operand) {
        return (terms.facts(term.operands[operand]).free & terms.facts(choice).free) != 0;
    };
    if (term.op == TermOp::And && depends(0) != depends(1)) {
        const int inner = depends(0) ? 0 : 1;
        return preimage(terms, term.operands[inner], choice, terms.both(goal, term.operands[1 - inner]));
    }
    for (int leap = 0; leap < 2 && term.op == TermOp::And; ++leap) {
        // A leap never ends on the square that it starts from.
        const Term& part = terms[term.operands[leap]];
        if (part.op == TermOp::Spread && part.operands[0] == choice &&
            std::ranges::count(part.offsets, Offset{}) == 0) {
            const TermId rest = elsewhere(terms, term.operands[1 - leap], choice);
            if ((terms.facts(rest).free & terms.facts(choice).free) == 0) {
                return preimage(terms, term.operands[leap], choice, terms.both(goal, rest));
            }
        }
    }
    if (term.op == TermOp::Or && depends(0) && depends(1)) {
        const auto left = preimage(terms, term.operands[0], choice, goal);
        const auto right = preimage(terms, term.operands[1], choice, goal);
        return left && right ? std::optional(terms.either(*left, *right)) : std::nullopt;
    }
    const std::vector<Offset> back = reversed(term.offsets);
    if (term.op == TermOp::Spread) {
        return preimage(terms, term.operands[0], choice, terms.spread(goal, back));
    }
    if (term.op == TermOp::Ride && !depends(1)) {
        return preimage(terms, term.operands[0], choice, terms.ride(goal, back[0], term.operands[1]));
    }
    return std::nullopt;
}

/// The squares of `choice` for which `condition` holds.
std::optional<TermId> as_mask(Terms& terms, TermId condition, TermId choice) {
    if ((terms.facts(condition).free & terms.facts(choice).free) == 0) {
        // A mask is worked out for every origin, where a test may seldom be reached.
        const bool is_dear = !terms.is_closed(condition) && terms.facts(condition).calls;
        return is_dear ? std::nullopt : std::optional(terms.only_if(condition, terms.all()));
    }
    const Term& term = terms[condition];
    if (term.op == TermOp::Some) {
        return preimage(terms, term.operands[0], choice, terms.all());
    }
    if (term.op != TermOp::Not && term.op != TermOp::And && term.op != TermOp::Or) {
        return std::nullopt;
    }
    const auto left = as_mask(terms, term.operands[0], choice);
    if (!left || term.op == TermOp::Not) {
        return left ? std::optional(terms.negate(*left)) : std::nullopt;
    }
    const auto right = as_mask(terms, term.operands[1], choice);
    if (!right) {
        return std::nullopt;
    }
    return term.op == TermOp::And ? terms.both(*left, *right) : terms.either(*left, *right);
}

/// The offsets from the origin at which `set` may differ for its being the origin; nothing if it may anywhere.
std::optional<std::set<Offset>> reach_of_origin(Terms& terms, TermId set) {
    terms.spend(limits::steps_per_entry);
    const Term& term = terms[set];
    if (terms.is_closed(set) || term.op == TermOp::Choice) {
        return terms.is_closed(set) ? std::set<Offset>() : std::set{Offset{}};
    }
    if (term.op != TermOp::And && term.op != TermOp::Or && term.op != TermOp::Not && term.op != TermOp::Spread) {
        return std::nullopt;
    }
    std::set<Offset> reach;
    for (const TermId operand : term.operands) {
        const auto inner = reach_of_origin(terms, operand);
        if (!inner) {
            return std::nullopt;
        }
        for (const Offset start : *inner) {
            for (const Offset step : term.op == TermOp::Spread ? term.offsets : std::vector{Offset{}}) {
                reach.insert(start + step);
            }
        }
    }
    return reach;
}

/// A mask on the targets need not know the origin if that changes it only on squares to which no route leads.
TermId forget_origin(Terms& terms, TermId mask, const MovePlan& plan) {
    // `reach_of_origin` walks the term as a tree.
    constexpr int most_cost = 200;
    if (!plan.routes || terms.facts(mask).free != binding(0) || terms.facts(mask).cost > most_cost) {
        return mask;
    }
    const auto reach = reach_of_origin(terms, mask);
    const auto keeps_clear = [&](const Route& route) {
        return route.is_straight() && std::ranges::none_of(displacements(terms.game().board, route),
                                                           [&](Offset offset) { return reach->contains(offset); });
    };
    if (!reach || !std::ranges::all_of(*plan.routes, keeps_clear)) {
        return mask;
    }
    return terms.rewrite(
        mask, [&](TermId id) { return terms.is(id, TermOp::Choice) ? std::optional(terms.none()) : std::nullopt; });
}

/// The squares of one choice on which a requirement could fail, whatever the other is.
std::optional<std::array<TermId, 2>> bound_suspects(Context& context, TermId requirement, const MovePlan& plan) {
    Terms& terms = context.terms;
    if (plan.choices.size() != 2 || terms.facts(requirement).calls || !context.options.enabled("influence")) {
        return std::nullopt;
    }
    context.has_used_influence = true;
    RoughMasks rough = rough_masks(terms, plan);
    for (const int choice : {1, 0}) {
        const TermId mask = rough.mask(requirement, choice, false);
        if (mask != terms.all() && !terms.within(plan.choices[choice], mask)) {
            return choice == 0 ? std::array{mask, terms.none()} : std::array{terms.none(), mask};
        }
    }
    return std::nullopt;
}

/// A requirement of the form "these squares are harmless, or ..." needs testing only on the others.
std::array<TermId, 2> find_suspects(Context& context, TermId requirement, const MovePlan& plan) {
    Terms& terms = context.terms;
    std::array harmless{terms.none(), terms.all()};
    for (const TermId part : plan.choices.size() <= 2 ? disjuncts(terms, requirement) : std::vector<TermId>{}) {
        const auto masks = as_masks(terms, part, plan);
        if (!masks) {
            continue;
        }
        // Two such cases add up if they agree on one choice. Otherwise keep the one that tells of both.
        if ((*masks)[0] == harmless[0] || (*masks)[1] == harmless[1]) {
            harmless = {terms.either(harmless[0], (*masks)[0]), terms.either(harmless[1], (*masks)[1])};
        } else if (harmless[0] == terms.none() || std::ranges::count(*masks, terms.all()) == 0) {
            harmless = *masks;
        }
    }
    const std::array exact{terms.negate(harmless[0]), terms.negate(harmless[1])};
    return std::ranges::count(exact, terms.all()) == 0 ? exact
                                                       : bound_suspects(context, requirement, plan).value_or(exact);
}

}  // namespace

std::optional<std::array<TermId, 2>> as_masks(Terms& terms, TermId condition, const MovePlan& plan) {
    std::array masks{terms.all(), terms.all()};
    for (const TermId part : conjuncts(terms, condition)) {
        const std::size_t choice = terms.facts(part).free > 1 ? 1 : 0;
        const auto mask = as_mask(terms, part, plan.choices[choice]);
        if (!mask || !terms.is_closed(*mask) || terms.facts(*mask).calls) {
            return std::nullopt;
        }
        masks.at(choice) = terms.both(masks.at(choice), *mask);
    }
    return masks;
}

void derive_masks(Context& context, TermId requirement, MovePlan& plan) {
    Terms& terms = context.terms;
    for (const TermId part : conjuncts(terms, requirement)) {
        if (terms.is_closed(part)) {
            plan.conditions.push_back(part);
            continue;
        }
        const std::size_t last = std::bit_width(terms.facts(part).free) - 1;
        if (!context.options.enabled("guard-masks")) {
            plan.tests.push_back({part, {terms.all(), terms.none()}});
        } else if (const auto mask = as_mask(terms, part, plan.choices[last])) {
            plan.domains[last] = terms.both(plan.domains[last], forget_origin(terms, *mask, plan));
        } else {
            plan.tests.push_back({part, find_suspects(context, part, plan)});
        }
    }
}

}  // namespace ferz::passes
