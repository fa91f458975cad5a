#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "compiler/ir/game.h"
#include "compiler/passes/pass_options.h"
#include "runtime/game/game_interface.h"

namespace ferz::jit {

/// What the code is for. Only the entry points that this needs are compiled.
enum class Purpose : std::uint8_t {
    Perft,  ///< list, make, count_after, sum_after
    Play,   ///< list, list_groups, make, the outcomes, and those for the search
    All,
};

/// How much LLVM optimises. Quick code takes a fraction of the time to compile, and runs a few times slower.
enum class Effort : std::uint8_t {
    Full,
    Quick,
    QuickFirst,  ///< for a large game that is not in the cache: quick code, until another thread has the full code
};

struct Options {
    Purpose purpose = Purpose::All;
    Effort effort = Effort::Full;
    /// Whether to compile `play_lanes` too.
    bool playouts = false;
    /// 1, 2, 4 or 8 positions at once; 0 takes the most that suits the processor.
    int lanes = 0;
    /// An LLVM processor name that this machine can run; empty for its own.
    std::string cpu;
    passes::PassOptions passes;
    /// Without a folder nothing is cached.
    std::optional<std::filesystem::path> cache;
    /// Once it is set, compiling throws at the next function.
    const std::atomic<bool>* cancel = nullptr;
};

/// `FERZ_CACHE`, or else our folder in the XDG cache, which is closed to other users if it is there.
std::optional<std::filesystem::path> default_cache();

class Tiers;

/// A game's native code. Failures throw std::runtime_error.
class CompiledGame {
public:
    /// Notation, and entry points that were not asked for, stay those of `interpreted`, which must outlive this.
    CompiledGame(const ir::Game& game, const ferz_game& interpreted, const Options& options);
    CompiledGame(const CompiledGame&) = delete;
    CompiledGame& operator=(const CompiledGame&) = delete;
    ~CompiledGame();

    const ferz_game& table() const { return table_; }
    bool from_cache() const { return from_cache_; }
    /// Whether quick code is standing in for the full code.
    bool is_provisional() const;

private:
    struct Code;
    std::unique_ptr<Code> code_;
    std::unique_ptr<Code> better_code_;
    /// It ends before the code that it calls.
    std::unique_ptr<Tiers> tiers_;
    ferz_game table_;
    bool from_cache_ = false;
};

enum class Listing : std::uint8_t {
    Plans,        ///< the loops and set formulas that the passes derived
    Explanation,  ///< for an author: the strategy that each move got, and why
    Llvm,
    Assembly,
};

std::string listing(const ir::Game& game, const Options& options, Listing kind);

}  // namespace ferz::jit
