#include <algorithm>

#include "compiler/passes/execute.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/requirements.h"
#include "compiler/passes/threat.h"

namespace ferz::passes {
namespace {

using Kind = ir::Statement::Kind;

/// Whether, up to `until`, the action does nothing to the board but move its player's piece from the first choice to
/// the second, and perhaps change it there into one that is not among `royals`.
bool is_plain_move(Context& context, const ir::Action& source, Translator& action, int until, TermId royals) {
    Terms& terms = context.terms;
    const std::vector<TermId>& choices = action.choices();
    if (choices.size() != 2 || !terms.within(choices[0], context.present[slot(context.game[source.player].army)])) {
        return false;
    }
    int moment = 0;
    int moves = 0;
    return std::ranges::all_of(source.statements, [&](const ir::Statement& effect) {
        if (!effect.is_effect() || ++moment > until) {
            return true;
        }
        switch (effect.kind) {
            case Kind::Assign:
                return !context.game[effect.variable].follows_pieces();
            case Kind::Move:
                return ++moves == 1 && effect.pairs.size() == 1 && action.term(effect.condition) == terms.yes() &&
                       action.term(effect.pairs[0].first) == choices[0] &&
                       action.term(effect.pairs[0].second) == choices[1];
            default:
                return effect.kind == Kind::Change && moves == 1 &&
                       terms.within(action.term(effect.value), choices[1]) &&
                       !terms.shape(royals).may_hold[terms.shapes().content(source.player, effect.piece)];
        }
    });
}

/// The squares from which a piece's leaving could expose a royal piece, wherever the attackers go.
std::optional<TermId> lines_to_royals(Terms& terms, const Threat& threat) {
    TermId lines = threat.royals;
    for (const Route& route : threat.attacks) {
        if (!route.is_straight() || route.legs.size() != 1 || !terms.is(route.legs[0].landing, TermOp::Constant) ||
            (terms.shape(route.origin).may_hold & terms.shape(threat.royals).may_hold).any()) {
            return std::nullopt;
        }
        if (route.legs[0].kind == Leg::Kind::Ride) {
            if ((terms.shape(route.legs[0].through).may_hold >> 1).any()) {
                return std::nullopt;
            }
            lines = terms.either(lines, terms.ride(threat.royals, -route.legs[0].offset, terms.all()));
        }
    }
    return lines;
}

/// The quiet moves by one leap.
struct Leaps {
    TermId targets{};
    Offset offset{};
};

/// The quiet leaps of an action that nothing but the threat restricts, from squares off its lines.
std::vector<Leaps> free_leaps(Context& context, const ir::Action& reply, const Threat& threat, TermId lines) {
    Terms& terms = context.terms;
    Translator action = execute(context, reply, ChoiceDetail::Exact);
    const TermId army = context.present[slot(context.game[reply.player].army)];
    const auto is_own = [&](const Route& route) { return !terms.misses(route.origin, army); };
    const Requirements requirements(context.game, reply);
    const auto is_the_threat = [&](ir::ExprId ban) {
        const auto found = recognise_threat(context, ban);
        return found && is_safe(terms, *found) == is_safe(terms, threat);
    };
    if (reply.phase || !requirements.demands.empty() || !std::ranges::all_of(requirements.bans, is_the_threat) ||
        std::ranges::any_of(threat.attacks, is_own) ||
        !is_plain_move(context, reply, action, static_cast<int>(action.moments().size()), threat.royals)) {
        return {};
    }
    const std::vector<ir::ExprId> domains = reply.domains();
    const TermId origins = action.term(domains[0]);
    const TermId empty = terms.negate(occupied(terms, context.present));
    std::vector<Leaps> leaps;
    for (const Route& route : action.routes_from_origin(domains[1]).value_or(Routes{})) {
        const auto is_pointwise = [&](TermId squares) { return terms.facts(squares).pointwise; };
        // The first step of a ride is a leap too.
        if (route.is_straight() && route.legs.size() == 1 && is_pointwise(origins) &&
            all_terms({route}, is_pointwise)) {
            const Leg& leg = route.legs[0];
            const TermId targets = terms.spread(terms.without(terms.both(origins, route.origin), lines), {leg.offset});
            leaps.push_back({terms.both(targets, terms.both(leg.landing, empty)), leg.offset});
        }
    }
    return leaps;
}

}  // namespace

std::optional<TermId> find_witness(Context& context, Translator& action, ir::ExprId ban, const MovePlan& plan) {
    Terms& terms = context.terms;
    const ir::Game& game = context.game;
    const int moment = context.timing(ban).moment;
    Requirements parts;
    parts.add(game, ban, true);
    std::optional<Threat> threat;
    const ir::MoveSet* replies = nullptr;
    for (const ir::ExprId part : parts.bans) {
        if (game[part].op == ir::Op::CanMove) {
            replies = &game.move_sets[game[part].value];
        } else if (!threat) {
            threat = recognise_threat(context, part);
        }
    }
    const ir::Action& source = game[plan.action];
    if (moment <= 0 || !threat || replies == nullptr || replies->player == source.player ||
        !is_pointwise(terms, *threat) ||
        !terms.within(threat->royals, context.present[slot(game[replies->player].army)]) ||
        !is_plain_move(context, source, action, moment, threat->royals)) {
        return std::nullopt;
    }
    const std::optional<TermId> lines = lines_to_royals(terms, *threat);
    if (!lines) {
        return std::nullopt;
    }

    // A move takes a reply away only by landing on its target, which is empty, or on its origin, which is not.
    // To take them all away it must land on the target of all, or on the origin of all.
    TermId targets = terms.none();
    TermId origins = terms.none();
    for (const ir::ActionId reply : replies->actions) {
        for (const Leaps& leaps : free_leaps(context, game[reply], *threat, *lines)) {
            targets = terms.either(targets, leaps.targets);
            origins = terms.either(origins, terms.spread(leaps.targets, {-leaps.offset}));
        }
    }
    const auto unless_many = [&](TermId squares) { return terms.select(terms.many(squares), terms.none(), squares); };
    return terms.select(terms.some(targets), terms.either(unless_many(targets), unless_many(origins)), terms.all());
}

}  // namespace ferz::passes
