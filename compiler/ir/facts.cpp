#include "compiler/ir/facts.h"

#include <unordered_set>

namespace ferz::ir {

runtime::Facts prove_facts(const Game& game, const Layout& layout) {
    runtime::Facts facts{.pieces = {game.players.size(), std::vector<runtime::PieceFacts>(game.kinds.size())}};
    add_symmetries(game, layout, facts);
    add_action_facts(game, facts);
    add_ending_facts(game, facts);
    return facts;
}

void visit(const Game& game, ExprId id, const std::function<bool(ExprId)>& visitor) {
    std::unordered_set<ExprId> seen;
    for (std::vector<ExprId> pending{id}; !pending.empty();) {
        const ExprId at = pending.back();
        pending.pop_back();
        if (at != ExprId::none && seen.insert(at).second && visitor(at)) {
            pending.insert(pending.end(), game[at].operands.begin(), game[at].operands.end());
        }
    }
}

}  // namespace ferz::ir
