// What the rules do to a position outside a move. Each throws InputError with the rules' own refusal.
#pragma once

#include "runtime/game/game.h"

namespace ferz::runtime {

/// Runs that of the player to move.
void run_procedure(const Game& game, const PerPlayer<ProcedureId>& procedures, Position& position);

void check_invariants(const Game& game, const Position& position);

/// The turn passes with no move, as records allow.
Position after_null_move(const Game& game, Position position);

}  // namespace ferz::runtime
