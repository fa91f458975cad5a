#include "tools/describe/hexagons.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tools/describe/prose.h"

namespace ferz::describe {
namespace {

/// The cells that a path of steps and fixed zones reaches. `work_left` is negative once it has met anything else.
ir::Squares reach(const ir::Game& rules, ir::ExprId path, const ir::Squares& from, int& work_left) {
    const ir::Expr& expr = rules[path];
    ir::Squares reached;
    if (--work_left < 0) {
        return reached;
    }
    if (expr.op == ir::Op::Step) {
        for (const ir::Square square : from) {
            if (const auto next = rules.board.step(square, expr.offset)) {
                reached.insert(*next);
            }
        }
    } else if (expr.op == ir::Op::Test && rules[expr.operands[0]].op == ir::Op::Constant) {
        reached = from & rules.exprs.squares(expr.operands[0]);
    } else if (expr.op == ir::Op::Sequence) {
        reached = reach(rules, expr.operands[1], reach(rules, expr.operands[0], from, work_left), work_left);
    } else if (expr.op == ir::Op::Or) {
        reached = reach(rules, expr.operands[0], from, work_left) | reach(rules, expr.operands[1], from, work_left);
    } else {
        work_left = -1;
    }
    return reached;
}

}  // namespace

bool is_hexagonal(const ir::Board& board) {
    bool is = board.layers == 1 && !board.cells.empty();
    for (const ir::Square square : is ? board.squares : ir::Squares()) {
        const ir::Board::Cell& cell = board.cells[ir::slot(square)];
        const ir::Board::Cell& first = board.cells[ir::slot(board.squares.first())];
        // Each file stands half a cell above or below the next.
        is = is && cell.shape == ir::Board::Cell::Shape::Hexagon &&
             (cell.x - first.x + (2 * (cell.y - first.y))) % 4 == 0 && (cell.x - first.x) % 2 == 0;
    }
    return is;
}

std::optional<std::set<ir::Offset>> hex_steps(const ir::Game& rules, ir::ExprId path) {
    const ir::Board& board = rules.board;
    const auto between = [&](ir::Square from, ir::Square to) {
        const ir::Board::Cell& start = board.cells[ir::slot(from)];
        const ir::Board::Cell& end = board.cells[ir::slot(to)];
        return ir::Offset{(end.x - start.x) / 2, end.y - start.y};
    };
    std::set<ir::Offset> taken;
    std::set<ir::Offset> missed;
    for (const ir::Square from : board.squares) {
        // Shared paths can double at each level.
        int work_left = 2'000;
        ir::Squares origin;
        origin.insert(from);
        const ir::Squares reached = reach(rules, path, origin, work_left);
        if (work_left < 0 || reached.contains(from)) {
            return std::nullopt;
        }
        for (const ir::Square to : board.squares) {
            (reached.contains(to) ? taken : missed).insert(between(from, to));
        }
    }
    const bool is_uniform = std::ranges::none_of(taken, [&](ir::Offset step) { return missed.contains(step); });
    return is_uniform && !taken.empty() ? std::optional(taken) : std::nullopt;
}

std::pair<int, int> hex_shape(ir::Offset step) {
    std::array lengths{std::abs(step.file), std::abs(step.rank - step.file) / 2, std::abs(step.rank + step.file) / 2};
    std::ranges::sort(lengths);
    return {lengths[1], lengths[0]};
}

std::string hex_steps_in_words(const std::set<ir::Offset>& steps) {
    const auto [longer, shorter] = hex_shape(*steps.begin());
    const bool is_straight = shorter == 0 || shorter == longer;
    const std::string cells = counted(longer, "cell");
    const std::string leap = shorter == 0        ? cells + " through a side"
                             : shorter == longer ? cells + " through a corner"
                                                 : fmt::format("{} through a side and {} through the next side round",
                                                               cells, counted(shorter, "cell"));
    if (steps.size() == (is_straight ? 6 : 12)) {
        return leap;
    }
    if (shorter == 0 && steps == std::set<ir::Offset>{{0, 2 * longer}}) {
        return cells + " straight forward";
    }
    if (shorter == 0 && steps == std::set<ir::Offset>{{-longer, longer}, {longer, longer}}) {
        return cells + " forward to the left or right";
    }
    return fmt::format("{}, in {} of the directions", leap, steps.size());
}

}  // namespace ferz::describe
