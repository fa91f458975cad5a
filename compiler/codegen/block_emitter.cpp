#include "compiler/codegen/block_emitter.h"

namespace ferz::codegen {
namespace {

using llvm::Value;
using passes::Block;

class Counter : public BlockEmitter {
public:
    using BlockEmitter::BlockEmitter;

    Value* result() const { return total_.get()[0]; }

private:
    void emit_leaf(const Block& leaf) override {
        Value* number = emitter_.scalar(leaf.term);
        Value* total = result();
        total_.set({emitter_.builder.CreateSelect(emitter_.active, emitter_.builder.CreateAdd(total, number), total)});
    }

    TermEmitter::Cell total_{emitter_.builder, emitter_.zero(ir::Type::Int)};
};

/// Stops as soon as every lane has a move.
class Finder : public BlockEmitter {
public:
    using BlockEmitter::BlockEmitter;

    Value* result() {
        Builder& builder = emitter_.builder;
        builder.CreateBr(done_);
        done_->moveAfter(builder.GetInsertBlock());
        builder.SetInsertPoint(done_);
        return builder.CreateNot(undecided());
    }

private:
    Value* undecided() override { return searching_.get()[0]; }

    void emit_leaf(const Block& leaf) override {
        Builder& builder = emitter_.builder;
        Value* found = builder.CreateAnd(emitter_.scalar(leaf.term), emitter_.active);
        Value* searching = builder.CreateAnd(undecided(), builder.CreateNot(found));
        searching_.set({searching});
        llvm::BasicBlock* go_on = llvm::BasicBlock::Create(builder.getContext(), "", done_->getParent());
        builder.CreateCondBr(emitter_.sets.any(searching), go_on, done_);
        builder.SetInsertPoint(go_on);
    }

    TermEmitter::Cell searching_{emitter_.builder, {emitter_.active}};
    llvm::BasicBlock* done_ =
        llvm::BasicBlock::Create(emitter_.builder.getContext(), "", emitter_.builder.GetInsertBlock()->getParent());
};

class Folder : public BlockEmitter {
public:
    Folder(TermEmitter& terms, const passes::Terms& facts, ir::Type type)
        : BlockEmitter(terms, facts), folded_(terms.builder, terms.zero(type)) {}

    Words result() const { return folded_.get(); }

private:
    void emit_leaf(const Block& leaf) override {
        const Words measure = emitter_.value(leaf.term);
        const Words old = result();
        Bitboards& sets = emitter_.sets;
        const Words joined = terms_[leaf.term].type == ir::Type::Set
                                 ? sets.either(old, measure)
                                 : sets.select(emitter_.builder.CreateICmpSLT(old[0], measure[0]), measure, old);
        folded_.set(sets.select(emitter_.active, joined, old));
    }

    TermEmitter::Cell folded_;
};

}  // namespace

void BlockEmitter::emit(const Block& block) {
    switch (block.kind) {
        case Block::Kind::Group:
            emit_body(block);
            break;
        case Block::Kind::Guard: {
            Value* holds = emitter_.scalar(block.term);
            emitter_.when(emitter_.builder.CreateAnd(holds, undecided()), [&] { emit_body(block); });
            break;
        }
        case Block::Kind::Loop:
            if (!emit_whole_loop(block)) {
                emit_loop(block);
            }
            break;
        case Block::Kind::Compute:
            emitter_.value(block.term);
            break;
        default:
            emit_leaf(block);
    }
}

void BlockEmitter::emit_body(const Block& block) {
    for (auto inner = block.body.begin(); inner != block.body.end();) {
        std::vector<TermId> together;
        for (; inner != block.body.end() && inner->kind == Block::Kind::Compute; ++inner) {
            together.push_back(inner->term);
        }
        emitter_.compute(std::move(together));
        if (inner != block.body.end()) {
            emit(*inner++);
        }
    }
}

/// Only what every round needs: what lies behind a guard or in an inner loop may never be.
void BlockEmitter::hoist(const Block& block) {
    for (const Block& inner : block.body) {
        emitter_.hoist(inner.term);
    }
}

void BlockEmitter::emit_loop(const Block& loop) {
    Bitboards& sets = emitter_.sets;
    Builder& builder = emitter_.builder;
    const Words domain = emitter_.value(loop.term);
    const auto round = [&](const Words& square, const Words& starting_with_it) {
        emitter_.bind(loop.choice, square, sets.lanes() == 1 ? sets.index(starting_with_it) : nullptr);
        emit_body(loop);
    };
    emitter_.when(builder.CreateAnd(sets.some(domain), undecided()), [&] {
        if (terms_.facts(loop.term).single) {
            round(domain, domain);
            return;
        }
        hoist(loop);
        TermEmitter::Cell rest(builder, sets.select(emitter_.active, domain, sets.constant({})));
        emitter_.repeat([&] {
            const Words squares = rest.get();
            const Words others = sets.without_lowest(squares);
            rest.set(others);
            if (sets.lanes() > 1) {
                emitter_.active = sets.some(squares);
            }
            round(sets.toggle(squares, others), squares);
            return builder.CreateAnd(sets.some(others), undecided());
        });
    });
}

Words emit_fold(TermEmitter& emitter, const passes::Terms& terms, const Block& block, ir::Type type) {
    Folder folder(emitter, terms, type);
    folder.emit(block);
    return folder.result();
}

Value* emit_tally(TermEmitter& emitter, const passes::Terms& terms, const Block& block, ir::Type type) {
    if (type == ir::Type::Int) {
        Counter counter(emitter, terms);
        counter.emit(block);
        return counter.result();
    }
    Finder finder(emitter, terms);
    finder.emit(block);
    return finder.result();
}

}  // namespace ferz::codegen
