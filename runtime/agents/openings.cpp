#include "runtime/agents/openings.h"

#include <utility>

namespace ferz::search {
namespace {

constexpr int opening_attempts = 12;

/// A game that has not reached its main phase after this many plies is taken to have none.
constexpr int longest_setup = 100;

runtime::Record random_walk(runtime::Record record, int plies, Random& random) {
    const Game& game = record.game();
    const std::size_t without_setup = record.moves().size() + plies;
    MoveList moves;
    int played = 0;
    for (int all = 0; played < plies && all < plies + longest_setup && record.outcome() == nullptr; ++all) {
        played += game.number(record.position(), game.description().phase) == 0 ? 1 : 0;
        game.list(record.position(), moves);
        record.play(random.pick(moves));
    }
    while (played == 0 && record.moves().size() > without_setup) {
        record.undo();
    }
    return record;
}

}  // namespace

runtime::Record random_line(const runtime::Record& start, int plies, Random& random) {
    for (; plies > 0; plies /= 2) {
        for (int attempt = 0; attempt < opening_attempts; ++attempt) {
            runtime::Record record = random_walk(start, plies, random);
            if (record.outcome() == nullptr && !record.game().threatened(record.position())) {
                return record;
            }
        }
    }
    return start;
}

runtime::Record balanced_opening(const runtime::Record& start, int plies, Engine& engine, Random& random) {
    constexpr int fair_enough = 80;
    runtime::Record best = start;
    int least_lead = infinite_score;
    for (int attempt = 0; attempt < opening_attempts && least_lead > fair_enough && start.outcome() == nullptr;
         ++attempt) {
        runtime::Record record = random_line(start, plies, random);
        const int lead = std::abs(engine.search(record, {.nodes = 1000}).lines.front().score);
        if (lead < least_lead) {
            least_lead = lead;
            best = std::move(record);
        }
    }
    return best;
}

}  // namespace ferz::search
