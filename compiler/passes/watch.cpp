#include "compiler/passes/watch.h"

#include <algorithm>

#include "compiler/passes/program.h"

namespace ferz::passes {
namespace {

enum class Change : std::uint8_t { Gain, Loss };

Change opposite(Change change) { return change == Change::Gain ? Change::Loss : Change::Gain; }

/// Each term gets a region for gains and one for losses: the squares on which it must not have any. For a condition or
/// a number the region is a condition. A term hands regions on to its operands, and at the leaves they become the
/// watch.
class Watcher {
public:
    Watcher(Terms& terms, const Disturbance& disturbance)
        : terms_(terms), disturbance_(disturbance), hull_(terms, [this](TermId id) { return leaf_range(id); }) {}

    Watch run(TermId formula, std::initializer_list<Change> changes) {
        watch_ = {terms_.no(), terms_.none()};
        for (const auto& [squares, pieces] : disturbance_.entered) {
            for (const OwnedKind& piece : pieces) {
                watch_.entered[piece] = terms_.none();
            }
        }
        for (const Change change : changes) {
            forbid(formula, change, terms_[formula].type == Type::Set ? terms_.all() : terms_.yes());
        }
        // Operands are older than their users, so a term's region is whole when its turn comes.
        while (!pending_.empty()) {
            const auto [key, region] = *pending_.rbegin();
            pending_.erase(key);
            hand_on(key.first, key.second, region);
        }
        return watch_;
    }

private:
    bool is_unknown(TermId id) const {
        return terms_.is(id, TermOp::Variable) &&
               disturbance_.unknown.contains(static_cast<ir::VariableId>(terms_[id].value));
    }

    /// Whether it tells only what stands on each square.
    bool is_leaf(TermId id) const {
        return terms_[id].type == Type::Set && terms_.facts(id).pointwise &&
               (disturbance_.unknown.empty() ||
                std::ranges::none_of(variables_read(terms_, id),
                                     [&](ir::VariableId it) { return disturbance_.unknown.contains(it); }));
    }

    /// The squares that would be in a leaf if they held such a piece, with any marks; or nothing.
    Bounds::Range holding(TermId leaf, std::optional<OwnedKind> piece) {
        const ir::Game& game = terms_.game();
        const auto variable = [this, &game, piece](TermId id) -> std::optional<Bounds::Range> {
            if (!terms_.is(id, TermOp::Variable)) {
                return std::nullopt;
            }
            const auto read = static_cast<ir::VariableId>(terms_[id].value);
            const bool is_in = piece && (read == game[piece->second].squares || read == game[piece->first].army);
            const bool may_be = is_in || (piece && game[read].role == ir::Variable::Role::Mark);
            return Bounds::Range{is_in ? terms_.all() : terms_.none(), may_be ? terms_.all() : terms_.none()};
        };
        Bounds& bounds = holdings_.try_emplace(piece, terms_, variable).first->second;
        return {bounds.least(leaf), bounds.most(leaf)};
    }

    /// After any of the moves.
    std::optional<Bounds::Range> leaf_range(TermId id) {
        if (is_unknown(id)) {
            return hull_.unknown(id);
        }
        if (!is_leaf(id)) {
            return std::nullopt;
        }
        const TermId when_empty = holding(id, std::nullopt).most;
        Bounds::Range after{terms_.without(id, terms_.without(disturbance_.vacated, when_empty)),
                            terms_.either(id, terms_.both(disturbance_.vacated, when_empty))};
        for (const auto& [squares, pieces] : disturbance_.entered) {
            Bounds::Range when_entered{terms_.all(), terms_.none()};
            for (const OwnedKind& piece : pieces) {
                const Bounds::Range range = holding(id, piece);
                when_entered = {terms_.both(when_entered.least, range.least),
                                terms_.either(when_entered.most, range.most)};
            }
            after = {terms_.without(after.least, terms_.without(squares, when_entered.least)),
                     terms_.either(after.most, terms_.both(squares, when_entered.most))};
        }
        return after;
    }

