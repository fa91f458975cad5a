#include "runtime/compare/random_play.h"

#include <map>
#include <random>

#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"

namespace ferz::runtime {
namespace {

/// The move that undoes the player's last one, if it is legal.
std::optional<Move> move_back(const Record& record, const MoveList& moves) {
    const Game& game = record.game();
    const std::size_t seats = game.description().players.size();
    if (record.moves().size() < seats) {
        return std::nullopt;
    }
    const Move last = record.moves()[record.moves().size() - seats];
    for (const Move move : moves) {
        if (game.from(move) && game.from(move) == game.to(last) && game.to(move) == game.from(last)) {
            return move;
        }
    }
    return std::nullopt;
}

}  // namespace

std::string Finding::where() const {
    std::string line;
    for (const Move move : record.moves()) {
        line += " " + move_text(record.game(), move);
    }
    return "in " + write_fen(record.game(), record.position()) + (line.empty() ? "" : ", after" + line);
}

std::optional<Finding> inspect_random_game(Record record, std::uint64_t seed, int plies, const Inspection& inspect) {
    std::mt19937_64 random(seed);
    int shuffling = 0;
    for (int ply = 0;; ++ply) {
        if (std::optional<std::string> what = inspect(record)) {
            return Finding{std::move(*what), std::move(record)};
        }
        const MoveList moves = record.game().moves(record.position());
        if (moves.empty() || ply == plies) {
            return std::nullopt;
        }
        // Chance alone hardly ever repeats a position, so now and then the players go back and forth.
        shuffling = shuffling > 0 ? shuffling - 1 : random() % 128 == 0 ? 12 : 0;
        const Move any = moves[random() % moves.size()];
        record.play(shuffling > 0 ? move_back(record, moves).value_or(any) : any);
    }
}

std::optional<std::pair<Move, Move>> find_twin_texts(const Game& game, const Position& position) {
    std::map<std::string, Move> seen;
    for (const Move move : game.moves(position)) {
        if (const auto [first, is_new] = seen.try_emplace(move_text(game, move), move); !is_new) {
            return std::pair(first->second, move);
        }
    }
    return std::nullopt;
}

}  // namespace ferz::runtime
