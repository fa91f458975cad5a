#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/eval/movement.h"

namespace ferz::solve {
class Endgames;
}

namespace ferz::search {

/// What a square means to a piece. The numbers are the evaluation's features, which its weights multiply.
struct SquareFacts {
    /// Its mobility here, less its mean.
    double reach = 0;
    /// From -1 in a corner to 1 in the middle.
    double centre = 0;
    /// From 0 on its owner's first rank to 1 on the last.
    double advance = 0;
    /// From 0 on the middle file, as its owner sees the board, to 1 on the outermost.
    double flank = 0;
    /// 1 when one move from becoming something else, or from a square that wins; less with each further move.
    double promotion = 0;
    double goal = 0;
    /// For a royal piece: from -1 where it is most easily beaten to 1.
    double haven = 0;

    Squares quiet;
    Squares captures;
    /// For a pawn: where quiet moves can bring it, and those squares with all that it would attack on the way.
    Squares path;
    Squares front;
    /// The squares straight ahead, and all those of the two files beside it.
    Squares ahead;
    Squares beside;
};

struct KindFacts {
    bool royal = false;
    /// It is weak and never retreats. The evaluation calls any such piece a pawn.
    bool is_pawn_like = false;
    /// It moves two squares at the most.
    bool slow = false;
    bool has_goal = false;
    /// For a royal piece: it can be beaten only on a few squares.
    bool has_traps = false;
    /// Its mean number of targets, by stage.
    std::array<double, stage_count> mobility{};
    /// The share of the board that one such piece can reach.
    double coverage = 0;
};

/// What the search needs of an action, packed.
struct ActionInfo {
    /// The bit at which a move holds the square. The mask is 0 if it has none.
    std::uint8_t from_shift = 0;
    std::uint8_t from_mask = 0;
    std::uint8_t to_shift = 0;
    std::uint8_t to_mask = 0;
    /// As in `runtime::ActionFacts`.
    bool plain = false;
    bool irreversible = false;
    /// The captures that may follow on its target can be counted off.
    bool starts_exchange = false;
    bool promotes = false;
    /// Its piece, before and after; the first kind if it has none.
    KindId piece{};
    KindId result{};
    /// `Pieces::index` of its piece on the first square; another number if it has none.
    std::uint16_t piece_base = 0;

    Square from(Move move) const { return static_cast<Square>((move >> from_shift) & from_mask); }
    Square to(Move move) const { return static_cast<Square>((move >> to_shift) & to_mask); }
};

/// How hard to probe. The interpreter is too slow for a thorough look.
enum class Effort : std::uint8_t { Glance, Thorough };

/// What the engine makes of the proved facts, and what it estimates by trying moves. The same rules and effort give the
/// same knowledge.
struct Knowledge {
    /// `game` must outlive this.
    Knowledge(const Game& game, const Position& start, Effort effort);

    const SquareFacts& at(Piece piece, Square square) const { return squares[pieces.index(piece, square)]; }
    const KindFacts& operator[](KindId kind) const { return kinds[slot(kind)]; }
    const ActionInfo& action(Move move) const { return actions[runtime::action_index(move)]; }
    /// In steps to a neighbouring square.
    int distance(Square a, Square b) const { return distances[(slot(a) * pieces.cells()) + slot(b)]; }

    /// Whether a move is worth having, so that a position is at least as good as it would be after a pass.
    bool rewards_tempo() const { return rewards_tempo_; }
    /// The position with the turn handed to `player`. `result` is another position of this game.
    void pass(const Position& position, PlayerId player, Position& result) const;

    const Game& game;
    Position start;
    const runtime::Facts& facts;
    /// Null for a game that has no tables.
    solve::Endgames* endgames = nullptr;
    Pieces pieces;
    /// Most moves give way to others, as where captures are compulsory.
    bool has_compulsory_moves = false;
    /// Taking a piece that is not royal may end the game.
    bool has_vital_commoners = false;
    Survey survey;
    std::vector<KindFacts> kinds;
    std::vector<SquareFacts> squares;
    std::vector<ActionInfo> actions;
    /// By player: a bit for each player who wins whenever that one does.
    std::vector<unsigned> teams;
    std::vector<std::uint8_t> distances;
    int greatest_distance = 1;
    /// By square: itself and its neighbours.
    std::vector<Squares> surroundings;
    /// By two squares, as many words as a set has: those between them on a straight line, or else all.
    std::vector<ferz_word> between;
    /// Likewise by `Pieces::index`: the squares from which such a piece was seen to capture on that one.
    std::vector<ferz_word> attacked_from;
    std::vector<KindId> royals;

private:
    bool rewards_tempo_ = false;
};

}  // namespace ferz::search
