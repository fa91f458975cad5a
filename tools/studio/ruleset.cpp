#include "tools/studio/ruleset.h"

#include <fmt/core.h>

#include <utility>

#include "compiler/interp/interruption.h"
#include "compiler/sema/compile.h"
#include "runtime/jobs/digest.h"
#include "runtime/notation/fen.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"
#include "stdlib/embedded.h"
#include "tools/studio/editing.h"

namespace ferz::studio {
namespace {

using runtime::InputError;

constexpr std::uint64_t most_moves = 20'000;

analysis::Report compile_shipped(const std::string& name, const driver::Settings& settings) {
    if (stdlib::find_game(name) == nullptr) {
        throw InputError("there is no shipped game " + runtime::quote(name));
    }
    sema::Compilation compilation = sema::compile_files(name, {}, settings);
    analysis::Report report{.diagnostics = std::move(compilation.diagnostics)};
    if (compilation.game) {
        report.compiled = std::make_shared<const analysis::Compiled>(
            analysis::Compiled{.rules = std::make_shared<const ir::Game>(std::move(*compilation.game)),
                               .look = std::move(compilation.look)});
    }
    return report;
}

}  // namespace

void check_move_count(const runtime::Game& game, const runtime::Position& position) {
    if (const std::uint64_t count = game.table().count(game.table().context, position.data()); count > most_moves) {
        throw InputError(
            fmt::format("the position has {} legal moves, but the studio's limit is {}", count, most_moves));
    }
}

Ruleset::Ruleset(driver::Rules rules, sema::Look look, bool is_shipped, std::string digest)
    : rules_(std::move(rules)),
      interpreted_(driver::interpret(rules_)),
      look_(std::move(look)),
      start_(runtime::start_position(game())),
      is_shipped_(is_shipped),
      digest_(std::move(digest)) {
    check_move_count(game(), start_);
}

driver::Options Ruleset::options(driver::Purpose purpose) const {
    // Each edit would leave an entry in the cache.
    return {.purpose = purpose,
            .effort = purpose == driver::Purpose::Play ? jit::Effort::QuickFirst : jit::Effort::Full,
            .use_cache = is_shipped_};
}

const runtime::Variant& Ruleset::engine() {
    // Waiting for the JIT is quicker than letting an engine learn the game on the interpreter.
    const std::scoped_lock lock(compiling_);
    if (!engine_) {
        try {
            const runtime::Variant native = driver::load(rules_, options(driver::Purpose::Play));
            native.weights();
            engine_ = native;
        } catch (const std::runtime_error& error) {
            interp::check_interruption();
            obstacle_ = error.what();
            engine_ = interpreted_;
        }
    }
    return *engine_;
}

const runtime::Variant& Ruleset::counter() {
    const std::scoped_lock lock(compiling_counter_);
    if (!counter_) {
        try {
            counter_ = driver::load(rules_, options(driver::Purpose::Perft));
        } catch (const std::runtime_error&) {
            interp::check_interruption();
            counter_ = interpreted_;
        }
    }
    return *counter_;
}

const describe::Sheet& Ruleset::sheet() {
    const std::scoped_lock lock(describing_);
    if (!sheet_) {
        sheet_ = describe::make_sheet(*rules_, game(), start_);
    }
    return *sheet_;
}

Reading read_rules(const Fields& fields) {
    const bool is_shipped = fields.has("game");
    analysis::Report report =
        is_shipped ? compile_shipped(fields.text("game"), driver::parse_settings(fields.texts("options")))
                   : analysis::check(document_of(fields));
    Reading reading{.diagnostics = std::move(report.diagnostics)};
    if (report.compiled) {
        try {
            reading.ruleset = std::make_shared<Ruleset>(report.compiled->rules, report.compiled->look, is_shipped,
                                                        runtime::digest(rules_key(fields)));
        } catch (const InputError& error) {
            reading.diagnostics.push_back({.message = error.what()});
        }
    }
    return reading;
}

std::string rules_key(const Fields& fields) {
    return report::json_text(
        {{"options", fields.texts("options")},
         {fields.has("game") ? "game" : "source", fields.text(fields.has("game") ? "game" : "source")}});
}

}  // namespace ferz::studio
