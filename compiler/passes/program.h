#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "compiler/passes/term.h"

namespace ferz::passes {

/// A position, as a term for each variable.
using State = std::vector<TermId>;

/// The loops that find moves. The same blocks run on one position or on one in each lane.
struct Block {
    enum class Kind : std::uint8_t {
        Group,    ///< runs `body`
        Guard,    ///< runs `body` if `term` holds
        Loop,     ///< runs `body` with choice number `choice` on each square of `term`
        Compute,  ///< works out `term` here, for the blocks that follow
        Tally,    ///< adds the number `term` to the count; or, if the condition `term` holds, there is a move;
                  ///< or, in a fold, takes in a move's measure
        Emit,     ///< lists `action` with the choices `squares`
    };

    Kind kind = Kind::Group;
    TermId term{};
    int choice = 0;
    ir::ActionId action{};
    std::vector<TermId> squares;
    std::vector<Block> body;
};

/// What is wanted of a set of moves.
enum class Consumer : std::uint8_t { Count, Any, List, Fold };

struct Function {
    std::string name;
    /// Int for a count and Bool for "any move".
    Type type = Type::Bool;
    /// The result; without one, `body` tallies it.
    std::optional<TermId> formula;
    Block body;
    /// The variables that it reads.
    std::vector<ir::VariableId> parameters;
    /// `body` gives the union or the greatest of its tallies, and may call this very function.
    bool folds = false;
};

using Values = std::map<ir::VariableId, TermId>;

/// Makes any of one player's moves, so that moves of different actions can be made side by side.
struct Batch {
    struct Patch {
        std::vector<ir::ActionId> actions;
        /// The condition that the move's action is one of them.
        TermId applies{};
        Values values;
        /// Whether it is worth a branch to skip it when no lane needs it.
        bool costly = false;
    };

    /// The commonest result of a move, and how the other actions differ from it.
    Values values;
    std::vector<Patch> patches;
};

/// Why an action's moves are found as they are.
struct Remark {
    ir::ActionId action{};
    std::string counting;
    std::vector<std::string> legality;
};

/// One player's pieces of one kind, and the squares that the one on choice 0 attacks and can go to.
struct AttackMap {
    TermId pieces{};
    TermId attacks{};
    TermId targets{};
};

/// One ply of a random game, by one player. Its moves are those of `Program::list`.
struct Playout {
    TermId has_claim{};
    Batch make;
};

/// A game's entry points, ready for a code generator. Those not asked for are absent.
struct Program {
    explicit Program(const ir::Game& game) : terms(game) {}

    Terms terms;
    std::deque<Function> functions;
    std::vector<Remark> remarks;
    /// Roughly, the instructions in all its code.
    std::int64_t operations = 0;

    std::optional<TermId> count;
    std::optional<TermId> ending;
    std::optional<TermId> threatened;
    std::optional<TermId> claim;
    std::optional<TermId> status;

    // By owner.
    std::vector<std::vector<AttackMap>> attack_maps;
    /// The pieces that attack choice 0.
    std::vector<TermId> attackers;

    // By the player to move.
    std::vector<Block> list;
    std::vector<Block> list_groups;
    std::vector<Batch> make;
    /// The same moves, arranged for lanes.
    std::vector<Batch> sum_after;
    /// As `sum_after`, for the variables that `replies` reads.
    std::vector<Batch> count_after;
    /// The number of moves after one of this player's, over the variables as they are then.
    std::vector<TermId> replies;
    /// The same two for `status_after`.
    std::vector<Batch> status_after;
    std::vector<TermId> later_status;
    std::vector<Playout> playouts;

    const Function& operator[](FunctionId id) const { return functions[slot(id)]; }
};

/// The position before the move.
State present_state(Terms& terms);
std::vector<ir::VariableId> all_variables(const ir::Game& game);
/// The variables that a term or block reads, in order.
std::vector<ir::VariableId> variables_read(const Terms& terms, const Block& block);
std::vector<ir::VariableId> variables_read(const Terms& terms, TermId term);

}  // namespace ferz::passes
