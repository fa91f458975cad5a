#include "compiler/driver/driver.h"

#include <chrono>

#include <iomanip>
#include <sstream>

#include "compiler/driver/diagnostics.h"
#include "compiler/driver/solving.h"
#include "compiler/interp/interpreter.h"
#include "compiler/interp/interruption.h"
#include "compiler/ir/archive.h"
#include "compiler/jit/object_cache.h"
#include "runtime/files/files.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"
#include "stdlib/embedded.h"

namespace ferz::driver {
namespace {

/// A game's proofs of dead positions take seconds in all, and never change.
interp::VerdictStore cached_verdicts(const Rules& rules, const Options& options) {
    const std::optional<std::filesystem::path> folder = jit_options(options).cache;
    if (!folder) {
        return {};
    }
    return [=](const std::string& material, const std::function<bool()>& prove) {
        const jit::CacheEntry entry(*folder, {"dead", jit::loaded_builds(), ir::pack(*rules), material});
        if (const auto kept = entry.load()) {
            return kept->at(0) == "dead";
        }
        const bool is_dead = prove();
        entry.store({is_dead ? "dead" : "unproved"});
        return is_dead;
    };
}

/// Rules, and the back ends that run them.
struct Running {
    Running(Rules given, const Options& options)
        : rules(std::move(given)),
          interpreter(*rules, cached_verdicts(rules, options)),
          compiled(options.backend == Backend::Jit
                       ? std::make_unique<jit::CompiledGame>(*rules, interpreter.table(), jit_options(options))
                       : nullptr) {}

    Rules rules;
    interp::Interpreter interpreter;
    std::unique_ptr<jit::CompiledGame> compiled;
    runtime::Game game{compiled ? compiled->table() : interpreter.table()};
};

search::Weights load_weights(const runtime::Variant& variant, const ir::Game& rules, const std::string& file) {
    if (const stdlib::File* tuned = file.empty() ? shipped_weights(rules) : nullptr) {
        return variant.weights_from(tuned->text, std::string(tuned->path));
    }
    return file.empty() || file == derived_weights ? search::derive_weights(variant.knowledge())
                                                   : variant.weights_from(runtime::read_text(file), file);
}

/// A game's sources come before those that it imports.
std::string_view inherited_weights(const ir::Game& rules) {
    for (const std::string& source : rules.sources) {
        const auto game = std::ranges::find(stdlib::games(), source, &stdlib::File::text);
        if (const stdlib::File* weights = game != stdlib::games().end() ? stdlib::find_weights(game->name) : nullptr) {
            return weights->text;
        }
    }
    return {};
}

}  // namespace

/// Weights that were tuned for one game may mislead in an altered one, so its sources and options must be as shipped.
const stdlib::File* shipped_weights(const ir::Game& rules) {
    const auto is_shipped = [](const std::string& source) {
        return std::ranges::count(stdlib::games(), source, &stdlib::File::text) > 0 ||
               std::ranges::count(stdlib::modules(), source, &stdlib::File::text) > 0;
    };
    const auto is_usual = [](const ir::Option& option) { return option.value == option.default_value; };
    const bool unaltered =
        std::ranges::all_of(rules.sources, is_shipped) && std::ranges::all_of(rules.options, is_usual);
    return unaltered ? stdlib::find_weights(rules.name) : nullptr;
}

Settings parse_settings(const std::vector<std::string>& texts, const std::string& lead) {
    Settings settings;
    for (const std::string_view text : texts) {
        const auto setting = runtime::split_setting(text);
        if (!setting) {
            throw runtime::InputError(lead + " NAME=VALUE, not " + runtime::quote(text));
        }
        settings.emplace_back(runtime::trim(setting->first), runtime::trim(setting->second));
    }
    return settings;
}

Settings parse_settings(std::string_view list) {
    constexpr std::string_view separators = " ,;\t\r\n";
    Settings settings;
    for (std::string_view gap; !list.empty();) {
        const std::string_view word = list.substr(0, list.find_first_of(separators));
        const std::size_t quote = word.find("=\"");
        std::size_t size = word.size();
        if (quote != std::string_view::npos) {
            std::istringstream rest{std::string(list.substr(quote + 1))};
            rest >> std::quoted(settings.emplace_back(word.substr(0, quote), "").second);
            size = rest ? quote + 1 + static_cast<std::size_t>(rest.tellg()) : list.size();
        } else if (!settings.empty() && word.find('=') == std::string_view::npos) {
            // A word that sets nothing belongs to the value before it.
            settings.back().second.append(gap).append(word);
        } else if (!word.empty()) {
            settings.push_back(parse_settings(std::vector{std::string(word)}).front());
        }
        gap = list.substr(size, list.find_first_not_of(separators, size) - size);
        list.remove_prefix(size + gap.size());
    }
    return settings;
}

Rules rules_of(sema::Compilation&& compilation) {
    if (!compilation.game) {
        throw RulesError(std::move(compilation.diagnostics));
    }
    return std::make_shared<const ir::Game>(std::move(*compilation.game));
}

Rules load_rules(const std::string& game, const Settings& settings) {
    const std::optional<std::filesystem::path> folder = jit::default_cache();
    if (!folder || stdlib::find_game(game) == nullptr) {
        return rules_of(sema::compile(game, settings));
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
    Rules rules = rules_of(sema::compile(game, settings));
    entry.store({ir::pack(*rules)});
    return rules;
}

runtime::Variant load(const Rules& rules, const Options& options) {
    const auto started = std::chrono::steady_clock::now();
    const auto running = std::make_shared<const Running>(rules, options);
    runtime::Variant::Parts parts{
        .game = {running, &running->game},
        .backend = running->compiled ? "jit" : "interp",
        .sources = rules->sources,
        .compile_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count(),
        .from_cache = running->compiled && running->compiled->from_cache(),
        .load_weights = [rules, file = options.weights_file](
                            const runtime::Variant& variant) { return load_weights(variant, *rules, file); },
        .inherited_weights = inherited_weights(*rules)};
    parts.endgames = endgames(rules, parts.game, options);
    if (running->compiled && options.purpose == Purpose::Play) {
        Options for_perft = options;
        for_perft.purpose = Purpose::Perft;
        for_perft.effort = jit::Effort::Full;
        parts.compile_for_perft = [rules, for_perft] {
            const auto counting = std::make_shared<const Running>(rules, for_perft);
            return std::shared_ptr<const runtime::Game>(counting, &counting->game);
        };
    }
    return runtime::Variant(std::move(parts));
}

jit::Options jit_options(const Options& options) {
    return {.purpose = options.purpose,
            .effort = options.effort,
            .playouts = options.playouts,
            .lanes = options.lanes,
            .cpu = options.cpu,
            .passes = {.disabled = {options.disabled_passes.begin(), options.disabled_passes.end()}},
            .cache = options.use_cache ? jit::default_cache() : std::nullopt,
            .cancel = interp::interruption};
}

}  // namespace ferz::driver
