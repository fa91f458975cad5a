#include "compiler/ir/normal_form.h"

#include <algorithm>

namespace ferz::ir {

namespace {

constexpr Forms::Form no_form = -1;
/// Heads the parts of what is no expression. Those of an expression start with its operation, type, moment and value.
constexpr std::int64_t list_head = -1;
constexpr std::size_t first_operand = 4;

Forms::Form add_list(Forms& forms, Forms::Parts items, bool is_ordered) {
    if (!is_ordered) {
        std::ranges::sort(items);
    }
    items.insert(items.begin(), list_head);
    return forms.add(std::move(items));
}

}  // namespace

std::vector<ExprId> flattened(const Game& game, ExprId id, Op op) {
    std::vector<ExprId> operands;
    // Conditions and sets may share their parts many times over.
    std::set<ExprId> seen;
    const bool may_skip = op == Op::And || op == Op::Or;
    for (std::vector<ExprId> rest{id}; !rest.empty();) {
        const ExprId next = rest.back();
        rest.pop_back();
        if (may_skip && !seen.insert(next).second) {
            continue;
        }
        if (game[next].op == op) {
            rest.insert(rest.end(), {game[next].operands[1], game[next].operands[0]});
        } else {
            operands.push_back(next);
        }
    }
    return operands;
}

Offset Transform::step(Offset offset) const {
    if (swaps) {
        std::swap(offset.file, offset.rank);
    }
    return {flips_files ? -offset.file : offset.file, flips_ranks ? -offset.rank : offset.rank, offset.layer};
}

Square Transform::square(const Board& board, Square square) const {
    const Offset place = step(board.place(square));
    return board.at(place.file + (flips_files ? board.files - 1 : 0), place.rank + (flips_ranks ? board.ranks - 1 : 0),
                    place.layer);
}

Squares Transform::squares(const Board& board, const Squares& squares) const {
    Squares image;
    for (const Square one : squares) {
        image.insert(square(board, one));
    }
    return image;
}

Forms::Form Forms::add(Parts parts) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(parts), static_cast<Form>(parts_.size()));
    if (is_new) {
        parts_.push_back(&entry->first);
    }
    return entry->second;
}

Normaliser::Normaliser(const Game& game, const Layout& layout, Forms& forms, const Assumptions& assumptions,
                       Transform transform, std::optional<int> vacant)
    : game_(game),
      layout_(layout),
      forms_(forms),
      assumptions_(assumptions),
      transform_(std::move(transform)),
      vacant_(vacant),
      expressions_(game.exprs.size(), no_form) {
    for (std::size_t i = 0; i < game.exprs.size(); ++i) {
        const Expr& expr = game[static_cast<ExprId>(i)];
        is_late_.push_back(expr.moment > 0 || std::ranges::any_of(expr.operands, [&](ExprId operand) {
                               return operand != ExprId::none && is_late_[slot(operand)];
                           }));
    }
}

Forms::Form Normaliser::node(const Expr& expr, const Forms::Parts& operands, std::int64_t value) {
    const int moment = timeline_.moments.empty() ? expr.moment : timeline_.moments.at(expr.moment);
    Forms::Parts parts{static_cast<std::int64_t>(expr.op), static_cast<std::int64_t>(expr.type), moment, value};
    parts.insert(parts.end(), operands.begin(), operands.end());
    return forms_.add(std::move(parts));
}

Forms::Form Normaliser::make_constant(Type type, const Squares& value) {
    return node({.op = Op::Constant, .type = type}, {value.words.begin(), value.words.end()});
}

std::optional<Squares> Normaliser::constant(Form form) const {
    const Forms::Parts& parts = forms_[form];
    if (parts[0] != static_cast<std::int64_t>(Op::Constant)) {
        return std::nullopt;
    }
    return Squares::each([&](int i) { return static_cast<std::uint64_t>(parts[first_operand + i]); });
}

/// A path that leads nowhere is a constant too.
Forms::Form Normaliser::nothing(Type type) { return make_constant(type, {}); }

Forms::Form Normaliser::expression(ExprId id) {
    if (is_late_[slot(id)] && !timeline_.moments.empty()) {
        if (const auto found = timeline_.late.find(id); found != timeline_.late.end()) {
            return found->second;
        }
        const Form form = compute(id);
        return timeline_.late[id] = form;
    }
    if (expressions_[slot(id)] == no_form) {
        expressions_[slot(id)] = compute(id);
    }
    return expressions_[slot(id)];
}

