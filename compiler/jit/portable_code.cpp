#include "compiler/jit/portable_code.h"

#include <fmt/core.h>

#include <set>
#include <stdexcept>

#include "compiler/jit/native_code.h"
#include "compiler/passes/lower.h"

namespace ferz::jit {
namespace {

struct Level {
    const char* name;
    const char* cpu;
    /// Those that decide what is generated, and any beyond the cpu's own.
    std::set<std::string> features;
    bool is_usual;
};

std::vector<Level> levels_for(const std::string& cpu) {
    std::vector<Level> levels{
        {"x86-64-v4+", "x86-64-v4", {"+avx512bw", "+avx512vbmi2", "+avx512vpopcntdq"}, true},
        {"x86-64-v4", "x86-64-v4", {"+avx512bw"}, false},
        {"x86-64-v3", "x86-64-v3", {"+avx2"}, true},
        {"x86-64-v2", "x86-64-v2", {}, false},
        {"x86-64", "x86-64", {}, true},
    };
    std::erase_if(levels, [&](const Level& level) { return cpu.empty() ? !level.is_usual : level.name != cpu; });
    if (levels.empty()) {
        throw std::runtime_error(fmt::format(
            "a library is compiled for x86-64, x86-64-v2, x86-64-v3, x86-64-v4 or x86-64-v4+, not '{}'", cpu));
    }
    return levels;
}

}  // namespace

std::vector<PortableCode> portable_code(const ir::Game& game, const Options& options) {
    const std::vector<Level> levels = levels_for(options.cpu);
    const auto program = passes::lower(game, {.perft = true, .play = true, .count = true}, options.passes);
    std::vector<PortableCode> versions;
    for (const Level& level : levels) {
        const Processor processor(level.cpu, level.features, options.lanes);
        const std::string suffix = fmt::format("_level{}", versions.size());
        versions.push_back({level.name, processor.target().lanes, suffix,
                            native_code(*program, processor, {.suffix = suffix, .cache = options.cache})});
    }
    return versions;
}

}  // namespace ferz::jit
