#include "tests/compiler/jit/both_backends.h"

#include <stdexcept>

#include "compiler/sema/compile.h"
#include "runtime/compare/comparison.h"
#include "runtime/compare/random_play.h"
#include "runtime/count/perft.h"
#include "runtime/notation/fen.h"
#include "tests/support/false_facts.h"

namespace ferz::jit {
namespace {

ir::Game game_of(sema::Compilation compilation) {
    if (!compilation.game) {
        throw std::runtime_error(compilation.diagnostics.front().message);
    }
    return std::move(*compilation.game);
}

}  // namespace

ir::Game rules_of(const std::string& game) { return game_of(sema::compile(game)); }

ir::Game rules_from_text(const std::string& text) { return game_of(sema::compile_text(text)); }

BothBackends::BothBackends(ir::Game game, const Options& options)
    : rules(std::move(game)),
      interpreter(rules),
      code(rules, interpreter.table(), options),
      interpreted(interpreter.table()),
      compiled(code.table()) {}

std::string BothBackends::difference(int games, int plies) const {
    const runtime::Record start(interpreted, runtime::start_position(interpreted));
    const auto inspect = [&](const runtime::Record& record) {
        const auto difference = runtime::find_difference(compiled, record);
        return difference ? difference : testing::find_false_fact(record);
    };
    for (int seed = 1; seed <= games; ++seed) {
        if (const auto finding = runtime::inspect_random_game(start, seed, plies, inspect)) {
            return finding->what + "\n" + finding->where();
        }
    }
    return {};
}

std::uint64_t BothBackends::perft(int depth) const {
    return runtime::perft(compiled, runtime::start_position(compiled), depth).nodes;
}

}  // namespace ferz::jit
