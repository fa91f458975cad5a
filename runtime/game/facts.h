#pragma once

#include <optional>

#include "runtime/game/ids.h"
#include "runtime/game/squares.h"

namespace ferz::runtime {

/// Of one player's pieces of one kind.
struct PieceFacts {
    /// The game's threat is a threat to such pieces.
    bool royal = false;
    /// Their player loses with the last of them, or no position may lack one.
    bool vital = false;
    /// Every ordinary move of theirs leaves them standing on its target, so captures there can be counted off.
    bool lands = false;
    /// An ending that their player wins holds whenever one stands here.
    Squares goal;
    /// If some defeat of their player needs a royal piece to stand on certain squares, those.
    Squares traps;
};

struct ActionFacts {
    /// Its piece ends on `to`, having come from `from` or from off the board.
    bool lands = false;
    /// It lands, and leaves all other squares as they were.
    bool plain = false;
    /// What it always changes a chosen piece into.
    std::optional<KindId> becomes;
    /// No position from before one of its moves can stand again.
    bool irreversible = false;
    /// A requirement asks which other moves its player has, as where captures are compulsory.
    bool yields = false;
};

/// A number in the state at one end of whose range an ending holds that `winner` wins.
struct Counter {
    VariableId variable{};
    std::int64_t target = 0;
    PlayerId winner{};
};

/// Moving every piece and mark so, and renaming the players, changes no move and no ending. Claims of a draw,
/// and those that look back, are left out.
struct Symmetry {
    /// By cell.
    std::vector<Square> squares;
    PerPlayer<PlayerId> players;
};

/// What the compiler has proved from the rules. What is not stated here may still be so.
struct Facts {
    /// By player, then kind.
    PerPlayer<std::vector<PieceFacts>> pieces;
    /// By kind: all that it can be changed into.
    std::vector<std::vector<KindId>> becomes;
    /// As `Description::actions`.
    std::vector<ActionFacts> actions;
    std::vector<Counter> counters;
    /// All but the one that moves nothing.
    std::vector<Symmetry> symmetries;
    /// The sets that every move empties before it sets them anew.
    std::vector<VariableId> lapsing;
    /// Every move of the main phase passes the turn, and is not undone.
    bool alternates = false;
    /// A move of the main phase can add to a hand.
    bool refills_hands = false;
    /// A player wins who has only royal pieces left, or none.
    bool bare_player_wins = false;
    /// Once the main phase is reached, no piece comes onto the board.
    bool captures_are_irreversible = false;
};

}  // namespace ferz::runtime
