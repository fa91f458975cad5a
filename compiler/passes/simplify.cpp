// The constructors of Terms that apply set algebra and arithmetic as they go.

#include <algorithm>

#include "compiler/passes/term.h"

namespace ferz::passes {

bool Terms::within(TermId a, TermId b, int depth) const {
    if (a == b || shape(a).within(shape(b))) {
        return true;
    }
    if (depth-- == 0) {
        return false;
    }
    const std::vector<TermId>& left = (*this)[a].operands;
    const std::vector<TermId>& right = (*this)[b].operands;
    if (is(b, TermOp::Not)) {
        return misses(a, right[0], depth);
    }
    if (is(b, TermOp::And)) {
        return within(a, right[0], depth) && within(a, right[1], depth);
    }
    return (is(b, TermOp::Or) && (within(a, right[0], depth) || within(a, right[1], depth))) ||
           (is(a, TermOp::And) && (within(left[0], b, depth) || within(left[1], b, depth))) ||
           (is(a, TermOp::Single) && within(left[0], b, depth));
}

bool Terms::misses(TermId a, TermId b, int depth) const {
    if (shape(a).misses(shape(b))) {
        return true;
    }
    if (depth-- == 0) {
        return false;
    }
    const auto by_parts = [&](TermId whole, TermId other) {
        const std::vector<TermId>& parts = (*this)[whole].operands;
        switch ((*this)[whole].op) {
            case TermOp::Not:
                return within(other, parts[0], depth);
            case TermOp::And:
                return misses(parts[0], other, depth) || misses(parts[1], other, depth);
            case TermOp::Or:
                return misses(parts[0], other, depth) && misses(parts[1], other, depth);
            default:
                return false;
        }
    };
    return by_parts(a, b) || by_parts(b, a);
}

/// Puts a constant last, and otherwise the older term first, so that equal joins share an id.
TermId Terms::join(TermOp op, TermId a, TermId b) {
    if (is(a, TermOp::Constant) || (!is(b, TermOp::Constant) && b < a)) {
        std::swap(a, b);
    }
    if (is(b, TermOp::Constant) && is(a, op) && is((*this)[a].operands[1], TermOp::Constant)) {
        const std::vector<TermId>& inner = (*this)[a].operands;
        return op == TermOp::And ? both(inner[0], both(inner[1], b)) : either(inner[0], either(inner[1], b));
    }
    return add({.op = op, .type = (*this)[a].type, .operands = {a, b}},
               op == TermOp::And ? shape(a) & shape(b) : shape(a) | shape(b));
}

TermId Terms::both(TermId a, TermId b) {
    if ((*this)[a].type == Type::Bool) {
        if (a == no_ || b == no_ || a == negate(b)) {
            return no_;
        }
        return a == yes_ || a == b ? b : b == yes_ ? a : join(TermOp::And, a, b);
    }
    if (is(a, TermOp::Constant) && is(b, TermOp::Constant)) {
        return squares(squares_of(a) & squares_of(b));
    }
    const std::uint64_t hash = ((std::uint64_t{slot(a)} << 32U) | slot(b)) * 0x9e3779b97f4a7c15;
    Conjunction& known = conjunctions_[hash >> (64 - conjunction_bits)];
    if (known.a != a || known.b != b) {
        const TermId result = misses(a, b) ? none_ : within(a, b) ? a : within(b, a) ? b : join(TermOp::And, a, b);
        known = {a, b, result};
    }
    return known.result;
}

/// (x & y) | (x & z) is x & (y | z).
std::optional<TermId> Terms::factor(TermId a, TermId b) {
    if (is(a, TermOp::And) && is(b, TermOp::And)) {
        for (const int i : {0, 1}) {
            for (const int j : {0, 1}) {
                if ((*this)[a].operands[i] == (*this)[b].operands[j]) {
                    return both((*this)[a].operands[i], either((*this)[a].operands[1 - i], (*this)[b].operands[1 - j]));
                }
            }
        }
    }
    return std::nullopt;
}

TermId Terms::either(TermId a, TermId b) {
    if ((*this)[a].type == Type::Bool) {
        if (a == yes_ || b == yes_ || a == negate(b)) {
            return yes_;
        }
        return a == no_ || a == b ? b : b == no_ ? a : join(TermOp::Or, a, b);
    }
    if (is(a, TermOp::Constant) && is(b, TermOp::Constant)) {
        return squares(squares_of(a) | squares_of(b));
    }
    if (within(a, b)) {
        return b;
    }
    if (within(b, a)) {
        return a;
    }
    if (const auto factored = factor(a, b)) {
        return *factored;
    }
    return join(TermOp::Or, a, b);
}

TermId Terms::negate(TermId a) {
    const Term& term = (*this)[a];
    if (term.op == TermOp::Not) {
        return term.operands[0];
    }
    if (!negations_[slot(a)]) {
        const TermId negation =
            term.op != TermOp::Constant
                ? add({.op = TermOp::Not, .type = term.type, .operands = {a}}, shapes_.complement(shape(a)))
            : term.type == Type::Bool ? truth(a == no_)
                                      : squares(game_.board.squares - squares_of(a));
        negations_[slot(a)] = negation;
    }
    return *negations_[slot(a)];
}

TermId Terms::select(TermId condition, TermId then, TermId otherwise) {
    if (condition == yes_ || then == otherwise) {
        return then;
    }
    if (condition == no_) {
        return otherwise;
    }
    if (is(condition, TermOp::Not)) {
        const TermId when_false = then;
        return select(negate(condition), otherwise, when_false);
    }
    if ((*this)[then].type == Type::Bool) {
        return either(both(condition, then), without(otherwise, condition));
    }
    Shape either_way = shape(then) | shape(otherwise);
    either_way.must_squares = shape(then).must_squares & shape(otherwise).must_squares;
    either_way.must_hold = shape(then).must_hold & shape(otherwise).must_hold;
    if (then == none_ || otherwise == none_) {
        either_way = shape(then == none_ ? otherwise : then).part();
    }
    return add({.op = TermOp::Select, .type = (*this)[then].type, .operands = {condition, then, otherwise}},
               either_way);
}

TermId Terms::single(TermId set) {
    return facts(set).single ? set : add({.op = TermOp::Single, .type = Type::Set, .operands = {set}}, shape(set));
}

TermId Terms::some(TermId set) {
    const Term& term = (*this)[set];
    if (set == none_) {
        return no_;
    }
    if (term.op == TermOp::Choice || !shape(set).must_squares.empty()) {
        return yes_;
    }
    if (term.op == TermOp::Select && (term.operands[1] == none_ || term.operands[2] == none_)) {
        return select(term.operands[0], some(term.operands[1]), some(term.operands[2]));
    }
    for (int i = 0; i < 2 && term.op == TermOp::Or; ++i) {
        // What is added only to a set that has squares cannot decide whether it has any, as in a capture that takes
        // more.
        const Term& more = (*this)[term.operands[i]];
        if (more.op == TermOp::Select && more.operands[2] == none_ && more.operands[0] == some(term.operands[1 - i])) {
            return more.operands[0];
        }
    }
    return add({.op = TermOp::Some, .type = Type::Bool, .operands = {set}});
}

TermId Terms::many(TermId set) {
    if (facts(set).single || is(set, TermOp::Constant)) {
        return truth(!facts(set).single);
    }
    return add({.op = TermOp::Many, .type = Type::Bool, .operands = {set}});
}

TermId Terms::count(TermId set) {
    const Term& term = (*this)[set];
    if (term.op == TermOp::Constant) {
        return number(squares_of(set).size());
    }
    if (term.op == TermOp::Select && (term.operands[1] == none_ || term.operands[2] == none_)) {
        return select(term.operands[0], count(term.operands[1]), count(term.operands[2]));
    }
    return add({.op = TermOp::Count, .type = Type::Int, .operands = {set}});
}

TermId Terms::nth(TermId set, TermId n) {
    if (n == number(0) && facts(set).single) {
        return set;
    }
    return add({.op = TermOp::Nth, .type = Type::Set, .operands = {set, n}}, shape(set).part());
}

TermId Terms::equal(TermId a, TermId b) {
    if (a == b || (is(a, TermOp::Constant) && is(b, TermOp::Constant))) {
        return truth(a == b);
    }
    if (is(a, TermOp::Constant)) {
        std::swap(a, b);
    }
    if (is(a, TermOp::Count) && b == number(0)) {
        return negate(some((*this)[a].operands[0]));
    }
    return add({.op = TermOp::Equal, .type = Type::Bool, .operands = {a, b}});
}

TermId Terms::less(TermId a, TermId b) {
    if (is(a, TermOp::Constant) && is(b, TermOp::Constant)) {
        return truth((*this)[a].value < (*this)[b].value);
    }
    for (const int bound : {0, 1}) {
        const auto above = [&](TermId count) {
            return bound == 0 ? some((*this)[count].operands[0]) : many((*this)[count].operands[0]);
        };
        if (is(b, TermOp::Count) && a == number(bound)) {
            return above(b);
        }
        if (is(a, TermOp::Count) && b == number(bound + 1)) {
            return negate(above(a));
        }
    }
    return add({.op = TermOp::Less, .type = Type::Bool, .operands = {a, b}});
}

TermId Terms::arithmetic(TermOp op, TermId a, TermId b) {
    const bool is_sum = op == TermOp::Add || op == TermOp::Subtract;
    const TermId neutral = number(is_sum ? 0 : 1);
    if (b == neutral && op != TermOp::Remainder) {
        return a;
    }
    if (a == neutral && (op == TermOp::Add || op == TermOp::Multiply)) {
        return b;
    }
    return add({.op = op, .type = Type::Int, .operands = {a, b}});
}

ir::Squares Terms::moved(const ir::Squares& squares, Offset offset) {
    const auto [found, is_new] = shifts_.try_emplace(offset);
    Shift& shift = found->second;
    for (const ir::Square square : is_new ? game_.board.squares : ir::Squares{}) {
        spend(1);
        if (const auto next = game_.board.step(square, offset)) {
            shift.origins.insert(square);
            shift.distance = index(*next) - index(square);
        }
    }
    spend(ir::Squares::word_count);
    const ir::Squares leaving = squares & shift.origins;
    // Nothing leaves the board, so a rotation serves for both directions.
    constexpr int words = ir::Squares::word_count;
    const int turn = (shift.distance + ir::max_squares) % ir::max_squares;
    ir::Squares reached;
    for (int i = 0; i < words; ++i) {
        reached.words[(i + (turn / 64)) % words] |= leaving.words[i] << (turn % 64);
        reached.words[(i + (turn / 64) + 1) % words] |= leaving.words[i] >> 1U >> (63 - (turn % 64));
    }
    return reached;
}

TermId Terms::spread(TermId set, std::vector<Offset> offsets) {
    Shape reached = shapes_.unknown();
    reached.may_squares = {};
    std::erase_if(offsets, [&](Offset offset) {
        const ir::Squares squares = moved(shape(set).may_squares, offset);
        reached.may_squares |= squares;
        return squares.empty();
    });
    std::ranges::sort(offsets);
    offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
    if (is(set, TermOp::Constant)) {
        return squares(reached.may_squares);
    }
    if (offsets == std::vector{Offset{}}) {
        return set;
    }
    return add({.op = TermOp::Spread, .type = Type::Set, .offsets = std::move(offsets), .operands = {set}}, reached);
}

TermId Terms::ride(TermId set, Offset offset, TermId through) {
    if (through == none_ || offset == Offset{}) {
        return spread(set, {offset});
    }
    Shape reached = shapes_.unknown();
    reached.may_squares = {};
    for (ir::Squares front = moved(shape(set).may_squares, offset); !front.within(reached.may_squares);
         front = moved(front & shape(through).may_squares, offset)) {
        reached.may_squares |= front;
    }
    if (is(set, TermOp::Constant) && is(through, TermOp::Constant)) {
        return squares(reached.may_squares);
    }
    return add({.op = TermOp::Ride, .type = Type::Set, .offsets = {offset}, .operands = {set, through}}, reached);
}

TermId Terms::closure(TermId set, int frontier, TermId body) {
    if (set == none_ || body == none_) {
        return set;
    }
    return add({.op = TermOp::Closure, .type = Type::Set, .value = frontier, .operands = {set, body}},
               shape(set) | shape(body).part());
}

}  // namespace ferz::passes