Forms::Form Normaliser::compute(ExprId id) {
    const Expr& expr = game_[id];
    const auto [a, b, c] = expr.operands;
    const auto given = [&](const Squares& value) {
        return make_constant(expr.type, expr.type == Type::Set ? transform_.squares(game_.board, value) : value);
    };
    switch (expr.op) {
        case Op::Constant:
            return given(expr.type == Type::Set ? game_.exprs.squares(id) : of_number(expr.value));
        case Op::Read:
            if (const auto read = static_cast<VariableId>(expr.value); !assumptions_[expr.value]) {
                // As a mere number, the turn is not what it was once the players change places.
                return node(expr, {read == game_.turn ? transform_.player(0) : 0},
                            static_cast<std::int64_t>(transform_.variable(read)));
            }
            return given(*assumptions_[expr.value]);
        case Op::Occupied:
        case Op::Choice:
            return node(expr, {}, expr.value);
        case Op::Repetitions:
            return given(of_number(1));
        case Op::Dead:
            return nothing(expr.type);
        case Op::And:
        case Op::Or:
        case Op::Sequence:
            return combine(id);
        case Op::Not:
            if (const std::optional<Squares> value = constant(expression(a))) {
                return make_constant(expr.type, (expr.type == Type::Set ? game_.board.squares : of_number(1)) - *value);
            }
            return node(expr, {expression(a)});
        case Op::Select:
            if (const std::optional<Squares> value = constant(expression(a))) {
                return expression(value->empty() ? c : b);
            }
            return expression(b) == expression(c) ? expression(b)
                                                  : node(expr, {expression(a), expression(b), expression(c)});
        case Op::Some:
        case Op::Count:
            if (const std::optional<Squares> value = constant(expression(a))) {
                return given(of_number(expr.op == Op::Some ? std::min(value->size(), 1) : value->size()));
            }
            return node(expr, {expression(a)});
        case Op::Equal:
        case Op::Less:
        case Op::Add:
        case Op::Subtract:
        case Op::Multiply:
        case Op::Divide:
        case Op::Remainder:
            return arithmetic(expr);
        case Op::Step: {
            const Offset offset = transform_.step(expr.offset);
            return node(expr, {offset.file, offset.rank, offset.layer});
        }
        case Op::Test:
        case Op::Attacks:
            return is_nothing(a) ? nothing(expr.type) : node(expr, {expression(a)});
        case Op::Repeat:
            return node(expr, {expression(a)});
        case Op::Walk:
            return is_nothing(a) || is_nothing(b) ? nothing(expr.type) : node(expr, {expression(a), expression(b)});
        case Op::CanMove:
        case Op::CountMoves:
            return vacant_ ? node(expr, {}, expr.value) : node(expr, {move_set(static_cast<MoveSetId>(expr.value))});
        default:
            if (expr.op == Op::Nth && is_nothing(a)) {
                return nothing(expr.type);
            }
            // This may depend on the order of the squares, so it equals nothing that is transformed otherwise.
            Forms::Parts operands{transform_.number(), transform_.player(0)};
            for (const ExprId operand : expr.operands) {
                operands.push_back(operand == ExprId::none ? no_form : expression(operand));
            }
            return node(expr, operands, expr.value);
    }
}

bool Normaliser::meets_vacant(const std::vector<ExprId>& operands) const {
    const auto is_vacant = [&](ExprId id) { return game_[id].op == Op::Choice && game_[id].value == vacant_; };
    const auto has_pieces = [&](ExprId id) {
        const Expr& expr = game_[id];
        return expr.moment == 0 &&
               (expr.op == Op::Occupied || (expr.op == Op::Read && game_.variables[expr.value].follows_pieces()));
    };
    return std::ranges::any_of(operands, is_vacant) && std::ranges::any_of(operands, has_pieces);
}

