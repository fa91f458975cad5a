#include <deque>
#include <set>
#include <unordered_set>

#include "compiler/passes/limits.h"
#include "compiler/passes/passes.h"

namespace ferz::passes {
namespace {

/// What a loop, a branch or a listed move takes for each word of a set.
constexpr int block_cost = 8;

/// Counts a term as the code generator emits it: once for as long as its value is in reach.
class Reckoning {
public:
    explicit Reckoning(const Program& program) : program_(program) {}

    /// Code that is compiled apart from the rest, with its own copy of each short formula that it calls.
    template <typename Code>
    void add_part(const Code& code) {
        scope([&] { add(code); });
        for (; !pending_.empty(); pending_.pop_front()) {
            scope([&] { add(pending_.front()); });
        }
        called_.clear();
    }

    std::int64_t operations() const { return operations_; }

private:
    void charge(std::int64_t cost) {
        operations_ += cost * program_.terms.game().board.word_count();
        if (operations_ > limits::operations) {
            limits::refuse(limits::operations, "operations");
        }
    }

    void scope(const std::function<void()>& body) {
        const std::size_t known = order_.size();
        body();
        for (; order_.size() > known; order_.pop_back()) {
            in_reach_.erase(order_.back());
        }
    }

    void add(TermId id) {
        if (!in_reach_.insert(id).second) {
            return;
        }
        order_.push_back(id);
        const Term& term = program_.terms[id];
        for (const TermId operand : term.operands) {
            add(operand);
        }
        if (term.op != TermOp::Call) {
            charge(term.op == TermOp::Closure ? block_cost : own_cost(term));
            return;
        }
        charge(std::ssize(term.operands));
        const std::optional<TermId>& formula = program_[static_cast<FunctionId>(term.value)].formula;
        if (formula && called_.insert(*formula).second) {
            pending_.push_back(*formula);
        }
    }

    void add(const Block& block) {
        add(block.term);
        charge(block.kind == Block::Kind::Compute || block.kind == Block::Kind::Group ? 0 : block_cost);
        scope([&] {
            for (const Block& inner : block.body) {
                add(inner);
            }
        });
    }

    void add(const Values& values) {
        charge(std::ssize(values));
        for (const auto& value : values) {
            add(value.second);
        }
    }

    void add(const std::vector<AttackMap>& maps) {
        for (const AttackMap& map : maps) {
            scope([&] {
                add(map.attacks);
                add(map.targets);
            });
        }
    }

    void add(const Batch& batch) {
        add(batch.values);
        for (const Batch::Patch& patch : batch.patches) {
            scope([&] { add(patch.values); });
        }
    }

    const Program& program_;
    std::int64_t operations_ = 0;
    std::unordered_set<TermId> in_reach_;
    std::vector<TermId> order_;
    std::set<TermId> called_;
    std::deque<TermId> pending_;
};

}  // namespace

std::int64_t check_code_size(const Program& program) {
    Reckoning reckoning(program);
    const auto add_all = [&](const auto&... lists) {
        const auto add_each = [&](const auto& parts) {
            for (const auto& part : parts) {
                reckoning.add_part(part);
            }
        };
        (add_each(lists), ...);
    };
    add_all(program.list, program.list_groups, program.make, program.sum_after, program.count_after,
            program.status_after, program.later_status, program.attack_maps, program.attackers);
    for (std::size_t player = 0; player < program.playouts.size(); ++player) {
        reckoning.add_part(program.list[player]);
        reckoning.add_part(program.playouts[player].make);
    }
    for (const Function& function : program.functions) {
        reckoning.add_part(function.body);
    }
    for (const std::optional<TermId>& formula :
         {program.count, program.ending, program.threatened, program.claim, program.status}) {
        reckoning.add_part(formula.value_or(program.terms.no()));
    }
    return reckoning.operations();
}

}  // namespace ferz::passes
