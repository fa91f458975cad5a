#pragma once

#include <cstddef>

#include "runtime/game/game_interface.h"

namespace ferz::standalone {

/// Visits the name and place of each function that is native code. The rest are interpreted, as under the JIT.
template <typename Visit>
void for_each_entry(ferz_game& table, Visit visit) {
    visit("ferz_list", table.list);
    visit("ferz_list_groups", table.list_groups);
    visit("ferz_count", table.count);
    visit("ferz_make", table.make);
    visit("ferz_count_after", table.count_after);
    visit("ferz_sum_after", table.sum_after);
    visit("ferz_ending", table.ending);
    visit("ferz_threatened", table.threatened);
    visit("ferz_claim", table.claim);
    visit("ferz_rescore", table.rescore);
    visit("ferz_changes", table.changes);
    visit("ferz_advance", table.advance);
    visit("ferz_status", table.status);
    visit("ferz_status_after", table.status_after);
    visit("ferz_attack_maps", table.attack_maps);
    visit("ferz_attackers", table.attackers);
}

/// The game's code for one processor.
struct NativeVersion {
    /// The name of a `jit::Level`.
    const char* level;
    unsigned lanes;
    /// In the order of `for_each_entry`.
    void (*const* entries)();
};

}  // namespace ferz::standalone

// library_writer.cpp defines these for each game, in C.
extern "C" {
extern const char ferz_packed_rules[];
extern const std::size_t ferz_packed_size;
/// The text of a weights file, or empty.
extern const char ferz_shipped_weights[];
/// Fastest first, up to one with a null `level`.
extern const ferz::standalone::NativeVersion ferz_native_versions[];
}