    bool is_void(TermId region) const { return region == terms_.none() || region == terms_.no(); }
    bool can_have(TermId id, Change change) {
        return (change == Change::Gain ? hull_.most(id) : hull_.least(id)) != id;
    }

    void forbid(TermId id, Change change, TermId region) {
        if (!is_void(region) && can_have(id, change)) {
            const auto [at, is_new] = pending_.try_emplace({id, change}, region);
            at->second = is_new ? region : terms_.either(at->second, region);
        }
    }

    TermId as_condition(TermId region) { return terms_[region].type == Type::Set ? terms_.some(region) : region; }
    /// `region`, or all of a set, while `condition` holds.
    TermId region_for(TermId id, TermId condition, std::optional<TermId> region = {}) {
        return terms_[id].type == Type::Set ? terms_.only_if(condition, region.value_or(terms_.all()))
                                            : terms_.both(condition, region.value_or(terms_.yes()));
    }
    void freeze(TermId id, TermId region) {
        for (const Change change : {Change::Gain, Change::Loss}) {
            forbid(id, change, region_for(id, as_condition(region)));
        }
    }

    void watch_leaf(TermId id, Change change, TermId region) {
        const bool gains = change == Change::Gain;
        const TermId open = gains ? terms_.without(region, id) : terms_.both(region, id);
        const auto add = [&](TermId& watched, Bounds::Range range, TermId squares) {
            const TermId differing = gains ? range.most : terms_.negate(range.least);
            if (!terms_.misses(open, squares)) {
                watched = terms_.either(watched, terms_.both(open, differing));
            }
        };
        add(watch_.vacated, holding(id, std::nullopt), disturbance_.vacated);
        for (const auto& [squares, pieces] : disturbance_.entered) {
            for (const OwnedKind& piece : pieces) {
                add(watch_.entered.at(piece), holding(id, piece), squares);
            }
        }
    }

    void hand_on(TermId id, Change change, TermId region) {
        const Term& term = terms_[id];
        if (is_leaf(id)) {
            watch_leaf(id, change, region);
            return;
        }
        switch (term.op) {
            case TermOp::And:
                hand_on_both(term, change, region);
                break;
            case TermOp::Or:
            case TermOp::Single:
                std::ranges::for_each(term.operands, [&](TermId operand) { forbid(operand, change, region); });
                break;
            case TermOp::Not:
                forbid(term.operands[0], opposite(change), region);
                break;
            case TermOp::Select:
                freeze(term.operands[0], region);
                forbid(term.operands[1], change, region_for(id, term.operands[0], region));
                forbid(term.operands[2], change, region_for(id, terms_.negate(term.operands[0]), region));
                break;
            case TermOp::Some:
                forbid(term.operands[0], change, region_for(term.operands[0], region));
                break;
            case TermOp::Spread:
                forbid(term.operands[0], change, terms_.spread(region, reversed(term.offsets)));
                break;
            case TermOp::Ride: {
                const TermId back = terms_.ride(region, -term.offsets[0], term.operands[1]);
                forbid(term.operands[0], change, back);
                forbid(term.operands[1], change, terms_.both(back, change == Change::Gain ? hull_.most(id) : id));
                break;
            }
            case TermOp::Closure:
                hand_on_closure(id, change, region);
                break;
            case TermOp::Variable:
                give_up(term.type != Type::Set   ? region
                        : change == Change::Gain ? terms_.without(region, id)
                                                 : terms_.both(region, id));
                break;
            default:
                std::ranges::for_each(term.operands, [&](TermId operand) { freeze(operand, region); });
        }
    }

    void give_up(TermId region) { watch_.always = terms_.either(watch_.always, as_condition(region)); }

    /// A gain of both needs one of the simpler operand, or one of the other where the simpler already holds.
    void hand_on_both(const Term& term, Change change, TermId region) {
        const std::size_t simpler = terms_.facts(term.operands[0]).cost <= terms_.facts(term.operands[1]).cost ? 0 : 1;
        const TermId first = term.operands[simpler];
        const TermId second = term.operands[1 - simpler];
        if (can_have(first, change)) {
            forbid(first, change, terms_.both(region, change == Change::Gain ? hull_.most(second) : second));
        }
        forbid(second, change, terms_.both(region, first));
    }

