#include "compiler/interp/effort.h"
#include "compiler/passes/lower.h"
#include "runtime/compare/comparison.h"
#include "runtime/compare/random_play.h"
#include "tests/fuzz/fuzzed.h"

using namespace ferz;

namespace {

void lower(const ir::Game& rules) {
    try {
        passes::lower(rules, {.perft = true, .play = true}, {});
    } catch (const std::runtime_error& refusal) {
        fuzz::expect(std::string(refusal.what()).find("the limit") != std::string::npos, refusal.what());
    }
}

void play(const runtime::Game& game) {
    const interp::LimitedTries limit(20'000);
    try {
        const runtime::Record start(game, runtime::start_position(game));
        runtime::inspect_random_game(start, 1, 4, [](const runtime::Record& record) {
            // Rules may well make a notation ambiguous.
            runtime::find_notation_fault(record);
            return std::nullopt;
        });
    } catch (const interp::OutOfTries&) {
        return;
    }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz::survive(data, size, [](const std::string& text) {
        // The input can import no file from the disk.
        sema::Compilation compilation = sema::compile_files("fuzzed.ferz", {{"fuzzed.ferz", text}});
        fuzz::expect(compilation.game || !compilation.diagnostics.empty(), "a file is refused with no message");
        if (compilation.game) {
            const fuzz::Interpreted loaded(std::move(*compilation.game));
            lower(loaded.rules);
            play(loaded.game);
        }
    });
}
