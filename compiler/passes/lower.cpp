#include "compiler/passes/lower.h"

#include <algorithm>
#include <stdexcept>

#include "compiler/ir/facts.h"
#include "compiler/passes/execute.h"
#include "compiler/passes/find_excess.h"
#include "compiler/passes/passes.h"
#include "runtime/game/game_interface.h"

namespace ferz::passes {
namespace {

/// The one of `values` that belongs to the player whose turn `turn` is.
TermId by_turn(Terms& terms, TermId turn, const std::vector<TermId>& values) {
    TermId value = values.back();
    for (std::size_t player = values.size() - 1; player-- > 0;) {
        value = terms.select(terms.equal(turn, terms.number(static_cast<std::int64_t>(player))), values[player], value);
    }
    return value;
}

class Lowering {
public:
    Lowering(Program& program, const PassOptions& options)
        : program_(program),
          terms_(program.terms),
          game_(terms_.game()),
          context_(
              program, options, [this](ir::MoveSetId moves, Consumer consumer) { return loops(moves, consumer); },
              [this](ir::MoveSetId more, ir::MoveSetId fewer) { return excess_loops(more, fewer); }),
          safety_(context_),
          influence_(context_) {}

    void run(Entries entries) {
        if (context_.options.enabled("lone-pieces")) {
            context_.lone = find_lone_pieces(context_);
        }
        program_.list = listing(false);
        for (const ir::Player& player : game_.players) {
            program_.make.push_back(make_moves(context_, possible_actions(player)));
        }
        if (entries.count || entries.perft) {
            lower_counts(entries);
        }
        if (entries.play) {
            lower_play();
        }
        for (std::size_t player = 0; player < game_.players.size() && entries.playouts; ++player) {
            program_.playouts.push_back(
                {terms_.less(terms_.number(-1), claim(player)),
                 batch_moves(context_, possible_actions(game_.players[player]), all_variables(game_))});
        }
    }

    bool has_used_influence() const { return context_.has_used_influence; }

private:
    const MovePlan& plan(ir::ActionId action) {
        if (!plans_.contains(action)) {
            MovePlan made = plan_moves(context_, safety_, influence_, action);
            plans_[action] = std::move(made);
        }
        return plans_.at(action);
    }

    std::vector<ir::ActionId> possible_actions(const ir::Player& player) {
        std::vector<ir::ActionId> actions = game_[player.moves].actions;
        std::erase_if(actions, [&](ir::ActionId action) { return is_impossible(terms_, plan(action)); });
        std::ranges::sort(actions);
        return actions;
    }

    Block loops(ir::MoveSetId moves, Consumer consumer, bool in_stages = false,
                std::vector<Remark>* remarks = nullptr) {
        std::vector<MovePlan> plans;
        for (const ir::ActionId action : game_[moves].actions) {
            if (!is_impossible(terms_, plan(action))) {
                plans.push_back(in_stages ? select_stages(context_, plan(action)) : plan(action));
            }
        }
        const std::vector<TermId> shared = share_folds(context_, plans);
        Block group = build_loops(context_, plans, consumer, remarks);
        for (const TermId term : shared) {
            group.body.insert(group.body.begin(), {.kind = Block::Kind::Compute, .term = term});
        }
        return group;
    }

    std::optional<Block> excess_loops(ir::MoveSetId more, ir::MoveSetId fewer) {
        if (!context_.options.enabled("influence")) {
            return std::nullopt;
        }
        context_.has_used_influence = true;
        const Excess excess = find_excess(context_, game_[more].actions, game_[fewer].actions);
        if (!excess.is_exact) {
            return std::nullopt;
        }
        std::vector<MovePlan> plans;
        for (const Excess::Part& part : excess.parts) {
            if (!is_impossible(terms_, plan(part.action))) {
                plans.push_back(plan_excess(context_, part, plan(part.action)));
            }
        }
        std::erase_if(plans, [&](const MovePlan& each) { return is_impossible(terms_, each); });
        return build_loops(context_, plans, Consumer::Any, nullptr);
    }

    /// An ending that needs the player to have no move cannot take any away, so generation ignores it.
    TermId is_unfinished(std::size_t player) {
        Translator translator(context_, context_.present);
        translator.assume(game_.players[player].moves, true);
        TermId finished = terms_.no();
        for (const ir::Ending& ending : game_.endings[player]) {
            finished = terms_.either(finished, translator.term(ending.condition));
        }
        return terms_.negate(finished);
    }

    TermId turn() const { return context_.present[slot(game_.turn)]; }

    TermId for_mover(const std::function<TermId(std::size_t)>& value) {
        std::vector<TermId> values;
        values.reserve(game_.players.size());
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            values.push_back(value(player));
        }
        return by_turn(terms_, turn(), values);
    }

    std::vector<Block> listing(bool in_stages) {
        std::vector<Block> blocks;
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            Block moves = loops(game_.players[player].moves, Consumer::List, in_stages);
            blocks.push_back(guarded(terms_, is_unfinished(player), std::move(moves)));
        }
        return blocks;
    }

