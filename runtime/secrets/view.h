#pragma once

#include <optional>
#include <vector>

#include "runtime/game/record.h"

namespace ferz::runtime {

bool holds(const Game& game, const Position& position, const Secret& secret);
/// Whether the rules keep anything from `player` in this position.
bool conceals(const Game& game, const Position& position, PlayerId player);
bool conceals_from_anyone(const Game& game, const Position& position);

/// One player's eyes. The Game must outlive this.
class Viewer {
public:
    /// `start` is the game's, wherever a record begins.
    Viewer(const Game& game, Position start, PlayerId player);

    const Game& game() const { return *game_; }
    PlayerId player() const { return player_; }
    /// The game's start, which everybody knows.
    const Position& start() const { return start_; }

    /// The position without its hidden pieces, and with hidden state as it was at the start.
    Position seen(const Position& position) const;

private:
    const Game* game_;
    PlayerId player_;
    Position start_;
};

Record first_plies(Record record, std::size_t plies);

/// How often the turn of the player who made this ply has come round since.
int turns_since(const Record& record, std::size_t ply);
/// Whether `player` made this ply, or it has been revealed, or nothing has been hidden from them at some time since.
bool knows_ply(const Record& record, std::size_t ply, PlayerId player);
/// The same for every ply.
std::vector<bool> known_plies(const Record& record, PlayerId player);
/// How many of the first plies `player` knows all of. Later ones may be known too.
std::size_t plies_known(const Record& record, PlayerId player);

/// All that one player knows of a game in progress. It does not even tell how many plies the others made unseen.
struct View {
    View(const Record& record, Position start, PlayerId player);

    struct Ply {
        /// As seen.
        Position before;
        Move move = 0;
    };

    Viewer viewer;
    /// The game as far as all of it is known, or the start. Absent if it began at a FEN whose secrets are not yet out.
    std::optional<Record> known;
    /// The plies since then that the player made, or that have been revealed.
    std::vector<Ply> plies;
    /// The present position, as seen.
    Position position;
    /// In increasing order; none unless it is this player's turn. Under an umpire they are not known: each must be
    /// judged without regard to the others, so that the best is the first that trying them all would have found legal.
    std::vector<Move> moves;
};

}  // namespace ferz::runtime
