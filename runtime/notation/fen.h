#pragma once

#include <string>
#include <string_view>

#include "runtime/game/game.h"

namespace ferz::runtime {

/// Throws InputError, placed at the game's `start`, if the start breaks the game's own rules.
Position start_position(const Game& game);

/// Throws InputError for a FEN that is malformed, ambiguous or impossible.
Position read_fen(const Game& game, std::string_view fen);

/// Holds the whole state: `read_fen` gives the same words back. Another notation holds only what its fields do.
std::string write_fen(const Game& game, const Position& position, const Notation* notation = nullptr);

/// The piece as FEN writes it, without layer and mark signs: `K`, `+p`, `gK`.
std::string piece_text(const Description& description, Piece piece);

}  // namespace ferz::runtime
