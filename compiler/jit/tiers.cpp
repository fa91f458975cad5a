#include "compiler/jit/tiers.h"

#include <condition_variable>
#include <mutex>

namespace ferz::jit {
namespace {

/// A command that is done by then need not wait for the compiler to stop.
constexpr std::chrono::milliseconds upgrade_delay{1500};

}  // namespace

template <auto Entry, auto... Others>
void Tiers::forward() {
    table_.*Entry = [](const void* context, auto... arguments) {
        const ferz_game& game = *static_cast<const Tiers*>(context)->current_.load(std::memory_order_acquire);
        return (game.*Entry)(game.context, arguments...);
    };
    if constexpr (sizeof...(Others) > 0) {
        forward<Others...>();
    }
}

Tiers::Tiers(const ferz_game& first, Upgrade upgrade) : first_(first), table_(first) {
    table_.context = this;
    using G = ferz_game;
    static_assert(sizeof(G) - offsetof(G, list) == 22 * sizeof(G::list), "every function must be forwarded");
    forward<&G::list, &G::list_groups, &G::count, &G::make, &G::count_after, &G::sum_after, &G::play_lanes,
            &G::threatened, &G::claim, &G::repetition_claim, &G::dead, &G::rescore, &G::changes, &G::advance,
            &G::status, &G::status_after, &G::attack_maps, &G::attackers, &G::evaluate, &G::run, &G::list_refused>();
    table_.play_lanes = first.play_lanes != nullptr ? table_.play_lanes : nullptr;
    table_.ending = [](const void* context, const ferz_word* state) {
        const Tiers& tiers = *static_cast<const Tiers*>(context);
        const ferz_game& game = *tiers.current_.load(std::memory_order_acquire);
        // An ending leaves no moves, and the first table is quicker to list than to judge.
        ferz_move move = 0;
        return &game == &tiers.first_ && game.list(game.context, state, &move, 1) > 0
                   ? -1
                   : game.ending(game.context, state);
    };
    upgrading_ = std::jthread([this, upgrade = std::move(upgrade)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, stop, upgrade_delay, [] { return false; });
        try {
            second_ = upgrade(stop);
            current_.store(&second_, std::memory_order_release);
        } catch (const std::exception&) {
            // The first table gives the same answers.
            return;
        }
    });
}

}  // namespace ferz::jit