    /// The turn after a move: a constant if every move agrees on it.
    TermId next_turn(const std::vector<ir::ActionId>& actions) {
        const Batch batch = batch_moves(context_, actions, {game_.turn});
        const TermId next = batch.values.at(game_.turn);
        return terms_.is(next, TermOp::Constant) && batch.patches.empty() ? next : turn();
    }

    void lower_counts(Entries entries) {
        std::vector<TermId> counts;
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            Block moves = loops(game_.players[player].moves, Consumer::Count, false, &program_.remarks);
            const FunctionId function = context_.define(
                {.name = "count", .type = Type::Int, .body = guarded(terms_, is_unfinished(player), std::move(moves))});
            counts.push_back(context_.call(function, context_.present));
        }
        if (entries.count) {
            program_.count = by_turn(terms_, turn(), counts);
        }
        if (entries.perft) {
            for (const ir::Player& player : game_.players) {
                const std::vector<ir::ActionId> actions = possible_actions(player);
                program_.sum_after.push_back(batch_moves(context_, actions, all_variables(game_)));
                program_.replies.push_back(by_turn(terms_, next_turn(actions), counts));
                program_.count_after.push_back(
                    batch_moves(context_, actions, variables_read(terms_, program_.replies.back())));
            }
        }
    }

    TermId claim(std::size_t player) {
        return first_holding(Translator(context_, context_.present), game_.claims[player]);
    }

    void lower_play() {
        const auto flag = [&](TermId condition, unsigned bit) {
            return terms_.select(condition, terms_.number(bit), terms_.number(0));
        };
        program_.list_groups = listing(true);
        program_.ending = for_mover([&](std::size_t player) { return first_holding(game_.endings[player], player); });
        program_.claim = for_mover([&](std::size_t player) { return claim(player); });
        program_.threatened = for_mover([&](std::size_t player) { return threatened(player); });
        std::vector<TermId> urgent;
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            urgent.push_back(terms_.arithmetic(TermOp::Add, flag(threatened(player), FERZ_THREATENED),
                                               flag(terms_.negate(is_unfinished(player)), FERZ_OVER)));
        }
        program_.status = for_mover([&](std::size_t player) {
            return terms_.arithmetic(TermOp::Add, urgent[player],
                                     flag(terms_.less(terms_.number(-1), claim(player)), FERZ_HAS_CLAIM));
        });
        for (const ir::Player& player : game_.players) {
            const std::vector<ir::ActionId> actions = possible_actions(player);
            program_.later_status.push_back(by_turn(terms_, next_turn(actions), urgent));
            program_.status_after.push_back(
                batch_moves(context_, actions, variables_read(terms_, program_.later_status.back())));
        }
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            program_.attack_maps.push_back(map_attacks(context_, static_cast<ir::PlayerId>(player)));
            program_.attackers.push_back(find_attackers(context_, static_cast<ir::PlayerId>(player)));
        }
    }

    /// Nothing else is worked out beside it, so each attack is traced back from its victim.
    TermId threatened(std::size_t player) {
        Translator translator(context_, context_.present);
        ir::visit(game_, game_.threat[player], [&](ir::ExprId part) {
            const std::optional<Threat> threat = recognise_threat(context_, part);
            if (threat) {
                translator.define(part, is_threatened(context_, *threat));
            }
            return !threat && game_[part].type == Type::Bool;
        });
        return translator.term(game_.threat[player]);
    }

    TermId first_holding(Translator translator, const std::vector<ir::Ending>& endings) {
        TermId index = terms_.number(-1);
        for (std::size_t i = endings.size(); i-- > 0;) {
            index = terms_.select(translator.term(endings[i].condition), terms_.number(static_cast<std::int64_t>(i)),
                                  index);
        }
        return index;
    }

    /// Asks once whether there is a move, however many endings depend on it.
    TermId first_holding(const std::vector<ir::Ending>& endings, std::size_t player) {
        const ir::MoveSetId moves = game_.players[player].moves;
        const auto given = [&](bool can_move) {
            Translator translator(context_, context_.present);
            translator.assume(moves, can_move);
            return first_holding(std::move(translator), endings);
        };
        const TermId with_move = given(true);
        const TermId without_move = given(false);
        return terms_.select(context_.query(moves, Consumer::Any, context_.present), with_move, without_move);
    }

    Program& program_;
    Terms& terms_;
    const ir::Game& game_;
    Context context_;
    SafetyPass safety_;
    InfluencePass influence_;
    std::map<ir::ActionId, MovePlan> plans_;
};

}  // namespace

std::unique_ptr<Program> lower(const ir::Game& game, Entries entries, const PassOptions& options) {
    auto program = std::make_unique<Program>(game);
    Lowering lowering(*program, options);
    try {
        lowering.run(entries);
        program->terms.finish();
        program->operations = check_code_size(*program);
    } catch (const std::runtime_error&) {
        if (!lowering.has_used_influence()) {
            throw;
        }
        // That pass buys speed with code, so without it the rules may still fit.
        PassOptions plainer = options;
        plainer.disabled.insert("influence");
        return lower(game, entries, plainer);
    }
    return program;
}

}  // namespace ferz::passes
