#include <algorithm>

#include "compiler/ir/facts.h"
#include "compiler/ir/normal_form.h"
#include "compiler/proofs/proofs.h"

namespace ferz::proofs {
namespace {

/// The expressions that `id` is made of, itself included.
std::set<ir::ExprId> parts_of(const ir::Game& game, ir::ExprId id) {
    std::set<ir::ExprId> parts;
    ir::visit(game, id, [&](ir::ExprId part) { return parts.insert(part).second; });
    return parts;
}

bool passes_turn(const ir::Game& game, const ir::Action& action) {
    bool passes = false;
    for (const ir::Statement& effect : action.statements) {
        if (effect.kind == ir::Statement::Kind::Assign && effect.variable == game.turn) {
            const ir::Expr& condition = game[effect.condition];
            const ir::Expr& turn = game[effect.value];
            passes = turn.op == ir::Op::Constant && turn.value == 1 - static_cast<std::int64_t>(action.player) &&
                     (passes || (condition.op == ir::Op::Constant && condition.value != 0));
        } else if (effect.kind == ir::Statement::Kind::Restore) {
            passes = false;
        }
    }
    return passes;
}

void judge_claims(const ir::Game& game, const std::vector<ir::Ending>& claims, solve::Facts& facts) {
    const ir::Layout layout = ir::lay_out(game);
    ir::Forms forms;
    const ir::Assumptions none(game.variables.size());
    ir::Normaliser normaliser(game, layout, forms, none);
    for (const ir::Ending& claim : claims) {
        if (claim.is_draw()) {
            continue;
        }
        const bool decides = !normaliser.is_nothing(claim.condition);
        facts.claims_decide = facts.claims_decide || decides;
        for (const ir::ExprId id : parts_of(game, claim.condition)) {
            const ir::Expr& expr = game[id];
            if (expr.op == ir::Op::Repetitions || expr.op == ir::Op::Throughout || expr.op == ir::Op::Dead) {
                facts.repetition_decides = true;
            } else if (decides && expr.op == ir::Op::Read && layout.places[expr.value].word >= layout.identity_words) {
                facts.claims_read_clocks = true;
            }
        }
    }
}

std::vector<solve::Share> shares_of_wins(const ir::Game& game) {
    std::set<solve::Share> shares;
    for (const auto* all : {&game.endings, &game.claims}) {
        for (const std::vector<ir::Ending>& endings : *all) {
            for (const ir::Ending& ending : endings) {
                if (!ending.is_draw()) {
                    shares.insert({ending.share, ending.whole});
                }
            }
        }
    }
    return shares.empty() ? solve::Facts().shares : std::vector<solve::Share>(shares.rbegin(), shares.rend());
}

}  // namespace

solve::Facts prove_facts(const ir::Game& game) {
    solve::Facts facts{.alternates = true,
                       .claims_decide = false,
                       .claims_read_clocks = false,
                       .repetition_decides = false,
                       .shares = shares_of_wins(game)};
    for (std::size_t player = 0; player < game.players.size(); ++player) {
        for (const ir::ActionId action : game[game.players[player].moves].actions) {
            facts.alternates = facts.alternates && passes_turn(game, game[action]);
        }
        for (const ir::Ending& ending : game.endings[player]) {
            const std::vector<ir::ExprId> held = flattened(game, ending.condition, ir::Op::And);
            facts.needs_threat[player].push_back(
                std::ranges::all_of(flattened(game, game.threat[player], ir::Op::And),
                                    [&](ir::ExprId needed) { return std::ranges::count(held, needed) > 0; }));
        }
        judge_claims(game, game.claims[player], facts);
    }
    return facts;
}

std::vector<ir::KindId> threatened_kinds(const ir::Game& game, ir::PlayerId player) {
    std::set<ir::KindId> kinds;
    for (const ir::ExprId id : parts_of(game, game.threat[ir::slot(player)])) {
        for (std::size_t kind = 0; game[id].op == ir::Op::Read && kind < game.kinds.size(); ++kind) {
            if (game.kinds[kind].squares == static_cast<ir::VariableId>(game[id].value)) {
                kinds.insert(static_cast<ir::KindId>(kind));
            }
        }
    }
    return {kinds.begin(), kinds.end()};
}

ir::Game invariants_as_threat(const ir::Game& game) {
    ir::Game judge = game;
    const auto add = [&](ir::Op op, ir::ExprId a, ir::ExprId b = ir::ExprId::none) {
        return judge.exprs.add(ir::Expr{.op = op, .operands = {a, b, ir::ExprId::none}});
    };
    const ir::ExprId never = judge.exprs.add(ir::Expr{});
    const ir::ExprId always = judge.exprs.add(ir::Expr{.value = 1});
    // An ending that reads the whole identity keeps the layout.
    const ir::Layout layout = ir::lay_out(game);
    std::vector<ir::Ending> endings{{.condition = always}};
    for (std::size_t i = 0; i < game.variables.size(); ++i) {
        if (layout.places[i].word < layout.identity_words) {
            const bool is_set = game.variables[i].is_set();
            const ir::ExprId read = judge.exprs.add(ir::Expr{.op = ir::Op::Read,
                                                             .type = is_set ? ir::Type::Set : ir::Type::Int,
                                                             .value = static_cast<std::int64_t>(i)});
            endings.push_back({.condition = is_set ? add(ir::Op::Some, read) : add(ir::Op::Equal, read, read)});
        }
    }
    for (std::size_t player = 0; player < game.players.size(); ++player) {
        judge.threat[player] = never;
        for (const ir::Invariant& invariant : game.invariants[player]) {
            judge.threat[player] = add(ir::Op::Or, judge.threat[player], invariant.broken);
        }
        // Compiled code may take the invariants for granted.
        judge.invariants[player].clear();
        judge.claims[player].clear();
        judge.endings[player] = endings;
        judge.players[player].moves = static_cast<ir::MoveSetId>(judge.move_sets.size());
        judge.move_sets.push_back({static_cast<ir::PlayerId>(player)});
    }
    // The cache knows a game by its sources.
    judge.sources.emplace_back("# invariants as the threat");
    return judge;
}

}  // namespace ferz::proofs