Forms::Form Normaliser::combine(ExprId id) {
    const Expr& expr = game_[id];
    const std::vector<ExprId> operands = flattened(game_, id, expr.op);
    if (expr.op == Op::And && meets_vacant(operands)) {
        return nothing(expr.type);
    }
    const Squares all = expr.type == Type::Set ? game_.board.squares : of_number(1);
    const Squares neutral = expr.op == Op::Or ? Squares() : all;
    Squares fixed = neutral;
    Forms::Parts parts;
    const auto take = [&](Form form) {
        if (const std::optional<Squares> value = constant(form)) {
            fixed = expr.op == Op::Or ? fixed | *value : fixed & *value;
        } else {
            parts.push_back(form);
        }
    };
    for (const ExprId operand : operands) {
        const Form form = expression(operand);
        if (const Forms::Parts& inner = forms_[form]; inner[0] == static_cast<std::int64_t>(expr.op)) {
            std::for_each(inner.begin() + first_operand, inner.end(), take);
        } else {
            take(form);
        }
    }
    if (parts.empty() || fixed == all - neutral) {
        return make_constant(expr.type, fixed);
    }
    if (fixed != neutral) {
        parts.push_back(make_constant(expr.type, fixed));
    }
    if (expr.op != Op::Sequence) {
        std::ranges::sort(parts);
        parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    }
    return parts.size() == 1 ? parts[0] : node(expr, parts);
}

/// For a number that stands for a player.
Forms::Form Normaliser::as_turn(ExprId id) {
    const Expr& expr = game_[id];
    if (expr.op == Op::Constant) {
        return make_constant(Type::Int, of_number(transform_.player(expr.value)));
    }
    if (expr.op == Op::Read && expr.value == static_cast<std::int64_t>(game_.turn)) {
        return node(expr, {0}, expr.value);
    }
    return add_list(forms_, {expression(id), transform_.player(0)}, true);
}

Forms::Form Normaliser::arithmetic(const Expr& expr) {
    const auto is_turn = [&](ExprId id) {
        return game_[id].op == Op::Read && game_[id].value == static_cast<std::int64_t>(game_.turn);
    };
    if (expr.op == Op::Equal && (is_turn(expr.operands[0]) || is_turn(expr.operands[1]))) {
        return node(expr, {add_list(forms_, {as_turn(expr.operands[0]), as_turn(expr.operands[1])}, false)});
    }
    Forms::Parts parts{expression(expr.operands[0]), expression(expr.operands[1])};
    const std::optional<Squares> left = constant(parts[0]);
    const std::optional<Squares> right = constant(parts[1]);
    const bool commutes = expr.op == Op::Equal || expr.op == Op::Add || expr.op == Op::Multiply;
    if (left && right && (commutes || expr.op == Op::Less || expr.op == Op::Subtract)) {
        const std::uint64_t a = left->words[0];
        const std::uint64_t b = right->words[0];
        const bool holds = expr.op == Op::Equal ? a == b : static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b);
        const std::uint64_t number = expr.op == Op::Add ? a + b : expr.op == Op::Subtract ? a - b : a * b;
        return make_constant(expr.type,
                             of_number(expr.type == Type::Bool ? (holds ? 1 : 0) : static_cast<std::int64_t>(number)));
    }
    if (commutes) {
        std::ranges::sort(parts);
    }
    return node(expr, parts);
}

bool Normaliser::is_idle(const Statement& effect) {
    using enum Statement::Kind;
    if (is_nothing(effect.condition)) {
        return true;
    }
    if (effect.kind == Assign) {
        const std::optional<Squares>& assumed = assumptions_[slot(effect.variable)];
        return layout_[effect.variable].word >= layout_.identity_words ||
               (assumed &&
                constant(expression(effect.value)) ==
                    (game_[effect.variable].is_set() ? transform_.squares(game_.board, *assumed) : *assumed));
    }
    return (effect.kind == Remove || effect.kind == Put || effect.kind == Change || effect.kind == Give) &&
           is_nothing(effect.value);
}

