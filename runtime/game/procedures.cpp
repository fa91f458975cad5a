#include "runtime/game/procedures.h"

#include "runtime/text/input_error.h"

namespace ferz::runtime {

void run_procedure(const Game& game, const PerPlayer<ProcedureId>& procedures, Position& position) {
    if (const char* refusal = game.run(position, procedures[slot(game.turn(position))])) {
        throw InputError(*refusal != '\0' ? refusal : "a requirement of the rules does not hold");
    }
}

void check_invariants(const Game& game, const Position& position) {
    for (const Invariant& invariant : game.description().invariants[slot(game.turn(position))]) {
        if (!game.evaluate(position, invariant.broken).empty()) {
            throw InputError(invariant.message);
        }
    }
}

Position after_null_move(const Game& game, Position position) {
    run_procedure(game, game.description().on_null_move, position);
    check_invariants(game, position);
    return position;
}

}  // namespace ferz::runtime
