#include "runtime/protocols/match.h"

#include <utility>

#include "runtime/agents/openings.h"
#include "runtime/protocols/process.h"

namespace ferz::protocols {

MatchResult play_match(const runtime::Record& start, runtime::Agent& ours, search::Engine& judge,
                       const MatchPlan& plan) {
    MatchResult result{.sprt = plan.sprt};
    std::unique_ptr<runtime::Agent> other = plan.connect(0);
    result.opponent = other->name();
    runtime::Random random(plan.seed);
    runtime::Record opening = start;
    double pair_points = 0;
    for (int number = 0; number < plan.games && !(result.sprt && result.sprt->verdict()); ++number) {
        const auto our_seat = static_cast<runtime::PlayerId>(number % 2);
        const auto their_seat = static_cast<runtime::PlayerId>(1 - (number % 2));
        if (number % 2 == 0) {
            opening = search::balanced_opening(start, plan.opening_plies, judge, random);
        }
        std::vector seats(2, other.get());
        seats[slot(our_seat)] = &ours;
        runtime::Referee referee(opening, {.seed = plan.seed + number,
                                           .ply_limit = static_cast<std::size_t>(plan.ply_limit),
                                           .move_time = std::chrono::milliseconds(plan.move_milliseconds)});
        referee.introduce(seats);
        try {
            referee.play_on(seats);
        } catch (const PeerError& error) {
            referee.forfeit(error.what());
        }
        result.score.add(referee.outcome(), our_seat);
        pair_points += referee.outcome() != nullptr ? stats::points(*referee.outcome(), our_seat) : 0.5;
        if (result.sprt && number % 2 == 1) {
            result.sprt->add(std::exchange(pair_points, 0) / 2);
        }
        result.ours.thinking += referee.thinking(our_seat);
        result.theirs.thinking += referee.thinking(their_seat);
        plan.report(referee, {seats[0]->name(), seats[1]->name()});
        if (referee.was_forfeited()) {
            ++(referee.resigned_at(our_seat) ? result.ours : result.theirs).forfeits;
            other = number + 1 < plan.games ? plan.connect(number + 1) : nullptr;
        }
    }
    return result;
}

}  // namespace ferz::protocols
