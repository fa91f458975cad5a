#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "runtime/game/move.h"

namespace ferz::runtime {

/// Gathers the moves of several positions that have one player to move, so that positions with few still fill the
/// lanes.
class MoveBatch {
public:
    explicit MoveBatch(const ferz_game& game)
        : game_(game), rows_(static_cast<std::size_t>(game.state_words) * game.lanes) {}

    bool full() const { return positions_ == game_.lanes; }

    /// Takes all of a position's legal moves. The batch is not full.
    void add(const ferz_word* state) {
        std::size_t count = 0;
        while ((count = game_.list(game_.context, state, &moves_[size_], moves_.size() - size_)) >=
               moves_.size() - size_) {
            make_room(count);
        }
        keep(state, count);
    }

    /// Takes some of them.
    void add(const ferz_word* state, std::span<const Move> moves) {
        make_room(moves.size());
        std::ranges::copy(moves, &moves_[size_]);
        keep(state, moves.size());
    }

    /// Counts the replies to all the moves, and empties the batch.
    std::uint64_t finish() {
        const std::size_t size = std::exchange(size_, 0);
        positions_ = 0;
        return size == 0 ? 0 : game_.count_after(game_.context, rows_.data(), moves_.data(), size, parents_.data());
    }

private:
    /// The lanes of a move that is not there are read too.
    static constexpr std::size_t spare = 64;

    void make_room(std::size_t count) {
        moves_.resize(std::max(moves_.size(), 2 * (size_ + count)));
        parents_.resize(moves_.size() + spare);
    }

    void keep(const ferz_word* state, std::size_t count) {
        if (count == 0) {
            return;
        }
        const std::size_t lanes = game_.lanes;
        const std::size_t words = game_.state_words;
        ferz_word* column = &rows_[positions_];
        for (std::size_t word = 0; word < words; ++word) {
            column[word * lanes] = state[word];
        }
        // In whole pieces, since a call to fill a few bytes would cost more.
        for (std::size_t done = 0; done < count; done += spare) {
            std::fill_n(&parents_[size_ + done], spare, static_cast<std::uint8_t>(positions_));
        }
        size_ += count;
        ++positions_;
    }

    const ferz_game& game_;
    std::vector<ferz_word> rows_;
    std::vector<Move> moves_ = std::vector<Move>(1024);
    std::vector<std::uint8_t> parents_ = std::vector<std::uint8_t>(moves_.size() + spare);
    std::size_t size_ = 0;
    std::size_t positions_ = 0;
};

}  // namespace ferz::runtime
