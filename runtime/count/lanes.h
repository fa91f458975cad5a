#pragma once

#include <vector>

#include "runtime/game/game.h"

namespace ferz::runtime {

/// The games that `play_lanes` steps side by side. A lane that was never started has no ply to play.
class Lanes {
public:
    explicit Lanes(const Game& game)
        : game_(game.table()), rows_(std::size_t{game_.state_words + 2} * game_.playout_lanes) {}

    void start(int lane, const Position& position, std::uint64_t seed, int plies) {
        for (std::size_t row = 0; row < game_.state_words; ++row) {
            at(row, lane) = position.data()[row];
        }
        // The generator's two fixed points are 0 and a state above 2^63.
        at(game_.state_words, lane) = (seed >> 2U) | (ferz_word{1} << 62U);
        at(game_.state_words + 1, lane) = plies;
    }

    /// Gives a bit for each lane that cannot go on.
    unsigned play() { return game_.play_lanes(game_.context, rows_.data()); }

    /// Gives the plies that the lane has left.
    int read(int lane, Position& position) {
        for (std::size_t row = 0; row < game_.state_words; ++row) {
            position.data()[row] = at(row, lane);
        }
        return static_cast<int>(at(game_.state_words + 1, lane));
    }

private:
    ferz_word& at(std::size_t row, int lane) { return rows_[(row * game_.playout_lanes) + lane]; }

    const ferz_game& game_;
    std::vector<ferz_word> rows_;
};

}  // namespace ferz::runtime