std::optional<Forms::Form> Normaliser::action(const Action& action) {
    using enum Statement::Kind;
    const std::optional<Squares>& phase = assumptions_[slot(game_.phase)];
    if (action.phase && phase && *phase != of_number(*action.phase)) {
        return std::nullopt;
    }
    Forms::Parts parts{action.phase.value_or(-1), action.weight};
    for (const Statement& statement : action.statements) {
        if ((statement.kind == Choose && is_nothing(statement.value)) ||
            (statement.kind == Require && is_nothing(statement.condition))) {
            return std::nullopt;
        }
        if (statement.is_effect() && is_idle(statement)) {
            timeline_.moments.push_back(timeline_.moments.back());
            continue;
        }
        if (statement.kind == Put || statement.kind == Change || statement.kind == Assign) {
            const VariableId changed = statement.kind == Assign ? statement.variable : game_[statement.piece].squares;
            if (assumptions_[slot(changed)]) {
                broken_.insert(changed);
            }
        }
        Forms::Parts line{static_cast<std::int64_t>(statement.kind), static_cast<std::int64_t>(statement.piece),
                          timeline_.moments.at(statement.moment),
                          statement.condition == ExprId::none ? no_form : expression(statement.condition)};
        if (statement.kind == Put || statement.kind == Give) {
            line.push_back(transform_.player(static_cast<std::int64_t>(statement.player)));
        } else if (statement.kind == Assign) {
            line.push_back(static_cast<std::int64_t>(transform_.variable(statement.variable)));
        }
        if (statement.value != ExprId::none) {
            const bool sets_turn = statement.kind == Assign && statement.variable == game_.turn;
            line.push_back(sets_turn ? as_turn(statement.value) : expression(statement.value));
        }
        for (const auto& [from, to] : statement.pairs) {
            line.insert(line.end(), {expression(from), expression(to)});
        }
        parts.push_back(add_list(forms_, std::move(line), true));
        if (statement.is_effect()) {
            timeline_.moments.push_back(timeline_.moments.back() + 1);
        }
    }
    return add_list(forms_, std::move(parts), true);
}

Forms::Form Normaliser::move_set(MoveSetId id) {
    if (!move_sets_.contains(id)) {
        Forms::Parts actions;
        Timeline outer = std::move(timeline_);
        for (const ActionId one : game_[id].actions) {
            timeline_ = {.moments = {0}};
            if (const std::optional<Form> form = action(game_[one])) {
                actions.push_back(*form);
            }
        }
        timeline_ = std::move(outer);
        move_sets_[id] = add_list(forms_, std::move(actions), false);
    }
    return move_sets_.at(id);
}

/// Neighbours with one result may change places.
Forms::Form Normaliser::outcomes(const std::vector<Ending>& endings) {
    const auto result = [](const Ending& ending) { return std::tuple(ending.winners, ending.share, ending.whole); };
    Forms::Parts parts;
    for (auto next = endings.begin(); next != endings.end();) {
        const Ending& first = *next;
        Forms::Parts alike;
        for (; next != endings.end() && result(*next) == result(first); ++next) {
            alike.push_back(expression(next->condition));
        }
        std::int64_t winners = 0;
        for (std::int64_t seat = 0; seat < std::ssize(game_.players); ++seat) {
            winners |= first.won_by(static_cast<PlayerId>(seat)) ? 1 << transform_.player(seat) : 0;
        }
        parts.insert(parts.end(), {add_list(forms_, std::move(alike), false), winners, first.share, first.whole});
    }
    return add_list(forms_, std::move(parts), true);
}

Forms::Form Normaliser::attacks() {
    Forms::Parts by_seat(game_.players.size());
    for (std::int64_t player = 0; player < std::ssize(by_seat); ++player) {
        Forms::Parts paths;
        for (const Kind& kind : game_.kinds) {
            const bool attacks = !assumptions_[slot(kind.squares)] && player < std::ssize(kind.attacks) &&
                                 kind.attacks[player] != ExprId::none;
            paths.push_back(attacks ? expression(kind.attacks[player]) : no_form);
        }
        by_seat[transform_.player(player)] = add_list(forms_, std::move(paths), true);
    }
    return add_list(forms_, std::move(by_seat), true);
}

Forms::Form Normaliser::rules() {
    Forms::Parts by_seat(game_.players.size());
    for (std::int64_t player = 0; player < std::ssize(by_seat); ++player) {
        Forms::Parts invariants;
        for (const Invariant& invariant : game_.invariants[player]) {
            invariants.push_back(expression(invariant.broken));
        }
        const std::vector<Ending>& claims = game_.claims[player];
        const bool claims_decide = std::ranges::any_of(
            claims, [&](const Ending& claim) { return !claim.is_draw() && !is_nothing(claim.condition); });
        by_seat[transform_.player(player)] = add_list(
            forms_,
            {move_set(game_.players[player].moves), expression(game_.threat[player]), outcomes(game_.endings[player]),
             claims_decide ? outcomes(claims) : no_form, add_list(forms_, std::move(invariants), false)},
            true);
    }
    by_seat.push_back(attacks());
    return add_list(forms_, std::move(by_seat), true);
}

}  // namespace ferz::ir
