#include "compiler/codegen/parts.h"

#include <algorithm>
#include <set>

namespace ferz::codegen {
namespace {

class CallFinder {
public:
    explicit CallFinder(const passes::Program& program) : program_(program) {}

    void search(passes::TermId term, int lanes) {
        program_.terms.visit(term, [&](passes::TermId id) {
            if (program_.terms.is(id, passes::TermOp::Call)) {
                call(static_cast<std::size_t>(program_.terms[id].value), lanes);
            }
            return program_.terms.facts(id).calls;
        });
    }

    void search(const passes::Block& block, int lanes) {
        search(block.term, lanes);
        for (const passes::Block& inner : block.body) {
            search(inner, lanes);
        }
    }

    void search(const passes::Batch& batch, int lanes) {
        for (const auto& value : batch.values) {
            search(value.second, lanes);
        }
        for (const passes::Batch::Patch& patch : batch.patches) {
            for (const auto& value : patch.values) {
                search(value.second, lanes);
            }
        }
    }

    void search(const std::vector<passes::AttackMap>& maps, int lanes) {
        for (const passes::AttackMap& map : maps) {
            search(map.attacks, lanes);
            search(map.targets, lanes);
        }
    }

    std::vector<Part> parts;

private:
    void call(std::size_t index, int lanes) {
        const passes::Function& function = program_.functions[index];
        lanes = lanes > 1 && goes_lane_by_lane(program_, function) ? 1 : lanes;
        const Part part{Part::Kind::Function, index, lanes};
        if (!seen_.insert(part).second) {
            return;
        }
        if (is_own_part(function)) {
            parts.push_back(part);
        }
        search(function.formula.value_or(program_.terms.no()), lanes);
        search(function.body, lanes);
    }

    const passes::Program& program_;
    std::set<Part> seen_;
};

bool calls_fold(const passes::Program& program, const passes::Block& block) {
    bool found = false;
    program.terms.visit(block.term, [&](passes::TermId id) {
        found =
            found || (program.terms.is(id, passes::TermOp::Call) && program.functions[program.terms[id].value].folds);
        return program.terms.facts(id).calls;
    });
    return found || std::ranges::any_of(block.body, [&](const auto& inner) { return calls_fold(program, inner); });
}

}  // namespace

bool goes_lane_by_lane(const passes::Program& program, const passes::Function& function) {
    return function.folds && calls_fold(program, function.body);
}

const passes::Function* only_count(const passes::Program& program, std::size_t player) {
    const passes::Term& replies = program.terms[program.replies[player]];
    return replies.op == passes::TermOp::Call ? &program.functions[replies.value] : nullptr;
}

std::vector<Part> find_parts(const passes::Program& program, int lanes) {
    CallFinder finder(program);
    const auto add = [&](Part::Kind kind, const auto& by_player, int width) {
        for (std::size_t player = 0; player < by_player.size(); ++player) {
            finder.parts.push_back({kind, player, width});
            finder.search(by_player[player], width);
        }
    };
    add(Part::Kind::List, program.list, 1);
    add(Part::Kind::ListGroups, program.list_groups, 1);
    for (std::size_t player = 0; player < program.replies.size(); ++player) {
        if (const passes::Function* only = only_count(program, player)) {
            finder.search(only->body, lanes);
        } else {
            finder.search(program.replies[player], lanes);
        }
    }
    add(Part::Kind::CountAfter, program.count_after, lanes);
    add(Part::Kind::SumAfter, program.sum_after, lanes);
    for (std::size_t player = 0; player < program.playouts.size(); ++player) {
        finder.parts.push_back({Part::Kind::PlayLanes, player, lanes});
        finder.search(program.list[player], lanes);
        finder.search(program.playouts[player].has_claim, lanes);
        finder.search(program.playouts[player].make, lanes);
    }
    add(Part::Kind::Make, program.make, 1);
    add(Part::Kind::StatusAfter, program.status_after, 1);
    for (const passes::TermId status : program.later_status) {
        finder.search(status, 1);
    }
    add(Part::Kind::AttackMaps, program.attack_maps, 1);
    for (const passes::TermId attackers : program.attackers) {
        finder.search(attackers, 1);
    }
    for (const auto& formula : {program.count, program.ending, program.threatened, program.claim, program.status}) {
        finder.search(formula.value_or(program.terms.no()), 1);
    }
    finder.parts.push_back({Part::Kind::Entries});
    return finder.parts;
}

}  // namespace ferz::codegen
