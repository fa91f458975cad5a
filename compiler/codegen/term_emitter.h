#pragma once

#include <functional>
#include <unordered_map>

#include "compiler/codegen/bitboards.h"
#include "compiler/codegen/generate.h"

namespace ferz::codegen {

using passes::TermId;

/// The program's functions as one module sees them, each at the numbers of lanes that it is called with.
class Functions {
public:
    Functions(const passes::Program& program, Target target, llvm::Module& module)
        : program(program), target(target), module_(module) {}

    /// It takes the active lanes, then the words of its parameters, and gives its result's words.
    llvm::Function* get(passes::FunctionId id, int lanes);
    void define(passes::FunctionId id, int lanes);

    const passes::Program& program;
    const Target target;

private:
    llvm::Function* declare(passes::FunctionId id, int lanes);

    llvm::Module& module_;
};

/// Emits terms, each once for as long as its value is in reach.
class TermEmitter {
public:
    using Loader = std::function<Words(ir::VariableId)>;
    using Body = std::function<void()>;

    TermEmitter(Functions& functions, Builder& builder, int lanes, Loader load);

    Words value(TermId id);
    llvm::Value* scalar(TermId id) { return value(id)[0]; }
    /// Emits the terms. Those that choose by one condition share its branches, and so the work that they have in
    /// common.
    void compute(std::vector<TermId> ids);
    /// The number of a term's only square.
    llvm::Value* index(TermId id);
    Words zero(ir::Type type) const;

    /// Gives a choice, a frontier or the action's index its value, until the present scope ends.
    void bind(int number, Words value, llvm::Value* index = nullptr);
    /// Emits now the parts of a term that depend on nothing bound later.
    void hoist(TermId id);
    /// Runs `body` and forgets what it emitted and bound, as when its code may not be reached.
    void scope(const Body& body);
    /// Runs `body` if `condition` holds in an active lane, with only those lanes active.
    void when(llvm::Value* condition, const Body& body);
    /// What `body` gives, run as by `when`; or `otherwise`, if it was skipped.
    Words when(llvm::Value* condition, const Words& otherwise, const std::function<Words()>& body);
    /// Repeats `body`, at least once, while the condition that it gives holds in some lane.
    void repeat(const std::function<llvm::Value*()>& body);

    /// A value that changes in loops and branches.
    class Cell {
    public:
        Cell(Builder& builder, const Words& initial);
        Words get() const;
        void set(const Words& value);

    private:
        Builder& builder_;
        std::vector<llvm::AllocaInst*> slots_;
    };

    Builder& builder;
    Bitboards sets;
    /// The lanes whose results matter. The others may hold anything.
    llvm::Value* active;
    /// By `passes::Argument`.
    std::vector<Words> arguments;

private:
    struct Bound {
        Words value;
        llvm::Value* index = nullptr;
    };

    Words keep(TermId id, Words made);
    Words emit(TermId id);
    Words emit_logic(const passes::Term& term);
    /// They have one condition.
    std::vector<Words> emit_selects(const std::vector<TermId>& ids);
    Words emit_movement(const passes::Term& term);
    Words emit_closure(const passes::Term& term);
    Words emit_nth(const passes::Term& term);
    Words emit_call(const passes::Term& term);
    llvm::Value* emit_sum(TermId id);
    llvm::Value* emit_arithmetic(const passes::Term& term);
    /// Whether what is left to emit of a term is worth a branch to avoid.
    bool is_dear(TermId id) const;

    Functions& functions_;
    const passes::Terms& terms_;
    Loader load_;
    std::unordered_map<TermId, Words> values_;
    std::vector<TermId> emitted_;
    std::array<Bound, passes::binding_count> bindings_;
    passes::Bindings bound_ = 0;
    /// Repeats included.
    std::int64_t emissions_ = 0;
};

}  // namespace ferz::codegen
