// The one part of a game's own library that libferz lacks: it opens the game that is built in.

#include "compiler/interp/interpreter.h"
#include "compiler/ir/archive.h"
#include "tools/capi/core/handles.h"
#include "tools/standalone/contents.h"

namespace ferz::standalone {
namespace {

bool runs_here([[maybe_unused]] std::string_view level) {
#ifdef __x86_64__
    __builtin_cpu_init();
    const bool has_v4 = __builtin_cpu_supports("x86-64-v4");
    const bool has_bit_counts = __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq");
    return level == "x86-64" || (level == "x86-64-v2" && __builtin_cpu_supports("x86-64-v2")) ||
           (level == "x86-64-v3" && __builtin_cpu_supports("x86-64-v3")) || (level == "x86-64-v4" && has_v4) ||
           (level == "x86-64-v4+" && has_v4 && has_bit_counts);
#else
    return false;
#endif
}

/// Null in a library that only interprets.
const NativeVersion* fastest_version() {
    const NativeVersion* version = ferz_native_versions;
    for (; version->level != nullptr; ++version) {
        if (runs_here(version->level)) {
            return version;
        }
    }
    if (version != ferz_native_versions) {
        throw std::runtime_error(std::string("this library needs a processor of level ") + version[-1].level);
    }
    return nullptr;
}

ferz_game with_native_code(ferz_game table, const NativeVersion* version) {
    if (version != nullptr) {
        const auto* next = version->entries;
        for_each_entry(table,
                       [&]<typename Entry>(const char*, Entry& entry) { entry = reinterpret_cast<Entry>(*next++); });
        table.lanes = version->lanes;
    }
    return table;
}

class BuiltInGame : public protocols::Variant {
public:
    explicit BuiltInGame(const NativeVersion* version)
        : game_(with_native_code(interpreter_.table(), version)),
          effort_(version != nullptr ? search::Effort::Thorough : search::Effort::Glance) {}

    const runtime::Game& game() override { return game_; }
    const runtime::Game& counting_game() override { return game_; }
    const search::Knowledge& knowledge() override {
        return knowledge_ ? *knowledge_ : knowledge_.emplace(game_, effort_);
    }
    const search::Weights& weights() override {
        return weights_ ? *weights_ : weights_.emplace(search::derive_weights(knowledge()));
    }

private:
    ir::Game rules_ = ir::unpack({ferz_packed_rules, ferz_packed_size});
    interp::Interpreter interpreter_{rules_};
    runtime::Game game_;
    search::Effort effort_;
    std::optional<search::Knowledge> knowledge_;
    std::optional<search::Weights> weights_;
};

}  // namespace
}  // namespace ferz::standalone

extern "C" ferz_variant* ferz_variant_new() {
    using namespace ferz;
    return capi::guard([] {
        const standalone::NativeVersion* version = standalone::fastest_version();
        return new ferz_variant{std::make_shared<capi::SharedVariant>(
            std::make_unique<standalone::BuiltInGame>(version), version != nullptr ? version->level : "interp")};
    });
}