    void hand_on_closure(TermId id, Change change, TermId region) {
        const Term& term = terms_[id];
        const auto number = static_cast<int>(term.value);
        const std::optional<TermId> step_back = trace(term.operands[1], terms_.frontier(number), nullptr);
        if (!step_back) {
            give_up(region);
            return;
        }
        const TermId back = terms_.closure(region, number, *step_back);
        forbid(term.operands[0], change, back);
        const TermId reached = change == Change::Gain ? hull_.most(id) : id;
        trace(term.operands[1], back, [&](TermId test, TermId squares, TermId beginning) {
            if (can_have(test, change)) {
                const TermId arriving = terms_.rewrite(hull_.most(beginning), [&](TermId part) {
                    return terms_.is(part, TermOp::Frontier) && terms_[part].value == number ? std::optional(reached)
                           : terms_.is_closed(part)                                          ? std::optional(part)
                                                                                             : std::nullopt;
                });
                forbid(test, change, terms_.both(squares, arriving));
            }
        });
    }

    /// The frontier's squares from which one round of a closure reaches `region`. `on_test` gets each test on the way,
    /// the squares on which it matters, and the term that arrives there. Nothing if the round has a closure of its own.
    std::optional<TermId> trace(TermId id, TermId region, const std::function<void(TermId, TermId, TermId)>& on_test) {
        const Term& term = terms_[id];
        const auto note = [&](TermId test, TermId squares, TermId beginning) {
            if (on_test) {
                on_test(test, squares, beginning);
            }
        };
        if (term.op == TermOp::Frontier) {
            return region;
        }
        if (term.op == TermOp::Spread) {
            return trace(term.operands[0], terms_.spread(region, reversed(term.offsets)), on_test);
        }
        if (term.op == TermOp::Ride && terms_.is_closed(term.operands[1])) {
            const TermId back = terms_.ride(region, -term.offsets[0], term.operands[1]);
            note(term.operands[1], back, id);
            return trace(term.operands[0], back, on_test);
        }
        if (term.op == TermOp::And && terms_.is_closed(term.operands[0]) != terms_.is_closed(term.operands[1])) {
            const std::size_t test = terms_.is_closed(term.operands[0]) ? 0 : 1;
            note(term.operands[test], region, term.operands[1 - test]);
            return trace(term.operands[1 - test], terms_.both(region, term.operands[test]), on_test);
        }
        if (term.op != TermOp::Or) {
            return std::nullopt;
        }
        const std::optional<TermId> left = trace(term.operands[0], region, on_test);
        const std::optional<TermId> right = trace(term.operands[1], region, on_test);
        return left && right ? std::optional(terms_.either(*left, *right)) : std::nullopt;
    }

    Terms& terms_;
    const Disturbance& disturbance_;
    Bounds hull_;
    std::map<std::optional<OwnedKind>, Bounds> holdings_;
    std::map<std::pair<TermId, Change>, TermId> pending_;
    Watch watch_;
};

}  // namespace

Watch find_watch(Terms& terms, TermId formula, const Disturbance& disturbance, bool rises_only) {
    Watcher watcher(terms, disturbance);
    if (terms[formula].type != Type::Bool) {
        return watcher.run(formula, {Change::Gain, Change::Loss});
    }
    Watch watch = watcher.run(formula, {Change::Gain});
    if (!rises_only) {
        const Watch falling = watcher.run(formula, {Change::Loss});
        watch.always = terms.select(formula, falling.always, watch.always);
        watch.vacated = terms.select(formula, falling.vacated, watch.vacated);
        for (auto& [piece, squares] : watch.entered) {
            squares = terms.select(formula, falling.entered.at(piece), squares);
        }
    }
    return watch;
}

}  // namespace ferz::passes
