#include "compiler/driver/solving.h"

#include <mutex>

#include "compiler/ir/printer.h"
#include "compiler/proofs/proofs.h"
#include "runtime/jobs/digest.h"
#include "runtime/solve/table_service.h"
#include "runtime/text/text.h"

namespace ferz::driver {
namespace {

solve::TableRules rules_for_tables(const Rules& rules, const std::shared_ptr<const runtime::Game>& game,
                                   const Options& options) {
    struct Lazy {
        std::once_flag once;
        std::optional<runtime::Variant> variant;
    };
    Options for_play = options;
    for_play.purpose = Purpose::Play;
    return {.game = *game,
            .facts = proofs::prove_facts(*rules),
            .digest = compiled_digest(*rules, *game),
            .prove =
                [rules, game](std::span<const runtime::Piece> pieces, const runtime::Position& state) {
                    return proofs::prove_material(*rules, *game, pieces, state);
                },
            .invariants = [rules, for_play, lazy = std::make_shared<Lazy>()]() -> const runtime::Game& {
                std::call_once(lazy->once, [&] {
                    lazy->variant =
                        load(std::make_shared<const ir::Game>(proofs::invariants_as_threat(*rules)), for_play);
                });
                return lazy->variant->game();
            }};
}

}  // namespace

std::string compiled_digest(const ir::Game& rules, const runtime::Game& game) {
    std::string text;
    const std::string printed = ir::print(rules);
    for (const std::string_view line : runtime::split(printed, '\n')) {
        // An action's line ends with its place in a file.
        text.append(line.starts_with("action ") ? line.substr(0, line.find("  # ")) : line).append("\n");
    }
    const runtime::Position blank = game.blank();
    for (const std::span<const ferz_word> words :
         {blank.words(), std::span<const ferz_word>(rules.board.squares.words)}) {
        for (const ferz_word word : words) {
            text += std::to_string(word) + " ";
        }
    }
    for (const ir::Kind& kind : rules.kinds) {
        text += kind.letter + " ";
    }
    return runtime::digest(text);
}

solve::Facts problem_facts(const ir::Game& rules) {
    solve::require_solvable(rules);
    solve::Facts facts = proofs::prove_facts(rules);
    for (std::size_t player = 0; player < facts.threats.size(); ++player) {
        facts.threats[player] = proofs::prove_threat(rules, static_cast<ir::PlayerId>(player));
    }
    return facts;
}

solve::TableRules table_rules(const Rules& rules, const runtime::Variant& variant, const Options& options) {
    solve::require_solvable(*rules);
    return rules_for_tables(rules, {std::make_shared<runtime::Variant>(variant), &variant.game()}, options);
}

std::shared_ptr<solve::Endgames> endgames(const Rules& rules, std::shared_ptr<const runtime::Game> game,
                                          const Options& options) {
    if (!solve::is_solvable(*rules)) {
        return nullptr;
    }
    auto make_rules = [rules, game, options] { return rules_for_tables(rules, game, options); };
    // The interpreter would take minutes over the least of them.
    return solve::serve_tables(std::move(game), std::move(make_rules), {.builds = options.backend == Backend::Jit});
}

}  // namespace ferz::driver
