#include <fmt/core.h>

#include <array>

#include "compiler/sema/builtin_table.h"
#include "compiler/sema/builtins.h"
#include "compiler/sema/geometry.h"
#include "compiler/sema/limits.h"

namespace ferz::sema {
namespace {

using Type = Value::Type;

const ir::Board& board_of(const Invocation& call) { return board_at(call.expr.span, call.context); }

int quarter_turns(const Invocation& call) { return call.context.game()[call.context.mover].quarter_turns; }

/// From 0, for one of `size` ranks, files or layers that is written from 1, from -1 backward, or as a file's letter.
int line_index(const Invocation& call, const Value& value, int size) {
    const std::string& what = call.expr.text;
    if (value.is(Type::String) && what == "file") {
        const std::string& name = value.text;
        if (name.size() != 1 || name[0] < 'a' || name[0] >= 'a' + size) {
            call.context.fail(value.span, fmt::format("there is no file \"{}\": they run from \"a\" to \"{}\"", name,
                                                      static_cast<char>('a' + size - 1)));
        }
        return name[0] - 'a';
    }
    const std::int64_t number = fixed_number(value, call.context);
    if (number == 0 || std::abs(number) > size) {
        call.context.fail(value.span,
                          fmt::format("there is no {} {}: they run from 1 to {}, or back from -1", what, number, size));
    }
    return static_cast<int>(number > 0 ? number - 1 : size + number);
}

/// `rank`, `file` or `layer`, given the squares from one index to another.
Value lines(const Invocation& call, int size, const std::function<ir::Squares(int, int)>& between) {
    ir::Builder& build = call.build();
    const Value first = call[0];
    call.context.program.reporter.spend(board_of(call).cell_count() / 64, call.expr.span);
    if (call.size() == 2) {
        const int from = line_index(call, first, size);
        return call.result(between(from, line_index(call, call[1], size)));
    }
    std::vector<ExprId> parts;
    const auto add = [&](int index, ExprId holds) {
        const ExprId line = build.squares(between(index, index));
        parts.push_back(build.select(holds, line, build.nowhere()));
    };
    for (const Value& member : as_list(first, call.context)) {
        if (member.is(Type::Number) && !build.is_constant(member.expr)) {
            for (int index = 0; index < size; ++index) {
                add(index, build.equal(member.expr, build.number(index + 1)));
            }
        } else {
            for_each_case(member, call.context,
                          [&](const Value& one, ExprId holds) { add(line_index(call, one, size), holds); });
        }
    }
    return call.result(build.any(parts, ir::Type::Set));
}

Value rank(const Invocation& call) {
    const ir::Board& board = board_of(call);
    return lines(call, quarter_turns(call) % 2 == 0 ? board.ranks : board.files,
                 [&](int first, int last) { return ranks_from_side(first, last, quarter_turns(call), board); });
}

Value file(const Invocation& call) {
    const ir::Board& board = board_of(call);
    return lines(call, board.files,
                 [&](int first, int last) { return rectangle({first, 0}, {last, board.ranks - 1}, board); });
}

Value layer(const Invocation& call) {
    const ir::Board& board = board_of(call);
    return lines(call, board.layers, [&](int first, int last) {
        ir::Squares squares;
        for (const ir::Square square : board.squares) {
            if (const int index = board.place(square).layer;
                index >= std::min(first, last) && index <= std::max(first, last)) {
                squares.insert(square);
            }
        }
        return squares;
    });
}

Value files(const Invocation& call) {
    Values members;
    for (int i = 0; i < board_of(call).files; ++i) {
        members.push_back(Value::of_string(std::string(1, static_cast<char>('a' + i))));
    }
    return call.result(std::move(members));
}

Value ranks(const Invocation& call) {
    Values members;
    for (int i = 1; i <= board_of(call).ranks; ++i) {
        members.push_back(call.result(call.build().number(i)));
    }
    return call.result(std::move(members));
}

Value attacks(const Invocation& call) {
    if (call.context.reach == Reach::Attack) {
        call.context.fail(call.expr.span,
                          "what a piece attacks cannot depend on 'attacks', which would need its own answer; limit the "
                          "move with 'quiet' or 'forbid' instead");
    }
    return call.result(call.build().attacks(call.squares(0), call.context.moment));
}

Value step(const Invocation& call) {
    std::array<int, 3> by{};
    for (std::size_t i = 0; i < call.size(); ++i) {
        by[i] = number_between(call[i], -limits::distance, limits::distance, "a step", call.context);
    }
    return call.result(call.build().step(turned({by[0], by[1], by[2]}, quarter_turns(call))));
}

Value at(const Invocation& call) {
    const Value where = call[0];
    return call.result(call.build().test(where.is(Type::Condition) ? where.expr : as_squares(where, call.context)));
}

Value repeat(const Invocation& call) {
    ir::Builder& build = call.build();
    const ExprId path = call.path(0);
    const int least =
        call.size() > 1 ? number_between(call[1], 0, limits::distance, "the least count", call.context) : 0;
    ExprId result = build.repeat(path);
    if (call.size() == 3) {
        const int most = number_between(call[2], least, limits::distance, "the greatest count", call.context);
        result = build.stay();
        for (int i = least; i < most; ++i) {
            const ExprId further = build.sequence(path, result);
            result = build.either(build.stay(), further);
        }
        call.context.program.reporter.spend(2 * (most - least), call.expr.span);
    }
    call.context.program.reporter.spend(least, call.expr.span);
    for (int i = 0; i < least; ++i) {
        result = build.sequence(path, result);
    }
    return call.result(result);
}

Value symmetric(const Invocation& call) {
    return call.result(call.build().any(symmetries(call.path(0), call.expr.span, call.context), ir::Type::Path));
}

Value directions(const Invocation& call) {
    Values members;
    for (const ExprId path : symmetries(step(call).expr, call.expr.span, call.context)) {
        members.push_back(call.result(path));
    }
    return call.result(std::move(members));
}

constexpr auto board_table = std::to_array<Builtin>({
    {"board", 0, 0, [](const Invocation& call) { return call.result(board_of(call).squares); }},
    {"nowhere", 0, 0, [](const Invocation& call) { return call.result(call.build().nowhere()); }},
    {"occupied", 0, 0, [](const Invocation& call) { return call.result(call.build().occupied(call.context.moment)); }},
    {"empty", 0, 0,
     [](const Invocation& call) {
         return call.result(call.build().negate(call.build().occupied(call.context.moment)));
     }},
    {"army", 0, 0, [](const Invocation& call) { return call.result(army_squares(call.context)); }},
    {"enemy", 0, 0, [](const Invocation& call) { return call.result(enemy_squares(call.context)); }},
    {"rank", 1, 2, rank},
    {"file", 1, 2, file},
    {"layer", 1, 2, layer},
    {"files", 0, 0, files},
    {"ranks", 0, 0, ranks},
    {"attacks", 1, 1, attacks},
    {"step", 2, 3, step},
    {"at", 1, 1, at},
    {"repeat", 1, 3, repeat},
    {"reverse", 1, 1,
     [](const Invocation& call) { return call.result(reversed(call.path(0), call.expr.span, call.context)); }},
    {"mirrored", 1, 1,
     [](const Invocation& call) { return call.result(mirrored(call.path(0), call.expr.span, call.context)); }},
    {"symmetric", 1, 1, symmetric},
    {"directions", 2, 2, directions},
});

}  // namespace

std::span<const Builtin> board_builtins() { return board_table; }

}  // namespace ferz::sema
