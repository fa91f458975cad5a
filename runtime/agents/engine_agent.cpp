#include "runtime/agents/engine_agent.h"

namespace ferz::search {

void EngineAgent::start_game(const runtime::Record& /*opening*/, const runtime::Clocks& /*clocks*/) {
    engine.clear();
    ++limits.seed;
    hopeless_moves_ = 0;
}

std::optional<Move> EngineAgent::choose(const runtime::Record& record, const runtime::Clocks& clocks) {
    constexpr int moves_to_resign = 3;
    Limits now = limits;
    now.started = Clock::now();
    if (clocks.period.count() > 0) {
        now.time_left = clocks.left[slot(record.game().turn(record.position()))];
        now.moves_to_go = clocks.moves_to_go;
    }
    analysis_ = engine.search(record, now);
    hopeless_moves_ = resign_score > 0 && analysis_.lines.front().score <= -resign_score ? hopeless_moves_ + 1 : 0;
    return hopeless_moves_ < moves_to_resign ? std::optional(analysis_.best_move()) : std::nullopt;
}

}  // namespace ferz::search
