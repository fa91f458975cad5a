#include "compiler/codegen/term_emitter.h"

#include <algorithm>

namespace ferz::codegen {
namespace {

using llvm::BasicBlock;
using llvm::Value;
using passes::Term;
using passes::TermOp;

/// About the instructions that a mispredicted branch costs.
constexpr int branch_cost = 48;
/// What two branches share is emitted in both, which can double the code at each level of nesting.
/// After this many terms, a function gets no more branches round its dear ones.
constexpr std::int64_t most_lazy_emissions = 20'000;

BasicBlock* new_block(Builder& builder) {
    return BasicBlock::Create(builder.getContext(), "", builder.GetInsertBlock()->getParent());
}

}  // namespace

TermEmitter::Cell::Cell(Builder& builder, const Words& initial) : builder_(builder) {
    BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    for (const Value* word : initial) {
        slots_.push_back(Builder(&entry, entry.begin()).CreateAlloca(word->getType()));
    }
    set(initial);
}

Words TermEmitter::Cell::get() const {
    Words value;
    for (llvm::AllocaInst* slot : slots_) {
        value.push_back(builder_.CreateLoad(slot->getAllocatedType(), slot));
    }
    return value;
}

void TermEmitter::Cell::set(const Words& value) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        builder_.CreateStore(value[i], slots_[i]);
    }
}

TermEmitter::TermEmitter(Functions& functions, Builder& builder, int lanes, Loader load)
    : builder(builder),
      sets(builder, functions.program.terms.game().board, lanes),
      active(sets.truth(true)),
      functions_(functions),
      terms_(functions.program.terms),
      load_(std::move(load)) {}

Words TermEmitter::zero(ir::Type type) const {
    return type == ir::Type::Set ? sets.constant({})
                                 : Words{type == ir::Type::Int ? sets.number(0) : sets.truth(false)};
}

void TermEmitter::bind(int number, Words value, Value* index) {
    bindings_.at(number) = {std::move(value), index};
    bound_ |= passes::binding(number);
}

void TermEmitter::scope(const Body& body) {
    const std::size_t emitted = emitted_.size();
    const passes::Bindings bound = bound_;
    Value* outer = active;
    body();
    for (; emitted_.size() > emitted; emitted_.pop_back()) {
        values_.erase(emitted_.back());
    }
    bound_ = bound;
    active = outer;
}

void TermEmitter::when(Value* condition, const Body& body) {
    BasicBlock* inside = new_block(builder);
    BasicBlock* after = new_block(builder);
    Value* lanes = builder.CreateAnd(condition, active);
    builder.CreateCondBr(sets.any(lanes), inside, after);
    builder.SetInsertPoint(inside);
    scope([&] {
        active = sets.lanes() == 1 ? active : lanes;
        body();
    });
    builder.CreateBr(after);
    after->moveAfter(builder.GetInsertBlock());
    builder.SetInsertPoint(after);
}

Words TermEmitter::when(Value* condition, const Words& otherwise, const std::function<Words()>& body) {
    Cell result(builder, otherwise);
    when(condition, [&] { result.set(body()); });
    return result.get();
}

void TermEmitter::repeat(const std::function<Value*()>& body) {
    BasicBlock* start = new_block(builder);
    builder.CreateBr(start);
    builder.SetInsertPoint(start);
    Value* again = nullptr;
    scope([&] { again = sets.any(body()); });
    BasicBlock* after = new_block(builder);
    builder.CreateCondBr(again, start, after);
    builder.SetInsertPoint(after);
}

void TermEmitter::hoist(TermId id) {
    terms_.visit(id, [&](TermId part) {
        const bool is_ready = (terms_.facts(part).free & ~bound_) == 0;
        if (is_ready) {
            value(part);
        }
        return !is_ready;
    });
}

bool TermEmitter::is_dear(TermId id) const {
    if (emissions_ > most_lazy_emissions) {
        return false;
    }
    int cost = 0;
    terms_.visit(id, [&](TermId part) {
        if (cost > branch_cost || values_.contains(part)) {
            return false;
        }
        cost += passes::own_cost(terms_[part]);
        return true;
    });
    return cost > branch_cost;
}

Words TermEmitter::value(TermId id) {
    if (const auto found = values_.find(id); found != values_.end()) {
        return found->second;
    }
    return keep(id, emit(id));
}

void TermEmitter::compute(std::vector<TermId> ids) {
    const auto is_done = [&](TermId id) { return values_.contains(id); };
    for (std::erase_if(ids, is_done); !ids.empty(); std::erase_if(ids, is_done)) {
        if (!terms_.is(ids.front(), TermOp::Select)) {
            value(ids.front());
            continue;
        }
        std::vector<TermId> alike;
        std::ranges::copy_if(ids, std::back_inserter(alike), [&](TermId id) {
            return terms_.is(id, TermOp::Select) && terms_[id].operands[0] == terms_[ids.front()].operands[0];
        });
        const std::vector<Words> made = emit_selects(alike);
        for (std::size_t i = 0; i < alike.size(); ++i) {
            if (!is_done(alike[i])) {
                keep(alike[i], made[i]);
            }
        }
    }
}

