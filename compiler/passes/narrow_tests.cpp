#include "compiler/passes/narrow_tests.h"

#include <algorithm>

#include "compiler/ir/facts.h"
#include "compiler/passes/execute.h"
#include "compiler/passes/passes.h"

namespace ferz::passes {
namespace {

using Effect = ir::Statement::Kind;

/// A formula up to this cost is quicker to work out for each move than to reason about.
constexpr int slight_cost = 40;

/// A piece that may be put on more squares would make too many moves suspect.
bool are_few(const Terms& terms, TermId squares) {
    return 4 * terms.shape(squares).may_squares.size() <= terms.game().board.squares.size();
}

}  // namespace

/// What a move does to the board: it takes one piece along, may take others off and put new ones on, and only if one
/// of `upsets` holds does it do more.
struct InfluencePass::Footprint {
    std::vector<TermId> vacated;
    /// Whether it takes other pieces off, too.
    bool removes = false;
    std::vector<TermId> entered;
    /// What the piece may be on its way.
    std::set<ir::KindId> kinds;
    /// A new piece that comes, if `condition` holds, on one of a few `squares`.
    struct Placing {
        OwnedKind piece;
        TermId squares{};
        TermId condition{};
    };
    std::vector<Placing> placings;
    std::vector<TermId> upsets;
    std::set<ir::VariableId> assigned;
};

InfluencePass::InfluencePass(Context& context)
    : context_(context), terms_(context.terms), present_(context, context.present) {
    facts_.pieces.assign(context.game.players.size(), std::vector<runtime::PieceFacts>(context.game.kinds.size()));
    ir::add_ending_facts(context.game, facts_);
}

std::vector<ir::ExprId> InfluencePass::later_parts(ir::ExprId requirement) const {
    std::vector<ir::ExprId> parts;
    ir::visit(context_.game, requirement, [&](ir::ExprId id) {
        const int moment = context_.timing(id).moment;
        const bool is_whole = moment > 0 && context_.game[id].type != Type::Path;
        if (is_whole) {
            parts.push_back(id);
        }
        return !is_whole && (moment > 0 || moment == Context::Timing::mixed);
    });
    return parts;
}

bool InfluencePass::suits(ir::ExprId requirement) {
    return std::ranges::any_of(later_parts(requirement),
                               [&](ir::ExprId part) { return terms_.facts(present_.term(part)).cost > slight_cost; });
}

std::optional<InfluencePass::Footprint> InfluencePass::find_footprint(Translator& action, const MovePlan& plan,
                                                                      int until) const {
    const ir::Action& source = context_.game[plan.action];
    const TermId army = context_.present[slot(context_.game[source.player].army)];
    Footprint footprint;
    std::optional<TermId> carried;
    int moment = 0;
    for (const ir::Statement& effect : source.statements) {
        if (!effect.is_effect() || ++moment > until || action.moments()[moment] == action.moments()[moment - 1]) {
            continue;
        }
        const TermId condition = action.term(effect.condition);
        const bool is_undisturbed = !footprint.removes && footprint.placings.empty();
        const bool is_lone_move = condition == terms_.yes() && effect.pairs.size() == 1 && is_undisturbed;
        const TermId lifted = is_lone_move ? action.term(effect.pairs[0].first) : terms_.none();
        if (effect.kind == Effect::Assign) {
            footprint.assigned.insert(effect.variable);
        } else if (is_lone_move &&
                   (carried ? lifted == *carried : terms_.is(lifted, TermOp::Choice) && terms_.within(lifted, army))) {
            for (std::size_t kind = 0; kind < context_.game.kinds.size() && !carried; ++kind) {
                if (terms_.shape(lifted)
                        .may_hold[terms_.shapes().content(source.player, static_cast<ir::KindId>(kind))]) {
                    footprint.kinds.insert(static_cast<ir::KindId>(kind));
                }
            }
            footprint.vacated.push_back(lifted);
            carried = footprint.entered.emplace_back(action.term(effect.pairs[0].second));
            // With nowhere to go the piece would stay, and a later effect would meet another.
            if (!terms_.is(*carried, TermOp::Choice)) {
                footprint.upsets.push_back(terms_.negate(terms_.some(*carried)));
            }
        } else if (effect.kind == Effect::Put && condition == terms_.yes() && !carried &&
                   effect.player == source.player && terms_.is(action.term(effect.value), TermOp::Choice)) {
            carried = footprint.entered.emplace_back(action.term(effect.value));
            footprint.kinds.insert(effect.piece);
        } else if (effect.kind == Effect::Change && carried && is_undisturbed &&
                   terms_.within(action.term(effect.value), *carried)) {
            footprint.kinds.insert(effect.piece);
        } else if (effect.kind == Effect::Put && are_few(terms_, action.term(effect.value))) {
            const TermId squares = action.term(effect.value);
            footprint.placings.push_back({{effect.player, effect.piece},
                                          terms_.squares(terms_.shape(squares).may_squares),
                                          terms_.both(condition, terms_.some(squares))});
        } else if (effect.kind == Effect::Remove) {
            footprint.vacated.push_back(terms_.only_if(condition, action.term(effect.value)));
            footprint.removes = true;
        } else {
            const bool has_squares = effect.kind != Effect::Move && effect.kind != Effect::Restore;
            footprint.upsets.push_back(has_squares ? terms_.both(condition, terms_.some(action.term(effect.value)))
                                                   : condition);
        }
    }
    return carried ? std::optional(footprint) : std::nullopt;
}

/// All the moves of pieces that are not royal make one class, so that they share one watch.
Disturbance InfluencePass::classify(const Footprint& footprint, const MovePlan& plan) const {
    const ir::Game& game = context_.game;
    const ir::PlayerId player = game[plan.action].player;
    const TermId army = context_.present[slot(game[player].army)];
    const auto is_royal = [&](ir::KindId kind) { return facts_.pieces[slot(player)][slot(kind)].royal; };
    const bool moves_royal = std::ranges::any_of(footprint.kinds, is_royal);
    std::set<OwnedKind> moving;
    TermId staying = terms_.none();
    for (std::size_t index = 0; index < game.kinds.size(); ++index) {
        const auto kind = static_cast<ir::KindId>(index);
        if (is_royal(kind) == moves_royal || footprint.kinds.contains(kind)) {
            moving.emplace(player, kind);
        } else {
            staying = terms_.either(staying, context_.present[slot(game[kind].squares)]);
        }
    }
    const bool spares_own = std::ranges::all_of(footprint.entered, [&](TermId it) { return terms_.misses(it, army); });
    Disturbance disturbance{.vacated = terms_.without(army, staying),
                            .entered = {{spares_own ? terms_.negate(army) : terms_.all(), moving}}};
    for (const Footprint::Placing& placing : footprint.placings) {
        disturbance.entered[placing.squares].insert(placing.piece);
    }
    if (footprint.removes) {
        disturbance.vacated = terms_.all();
    } else if (footprint.vacated.size() > 1) {
        const bool leaves_own = std::all_of(footprint.vacated.begin() + 1, footprint.vacated.end(),
                                            [&](TermId it) { return terms_.misses(it, army); });
        disturbance.vacated = leaves_own ? terms_.either(disturbance.vacated, terms_.negate(army)) : terms_.all();
    }
    return disturbance;
}

const Watch& InfluencePass::watch(TermId formula, const Disturbance& disturbance, bool rises_only) {
    const std::tuple key(formula, disturbance, rises_only);
    if (!watches_.contains(key)) {
        watches_[key] = find_watch(terms_, formula, disturbance, rises_only);
    }
    return watches_.at(key);
}

/// By choice. The sets that other plans will want too are added to `shared`.
std::array<TermId, 2> InfluencePass::find_suspects(const Footprint& footprint, const Watch& watched, TermId always,
                                                   const MovePlan& plan, std::vector<TermId>& shared) {
    const ir::Action& source = context_.game[plan.action];
    const int target = source.to.value_or(static_cast<int>(plan.choices.size()) - 1);
    RoughMasks rough = rough_masks(terms_, plan);
    std::array suspects{terms_.none(), terms_.none()};
    const auto suspect = [&](TermId condition) {
        const Bindings free = terms_.facts(condition).free;
        const int choice = free == binding(1) ? 1 : free == binding(0) || free == 0 ? 0 : target;
        const auto exact = free == binding(choice) ? as_masks(terms_, condition, plan) : std::nullopt;
        const TermId mask = exact ? terms_.both(exact->at(choice), choice == 1 ? exact->at(0) : terms_.all())
                                  : rough.mask(condition, choice);
        suspects.at(choice) = terms_.either(suspects.at(choice), mask);
    };
    suspect(always);
    std::ranges::for_each(footprint.upsets, suspect);
    for (const TermId square : footprint.vacated) {
        suspect(terms_.meet(square, watched.vacated));
    }
    for (const ir::KindId kind : footprint.kinds) {
        const TermId entered = shared.emplace_back(watched.entered.at({source.player, kind}));
        for (const TermId square : footprint.entered) {
            suspect(terms_.meet(square, entered));
        }
    }
    TermId crucial = terms_.none();
    TermId places = terms_.no();
    for (const Footprint::Placing& placing : footprint.placings) {
        const TermId entered = shared.emplace_back(watched.entered.at(placing.piece));
        crucial = terms_.either(crucial, terms_.both(placing.squares, entered));
        places = terms_.either(places, placing.condition);
    }
    if (crucial != terms_.none()) {
        // A new piece seldom matters, so one mask, for whatever piece moves, is close enough.
        const TermId mask = RoughMasks(terms_, {terms_.all(), terms_.all()}).mask(places, target);
        suspects.at(target) =
            terms_.either(suspects.at(target), shared.emplace_back(terms_.only_if(terms_.some(crucial), mask)));
    }
    return suspects;
}

bool InfluencePass::apply(Translator& action, ir::ExprId requirement, bool wanted, MovePlan& plan) {
    const ir::Action& source = context_.game[plan.action];
    if (plan.choices.empty() || plan.choices.size() > 2) {
        return false;
    }
    context_.has_used_influence = true;
    // Where a ban asks about moves, a condition that follows from it may stand in for it.
    const bool is_lone_ban = !wanted && context_.timing(requirement).moment > 0;
    if (is_lone_ban && !relaxed_.contains(requirement)) {
        relaxed_[requirement] = relax_queries(context_, requirement);
    }
    const bool is_relaxed = is_lone_ban && relaxed_.at(requirement) != present_.term(requirement);

    Test test{.suspects = {terms_.none(), terms_.none()}};
    std::vector<TermId> shared;
    // The suspects of the parts that are slight, which matter only where the others leave the answer open.
    std::array slight_suspects{terms_.none(), terms_.none()};
    Translator undisturbed = execute(context_, source, ChoiceDetail::Exact);
    Translator dear_parts_undisturbed = undisturbed;
    for (const ir::ExprId part : later_parts(requirement)) {
        const bool is_slight = terms_.facts(present_.term(part)).cost <= slight_cost;
        const State& after = action.moments()[context_.timing(part).moment];
        const std::optional<Footprint> footprint = find_footprint(action, plan, context_.timing(part).moment);
        if (!footprint) {
            return false;
        }
        Disturbance disturbance = classify(*footprint, plan);
        const TermId formula = terms_.rewrite(
            is_relaxed ? relaxed_.at(requirement) : present_.term(part), [&](TermId id) -> std::optional<TermId> {
                if (!terms_.is(id, TermOp::Variable) ||
                    !footprint->assigned.contains(static_cast<ir::VariableId>(terms_[id].value))) {
                    return std::nullopt;
                }
                if (terms_.is(after[terms_[id].value], TermOp::Constant) && !terms_.facts(id).pointwise) {
                    return after[terms_[id].value];
                }
                disturbance.unknown.insert(static_cast<ir::VariableId>(terms_[id].value));
                return id;
            });
        if (terms_.facts(formula).calls) {
            return false;
        }
        const Watch& watched = watch(formula, disturbance, is_relaxed);
        undisturbed.define(part, formula);
        if (!is_slight) {
            dear_parts_undisturbed.define(part, formula);
        }
        shared.insert(shared.end(), {formula, watched.always, watched.vacated});
        const TermId always = is_relaxed ? terms_.either(formula, watched.always) : watched.always;
        std::array<TermId, 2>& suspects = is_slight ? slight_suspects : test.suspects;
        std::ranges::transform(suspects, find_suspects(*footprint, watched, always, plan, shared), suspects.begin(),
                               [&](TermId old, TermId more) { return terms_.either(old, more); });
    }
    const auto as_wanted = [&](TermId condition) { return wanted ? condition : terms_.negate(condition); };
    auto otherwise = as_masks(terms_, as_wanted(undisturbed.term(requirement)), plan);
    if (otherwise && slight_suspects != std::array{terms_.none(), terms_.none()}) {
        const TermId is_open =
            rough_masks(terms_, plan).most(terms_.negate(as_wanted(dear_parts_undisturbed.term(requirement))));
        for (const std::size_t choice : {0, 1}) {
            test.suspects.at(choice) =
                terms_.either(test.suspects.at(choice), terms_.only_if(is_open, slight_suspects.at(choice)));
            otherwise->at(choice) = terms_.select(is_open, otherwise->at(choice), terms_.all());
        }
    }
    if (!otherwise || std::ranges::count(test.suspects, terms_.all()) > 0) {
        return false;
    }
    const auto guard = [&](Translator& translator) {
        const TermId exact = translator.term(requirement);
        const State& after = translator.moments()[std::max(context_.timing(requirement).moment, 0)];
        return as_wanted(is_relaxed ? terms_.both(context_.outline(relaxed_.at(requirement), after), exact) : exact);
    };
    test.guard = guard(action);
    // A royal piece has suspects in most positions, and the others seldom do.
    if (!source.piece || !facts_.pieces[slot(source.player)][slot(*source.piece)].royal) {
        Translator any_piece = execute(context_, source, ChoiceDetail::Owner);
        test.common_guard = guard(any_piece);
    }
    test.otherwise = otherwise;
    plan.tests.push_back(test);
    plan.shared.insert(plan.shared.end(), shared.begin(), shared.end());
    if (const std::string remark = "only the moves that could change a requirement's answer are tested for it";
        std::ranges::count(plan.remarks, remark) == 0) {
        plan.remarks.push_back(remark);
    }
    return true;
}

}  // namespace ferz::passes
