#include "tools/describe/ways.h"

#include <algorithm>
#include <map>

#include "tools/describe/hexagons.h"

namespace ferz::describe {
namespace {

using ir::ExprId;
using ir::Op;

class WayReader {
public:
    WayReader(const ir::Game& rules, runtime::PlayerId owner)
        : rules_(rules),
          owner_(owner),
          is_hexagonal_(is_hexagonal(rules.board) && rules[owner].quarter_turns % 2 == 0) {}

    std::vector<Way> follow(std::vector<Way> ways, ExprId path) const {
        const ir::Expr& expr = rules_[path];
        if (ways.size() > most_ways || --work_left_ < 0) {
            return {Way{.winds = true}};
        }
        if (const auto& steps = hex_steps_of(path)) {
            std::vector<Way> all;
            for (const ir::Offset step : *steps) {
                for (const Way& way : ways) {
                    all.emplace_back(way).legs.push_back({.step = from_owners_side(step)});
                }
            }
            return all;
        }
        if (expr.op == Op::Sequence) {
            return follow(follow(std::move(ways), expr.operands[0]), expr.operands[1]);
        }
        if (expr.op == Op::Or) {
            std::vector<Way> all = follow(ways, expr.operands[0]);
            std::ranges::move(follow(std::move(ways), expr.operands[1]), std::back_inserter(all));
            return all;
        }
        for (Way& way : ways) {
            if (expr.op == Op::Step) {
                // The grid's own steps tell nothing of cells that are drawn elsewhere.
                way.winds = way.winds || !rules_.board.cells.empty();
                way.legs.push_back({.step = from_owners_side(expr.offset)});
            } else if (expr.op == Op::Test) {
                narrow(way.legs.empty() ? way.start : way.legs.back().gate, expr.operands[0]);
            } else if (goes_on(way, expr.operands[0])) {
                way.legs.back().rides = true;
            } else {
                way.winds = true;
            }
        }
        return ways;
    }

private:
    const std::optional<std::set<ir::Offset>>& hex_steps_of(ExprId path) const {
        const auto [known, is_new] = hex_steps_.try_emplace(path);
        if (is_new && is_hexagonal_) {
            known->second = hex_steps(rules_, path);
        }
        return known->second;
    }

    /// Whether `body` is the way's last step again, from an empty square.
    bool goes_on(const Way& way, ExprId body) const {
        const std::vector<Way> round = follow({Way{}}, body);
        return !way.legs.empty() && way.legs.back().gate.is_only(Gate::Anything) && round.size() == 1 &&
               !round[0].winds && round[0].start.contents == Gate::Empty && round[0].legs.size() == 1 &&
               round[0].legs[0].step == way.legs.back().step;
    }

    ir::Offset from_owners_side(ir::Offset step) const {
        for (int turn = 0; turn < rules_[owner_].quarter_turns; ++turn) {
            step = {-step.rank, step.file, step.layer};
        }
        return step;
    }

    /// What may stand on a square of the set, if only its owner matters.
    std::optional<unsigned> contents_of(ExprId set) const {
        const ir::Expr& expr = rules_[set];
        if (expr.op == Op::Occupied) {
            return Gate::Own | Gate::Enemy;
        }
        if (expr.op == Op::Read) {
            const auto id = static_cast<ir::VariableId>(expr.value);
            if (const auto player = std::ranges::find(rules_.players, id, &ir::Player::army);
                player != rules_.players.end()) {
                return player->team == rules_[owner_].team ? Gate::Own : Gate::Enemy;
            }
            const auto kind = std::ranges::find(rules_.kinds, id, &ir::Kind::squares);
            return kind != rules_.kinds.end() && kind->is_neutral ? std::optional(0U) : std::nullopt;
        }
        const bool is_pair = expr.op == Op::And || expr.op == Op::Or;
        const auto first = is_pair || expr.op == Op::Not ? contents_of(expr.operands[0]) : std::nullopt;
        if (!first || !is_pair) {
            return first ? std::optional(Gate::Anything & ~*first) : std::nullopt;
        }
        const auto second = contents_of(expr.operands[1]);
        return second ? std::optional(expr.op == Op::And ? *first & *second : *first | *second) : std::nullopt;
    }

    void narrow(Gate& gate, ExprId set) const {
        const ir::Expr& expr = rules_[set];
        if (const std::optional<unsigned> contents = contents_of(set)) {
            gate.contents &= *contents;
        } else if (expr.op == Op::And) {
            narrow(gate, expr.operands[0]);
            narrow(gate, expr.operands[1]);
        } else if (expr.op == Op::Constant && expr.type == ir::Type::Set) {
            const ir::Squares zone = gate.zone.value_or(rules_.board.squares) & rules_.exprs.squares(set);
            gate.zone = zone == rules_.board.squares ? std::nullopt : std::optional(zone);
        } else if (expr.op == Op::Read && rules_.variables[expr.value].role == ir::Variable::Role::Mark) {
            gate.marks.push_back(rules_.variables[expr.value].name);
        } else {
            gate.asks_more = true;
        }
    }

    static constexpr std::size_t most_ways = 400;

    const ir::Game& rules_;
    runtime::PlayerId owner_;
    bool is_hexagonal_;
    mutable std::map<ExprId, std::optional<std::set<ir::Offset>>> hex_steps_;
    /// Shared paths can double at each level.
    mutable int work_left_ = 20'000;
};

}  // namespace

std::vector<Way> ways_of(const ir::Game& rules, runtime::Piece piece) {
    for (const ir::ActionId id : rules[rules[piece.owner].moves].actions) {
        if (rules[id].name != "piece-move" || rules[id].piece != piece.kind) {
            continue;
        }
        for (const ir::Statement& statement : rules[id].statements) {
            if (statement.kind == ir::Statement::Kind::Choose && rules[statement.value].op == Op::Walk) {
                return WayReader(rules, piece.owner).follow({Way{}}, rules[statement.value].operands[1]);
            }
        }
    }
    return {};
}

}  // namespace ferz::describe