Words TermEmitter::keep(TermId id, Words made) {
    ++emissions_;
    if (terms_[id].type == ir::Type::Set) {
        made = sets.known_within(std::move(made), terms_.shape(id).may_squares);
    }
    values_[id] = made;
    emitted_.push_back(id);
    return made;
}

Value* TermEmitter::index(TermId id) {
    const Term& term = terms_[id];
    if (term.op == TermOp::Choice && bindings_.at(term.value).index != nullptr) {
        return bindings_.at(term.value).index;
    }
    return sets.index(value(id));
}

Words TermEmitter::emit(TermId id) {
    const Term& term = terms_[id];
    switch (term.op) {
        case TermOp::Constant:
            return term.type == ir::Type::Set
                       ? sets.constant(terms_.squares_of(id))
                       : Words{term.type == ir::Type::Int ? sets.number(term.value) : sets.truth(term.value != 0)};
        case TermOp::Variable:
            return load_(static_cast<ir::VariableId>(term.value));
        case TermOp::Argument:
            return arguments.at(term.value);
        case TermOp::Choice:
        case TermOp::ActionIndex:
        case TermOp::Frontier:
            assert((bound_ & passes::binding(term.value)) != 0);
            return bindings_.at(term.value).value;
        case TermOp::And:
        case TermOp::Or:
            return emit_logic(term);
        case TermOp::Not:
            return term.type == ir::Type::Set ? sets.complement(value(term.operands[0]))
                                              : Words{builder.CreateNot(scalar(term.operands[0]))};
        case TermOp::Select:
            return emit_selects({id}).front();
        case TermOp::Single:
            return value(term.operands[0]);
        case TermOp::Some:
            return {sets.some(value(term.operands[0]))};
        case TermOp::Many:
            return {sets.some(sets.without_lowest(value(term.operands[0])))};
        case TermOp::Count:
            return {sets.count(value(term.operands[0]))};
        case TermOp::Nth:
            return emit_nth(term);
        case TermOp::Spread:
        case TermOp::Ride:
            return emit_movement(term);
        case TermOp::Closure:
            return emit_closure(term);
        case TermOp::Call:
            return emit_call(term);
        case TermOp::Add:
            return {sets.lanes() > 1 && !functions_.target.counts_lanes ? emit_sum(id) : emit_arithmetic(term)};
        default:
            return {emit_arithmetic(term)};
    }
}

Words TermEmitter::emit_logic(const Term& term) {
    TermId first = term.operands[0];
    TermId second = term.operands[1];
    const bool is_and = term.op == TermOp::And;
    if (term.type == ir::Type::Set) {
        // The other operand lies within the board, so a complement need not.
        if (is_and && terms_.is(first, TermOp::Not)) {
            std::swap(first, second);
        }
        const Words left = value(first);
        if (is_and && terms_.is(second, TermOp::Not)) {
            return sets.both(left, sets.invert(value(terms_[second].operands[0])));
        }
        return is_and ? sets.both(left, value(second)) : sets.either(left, value(second));
    }
    // All calls cost alike as terms, but a search for moves is dearer than a formula.
    const auto effort = [&](TermId id) {
        const bool searches = terms_.is(id, TermOp::Call) && !functions_.program.functions[terms_[id].value].formula;
        return std::pair(searches, terms_.facts(id).cost);
    };
    if (effort(first) > effort(second) && is_dear(first)) {
        std::swap(first, second);
    }
    Value* left = scalar(first);
    const Words right =
        is_dear(second) ? when(is_and ? left : builder.CreateNot(left), zero(term.type), [&] { return value(second); })
                        : value(second);
    return {is_and ? builder.CreateAnd(left, right[0]) : builder.CreateOr(left, right[0])};
}

std::vector<Words> TermEmitter::emit_selects(const std::vector<TermId>& ids) {
    Value* condition = scalar(terms_[ids.front()].operands[0]);
    const auto arms = [&](std::size_t operand) {
        std::vector<Words> made;
        if (std::ranges::none_of(ids, [&](TermId id) { return is_dear(terms_[id].operands[operand]); })) {
            for (const TermId id : ids) {
                made.push_back(value(terms_[id].operands[operand]));
            }
            return made;
        }
        std::vector<Cell> cells;
        cells.reserve(ids.size());
        for (const TermId id : ids) {
            cells.emplace_back(builder, zero(terms_[id].type));
        }
        when(operand == 1 ? condition : builder.CreateNot(condition), [&] {
            for (std::size_t i = 0; i < ids.size(); ++i) {
                cells[i].set(value(terms_[ids[i]].operands[operand]));
            }
        });
        std::ranges::transform(cells, std::back_inserter(made), &Cell::get);
        return made;
    };
    std::vector<Words> made = arms(1);
    const std::vector<Words> otherwise = arms(2);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        made[i] = sets.select(condition, made[i], otherwise[i]);
    }
    return made;
}

