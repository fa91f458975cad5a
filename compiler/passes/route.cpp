#include "compiler/passes/route.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "compiler/passes/limits.h"

namespace ferz::passes {
namespace {

/// Past this, a sequence of choices stays nested: spelling it out grows exponentially.
constexpr std::size_t max_product = 96;

TermId& end_of(Route& route) { return route.legs.empty() ? route.origin : route.legs.back().landing; }

bool is_possible(const Terms& terms, const Route& route) {
    return route.origin != terms.none() &&
           std::ranges::none_of(route.legs, [&](const Leg& leg) { return leg.landing == terms.none(); });
}

Route append(Terms& terms, Route route, const Route& next) {
    terms.spend(limits::steps_per_route + (limits::steps_per_entry * (route.legs.size() + next.legs.size())));
    end_of(route) = terms.both(end_of(route), next.origin);
    for (const Leg& leg : next.legs) {
        if (leg.kind == Leg::Kind::Step && !route.legs.empty() && route.legs.back().kind == Leg::Kind::Step &&
            terms.is(end_of(route), TermOp::Constant)) {
            // Nothing in the position matters between the two steps, so they are one leap.
            Leg& last = route.legs.back();
            last.landing = terms.both(leg.landing, terms.spread(last.landing, {leg.offset}));
            last.offset = last.offset + leg.offset;
        } else {
            route.legs.push_back(leg);
        }
    }
    return route;
}

Routes nest(const Terms& terms, Leg::Kind kind, const Routes& body) {
    return {{terms.all(), {{.kind = kind, .landing = terms.all(), .body = std::make_shared<const Routes>(body)}}}};
}

const Leg* lone_step(const Routes& routes) {
    const bool is_lone = routes.size() == 1 && routes[0].legs.size() == 1 && routes[0].legs[0].kind == Leg::Kind::Step;
    return is_lone ? routes[0].legs.data() : nullptr;
}

bool differ_only_at_end(const Route& a, const Route& b) {
    if (a.origin != b.origin || a.legs.size() != b.legs.size() || a.legs.empty()) {
        return false;
    }
    Leg last = a.legs.back();
    last.landing = b.legs.back().landing;
    return last == b.legs.back() && std::equal(a.legs.begin(), a.legs.end() - 1, b.legs.begin());
}

int nesting(const Routes& routes) {
    int deepest = 0;
    for (const Route& route : routes) {
        for (const Leg& leg : route.legs) {
            if (leg.body) {
                deepest = std::max(deepest, nesting(*leg.body) + (leg.kind == Leg::Kind::Repeat ? 1 : 0));
            }
        }
    }
    return deepest;
}

}  // namespace

bool Route::is_straight() const {
    return std::ranges::none_of(legs, [](const Leg& leg) { return leg.body != nullptr; });
}

Routes step_route(Terms& terms, Offset offset) { return {{terms.all(), {{.offset = offset, .landing = terms.all()}}}}; }

Routes test_route(Terms& terms, TermId squares) { return squares == terms.none() ? Routes{} : Routes{{squares, {}}}; }

Routes either_route(Terms& terms, Routes routes, const Routes& more) {
    for (Route route : more) {
        if (!is_possible(terms, route)) {
            continue;
        }
        terms.spend(limits::steps_per_route + routes.size());
        if (const auto twin = std::ranges::find(routes, route.legs, &Route::legs); twin != routes.end()) {
            twin->origin = terms.either(twin->origin, route.origin);
        } else if (const auto sibling = std::ranges::find_if(
                       routes, [&](const Route& other) { return differ_only_at_end(other, route); });
                   sibling != routes.end()) {
            end_of(*sibling) = terms.either(end_of(*sibling), end_of(route));
        } else {
            routes.push_back(std::move(route));
        }
    }
    return routes;
}

Routes sequence(Terms& terms, const Routes& first, const Routes& second) {
    if (first.size() > 1 && second.size() > 1 && first.size() * second.size() > max_product) {
        return sequence(terms, nest(terms, Leg::Kind::Branch, first), nest(terms, Leg::Kind::Branch, second));
    }
    Routes joined;
    for (const Route& a : first) {
        for (const Route& b : second) {
            joined.push_back(append(terms, a, b));
        }
    }
    return either_route(terms, {}, joined);
}

Routes repeat(Terms& terms, const Routes& body) {
    const Leg* step = lone_step(body);
    if (step == nullptr) {
        // A plain step among the alternatives is repeated too, so it may as well go all the way in one round.
        Routes quicker = body;
        for (Route& route : quicker) {
            if (const Routes alone{route}; lone_step(alone) != nullptr) {
                route = repeat(terms, alone).back();
            }
        }
        return nest(terms, Leg::Kind::Repeat, quicker);
    }
    const Leg ride{Leg::Kind::Ride, step->offset, terms.both(step->landing, body[0].origin), step->landing};
    return {{terms.all(), {}}, {body[0].origin, {ride}}};
}

std::optional<Routes> as_ride(Terms& terms, const Routes& step, const Routes& body, bool step_first) {
    const Leg* single = lone_step(step);
    const Leg* repeated = lone_step(body);
    if (single == nullptr || repeated == nullptr || single->offset != repeated->offset) {
        return std::nullopt;
    }
    // Each step of the ride must be under the same tests but for the one at its free end.
    if (step_first ? single->landing != repeated->landing : step[0].origin != body[0].origin) {
        return std::nullopt;
    }
    const TermId through = terms.both(repeated->landing, body[0].origin);
    return Routes{{step[0].origin, {{Leg::Kind::Ride, single->offset, through, single->landing}}}};
}

Routes reverse(Terms& terms, const Routes& routes) {
    Routes reversed;
    for (const Route& route : routes) {
        Route back{terms.all(), {}};
        for (auto leg = route.legs.rbegin(); leg != route.legs.rend(); ++leg) {
            end_of(back) = leg->landing;
            back.legs.push_back({leg->kind, -leg->offset, leg->through, terms.all(),
                                 leg->body ? std::make_shared<const Routes>(reverse(terms, *leg->body)) : nullptr});
        }
        end_of(back) = route.origin;
        reversed.push_back(std::move(back));
    }
    return reversed;
}

TermId follow(Terms& terms, const Leg& leg, TermId set) {
    TermId reached{};
    switch (leg.kind) {
        case Leg::Kind::Step:
            reached = terms.spread(set, {leg.offset});
            break;
        case Leg::Kind::Ride:
            reached = terms.ride(set, leg.offset, leg.through);
            break;
        case Leg::Kind::Branch:
            reached = walk(terms, *leg.body, set);
            break;
        case Leg::Kind::Repeat: {
            const int number = first_frontier + nesting(*leg.body);
            reached = terms.closure(set, number, walk(terms, *leg.body, terms.frontier(number)));
        }
    }
    return terms.both(reached, leg.landing);
}

TermId walk(Terms& terms, const Routes& routes, TermId set) {
    // Routes that end with the same leg take it once, and leaps between the same two sets are one spread.
    std::vector<std::pair<Leg, Routes>> by_last_leg;
    TermId reached = terms.none();
    for (Route route : routes) {
        terms.spend(limits::steps_per_route + route.legs.size() + by_last_leg.size());
        if (route.legs.empty()) {
            reached = terms.either(reached, terms.both(set, route.origin));
            continue;
        }
        const Leg last = route.legs.back();
        route.legs.pop_back();
        const auto group = std::ranges::find(by_last_leg, last, &std::pair<Leg, Routes>::first);
        (group == by_last_leg.end() ? by_last_leg.emplace_back(last, Routes{}) : *group)
            .second.push_back(std::move(route));
    }
    std::map<TermId, TermId> by_landing;
    std::map<std::pair<TermId, TermId>, std::vector<Offset>> leaps;
    const auto arrive = [&](TermId landing, TermId squares) {
        TermId& part = by_landing.try_emplace(landing, terms.none()).first->second;
        part = terms.either(part, squares);
    };
    for (auto& [leg, beginnings] : by_last_leg) {
        const TermId start = walk(terms, beginnings, set);
        const TermId landing = std::exchange(leg.landing, terms.all());
        if (leg.kind == Leg::Kind::Step) {
            leaps[{landing, start}].push_back(leg.offset);
        } else {
            arrive(landing, follow(terms, leg, start));
        }
    }
    for (const auto& [ends, offsets] : leaps) {
        arrive(ends.first, terms.spread(ends.second, offsets));
    }
    for (const auto& [landing, squares] : by_landing) {
        reached = terms.either(reached, terms.both(squares, landing));
    }
    return reached;
}

std::set<Offset> displacements(const ir::Board& board, const Route& route) {
    const auto fits = [&](Offset offset) {
        return std::abs(offset.file) < board.files && std::abs(offset.rank) < board.ranks &&
               std::abs(offset.layer) < board.layers;
    };
    std::set<Offset> reached{Offset{}};
    for (const Leg& leg : route.legs) {
        std::set<Offset> next;
        for (const Offset start : reached) {
            for (Offset at = start + leg.offset; fits(at) && next.insert(at).second && leg.kind == Leg::Kind::Ride;) {
                at = at + leg.offset;
            }
        }
        reached = std::move(next);
    }
    return reached;
}

bool all_terms(const Routes& routes, const std::function<bool(TermId)>& test) {
    return std::ranges::all_of(routes, [&](const Route& route) {
        return test(route.origin) && std::ranges::all_of(route.legs, [&](const Leg& leg) {
                   return test(leg.landing) && (leg.kind != Leg::Kind::Ride || test(leg.through)) &&
                          (!leg.body || all_terms(*leg.body, test));
               });
    });
}

bool is_progressive(const Route& route) {
    Offset heading;
    for (const Leg& leg : route.legs) {
        heading = heading + leg.offset;
    }
    return !route.legs.empty() && std::ranges::all_of(route.legs, [&](const Leg& leg) {
        return (leg.offset.file * heading.file) + (leg.offset.rank * heading.rank) +
                   (leg.offset.layer * heading.layer) >
               0;
    });
}

bool is_collinear(Offset a, Offset b) {
    return a.file * b.rank == a.rank * b.file && a.file * b.layer == a.layer * b.file &&
           a.rank * b.layer == a.layer * b.rank;
}

}  // namespace ferz::passes
