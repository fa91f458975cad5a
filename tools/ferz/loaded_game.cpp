#include "tools/ferz/loaded_game.h"

#include <chrono>

#include "compiler/interp/interpreter.h"
#include "compiler/ir/archive.h"
#include "compiler/jit/object_cache.h"
#include "compiler/sema/compile.h"
#include "stdlib/embedded.h"
#include "tools/ferz/diagnostics.h"
#include "tools/ferz/jit_options.h"

namespace ferz::cli {

const char* backend_name(Backend backend) { return backend == Backend::Jit ? "jit" : "interp"; }

std::vector<ShippedGame> shipped_games() {
    std::vector<ShippedGame> games;
    for (const stdlib::File& file : stdlib::games()) {
        games.push_back({std::string(file.name), std::string(file.path)});
    }
    std::sort(games.begin(), games.end(), [](const ShippedGame& a, const ShippedGame& b) { return a.name < b.name; });
    return games;
}

Rules compile_rules(const std::string& game, const Settings& settings) {
    sema::Compilation compilation = sema::compile(game, settings);
    if (!compilation.game) {
        throw RulesError(std::move(compilation.diagnostics));
    }
    return std::make_shared<const ir::Game>(std::move(*compilation.game));
}

Rules load_rules(const std::string& game, const Settings& settings) {
    const std::optional<std::filesystem::path> folder = jit::default_cache();
    if (!folder || stdlib::find_game(game) == nullptr) {
        return compile_rules(game, settings);
    }
    // All of a shipped game's sources are in the program, so the build ids stand for them.
    std::vector<std::string> key{"rules", jit::loaded_builds(), game};
    for (const auto& [name, value] : settings) {
        key.insert(key.end(), {name, value});
    }
    const jit::CacheEntry entry(*folder, key);
    if (const auto packed = entry.load()) {
        return std::make_shared<const ir::Game>(ir::unpack(packed->at(0)));
    }
    Rules rules = compile_rules(game, settings);
    entry.store({ir::pack(*rules)});
    return rules;
}

jit::Options jit_options(const BackendOptions& options) {
    jit::Options result;
    result.purpose = options.purpose == Purpose::Perft  ? jit::Purpose::Perft
                     : options.purpose == Purpose::Play ? jit::Purpose::Play
                                                        : jit::Purpose::All;
    result.lanes = options.lanes;
    result.cpu = options.cpu;
    result.passes.disabled.insert(options.disabled_passes.begin(), options.disabled_passes.end());
    result.cache = options.use_cache ? jit::default_cache() : std::nullopt;
    return result;
}

struct LoadedGame::Parts {
    Rules rules;
    std::unique_ptr<interp::Interpreter> interpreter;
    std::unique_ptr<jit::CompiledGame> compiled;
    std::unique_ptr<runtime::Game> game;
    double compile_seconds = 0;
};

LoadedGame::LoadedGame(Rules rules, const BackendOptions& options) : parts_(std::make_unique<Parts>()) {
    const auto started = std::chrono::steady_clock::now();
    Parts& parts = *parts_;
    parts.rules = std::move(rules);
    parts.interpreter = std::make_unique<interp::Interpreter>(*parts.rules);
    if (options.backend == Backend::Jit) {
        parts.compiled =
            std::make_unique<jit::CompiledGame>(*parts.rules, parts.interpreter->table(), jit_options(options));
    }
    parts.game = std::make_unique<runtime::Game>(parts.compiled ? parts.compiled->table() : parts.interpreter->table());
    parts.compile_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

LoadedGame::LoadedGame(LoadedGame&& other) noexcept = default;
LoadedGame& LoadedGame::operator=(LoadedGame&& other) noexcept = default;
LoadedGame::~LoadedGame() = default;

const runtime::Game& LoadedGame::game() const { return *parts_->game; }
const Rules& LoadedGame::rules() const { return parts_->rules; }
Backend LoadedGame::backend() const { return parts_->compiled ? Backend::Jit : Backend::Interpreter; }
double LoadedGame::compile_seconds() const { return parts_->compile_seconds; }
bool LoadedGame::from_cache() const { return parts_->compiled && parts_->compiled->from_cache(); }

}  // namespace ferz::cli