Words TermEmitter::emit_movement(const Term& term) {
    const TermId start = term.operands[0];
    const bool by_table = sets.lanes() == 1 && terms_.facts(start).single;
    if (term.op == TermOp::Spread) {
        return by_table && term.offsets.size() > 2 ? sets.spread_from(index(start), term.offsets)
                                                   : sets.spread(value(start), term.offsets);
    }
    const Words through = value(term.operands[1]);
    return by_table ? sets.ride_from(index(start), term.offsets[0], through)
                    : sets.ride(value(start), term.offsets[0], through, terms_.shape(term.operands[1]).may_squares);
}

Words TermEmitter::emit_closure(const Term& term) {
    const Words start = value(term.operands[0]);
    return when(sets.some(start), start, [&] {
        Cell reached(builder, start);
        hoist(term.operands[1]);
        repeat([&] {
            const Words before = reached.get();
            bind(static_cast<int>(term.value), before);
            const Words after = sets.either(before, value(term.operands[1]));
            reached.set(after);
            return builder.CreateAnd(sets.some(sets.toggle(before, after)), active);
        });
        return reached.get();
    });
}

Words TermEmitter::emit_nth(const Term& term) {
    const Words set = value(term.operands[0]);
    Value* n = scalar(term.operands[1]);
    if (n == sets.number(0)) {
        return sets.lowest(set);
    }
    Cell rest(builder, sets.select(builder.CreateICmpSLT(n, sets.number(0)), zero(term.type), set));
    Cell skips(builder, {n});
    repeat([&] {
        const Words left = rest.get();
        Value* count = skips.get()[0];
        Value* goes_on = builder.CreateAnd(builder.CreateICmpSGT(count, sets.number(0)), sets.some(left));
        rest.set(sets.select(goes_on, sets.without_lowest(left), left));
        skips.set({builder.CreateSub(count, sets.number(1))});
        return goes_on;
    });
    return sets.lowest(rest.get());
}

Words TermEmitter::emit_call(const Term& term) {
    std::vector<Value*> words{active};
    for (const TermId operand : term.operands) {
        llvm::append_range(words, value(operand));
    }
    llvm::Function* callee = functions_.get(static_cast<passes::FunctionId>(term.value), sets.lanes());
    llvm::CallInst* call = builder.CreateCall(callee, words);

    Words result = zero(term.type);
    for (unsigned i = 0; i < result.size(); ++i) {
        result[i] = builder.CreateExtractValue(call, i);
    }
    return result;
}

Value* TermEmitter::emit_sum(TermId id) {
    std::vector<Words> counted;
    Value* total = sets.number(0);
    const auto add = [&](TermId part) {
        if (terms_.is(part, TermOp::Count)) {
            counted.push_back(value(terms_[part].operands[0]));
        } else {
            total = builder.CreateAdd(scalar(part), total);
        }
    };
    std::vector<TermId> parts;
    for (; terms_.is(id, TermOp::Add); id = terms_[id].operands[0]) {
        parts.push_back(terms_[id].operands[1]);
    }
    add(id);
    std::for_each(parts.rbegin(), parts.rend(), add);
    return builder.CreateAdd(sets.count_together(counted), total);
}

Value* TermEmitter::emit_arithmetic(const Term& term) {
    Value* a = scalar(term.operands[0]);
    Value* b = scalar(term.operands[1]);
    switch (term.op) {
        case TermOp::Equal:
            return builder.CreateICmpEQ(a, b);
        case TermOp::Less:
            return builder.CreateICmpSLT(a, b);
        case TermOp::Add:
            return builder.CreateAdd(a, b);
        case TermOp::Subtract:
            return builder.CreateSub(a, b);
        case TermOp::Multiply:
            return builder.CreateMul(a, b);
        default:
            break;
    }
    // The processor traps on a divisor of 0, and on -1 with the least number. For both, a * b is the quotient wanted.
    Value* traps = builder.CreateICmpULE(builder.CreateAdd(b, sets.number(1)), sets.number(1));
    Value* divisor = builder.CreateSelect(traps, sets.number(1), b);
    return term.op == TermOp::Remainder
               ? builder.CreateSRem(a, divisor)
               : builder.CreateSelect(traps, builder.CreateMul(a, b), builder.CreateSDiv(a, divisor));
}

}  // namespace ferz::codegen
