#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "runtime/search/transposition_table.h"

namespace ferz::search {

/// How well moves have done: quiet ones anywhere and after each of the last two moves, and others by what they gain.
class History {
public:
    /// Stands for a piece and its target. Large games share these numbers, which only blurs the order of moves.
    enum class Gesture : std::uint16_t {};
    static constexpr std::size_t gesture_count = 1024;
    using Context = std::array<Gesture, 2>;

    static constexpr int limit = 16384;

    void clear() {
        std::ranges::fill(moves_, 0);
        std::ranges::fill(replies_, 0);
        std::ranges::fill(captures_, 0);
    }

    /// For a move that proved best at this depth.
    static int bonus(int depth) { return std::min((160 * depth) - 80, 1600); }

    int score(runtime::Move move, Gesture gesture, const Context& context) const {
        return moves_[index(move)] + replies_[index(context[0], gesture)] + replies_[index(context[1], gesture)];
    }

    void reward(runtime::Move move, Gesture gesture, const Context& context, int bonus) {
        pull(moves_[index(move)], bonus);
        for (const Gesture earlier : context) {
            pull(replies_[index(earlier, gesture)], bonus);
        }
    }

    int capture_score(Gesture gesture, int gain) const { return captures_[index(gesture, gain)]; }
    void reward_capture(Gesture gesture, int gain, int bonus) { pull(captures_[index(gesture, gain)], bonus); }

private:
    static constexpr std::size_t move_count = 1U << 15U;
    /// A gain's remainder by this prime stands for the piece taken.
    static constexpr std::size_t gain_count = 31;

    static std::size_t index(runtime::Move move) { return move_key(move) % move_count; }
    static std::size_t index(Gesture earlier, Gesture gesture) {
        return (runtime::slot(earlier) * gesture_count) + runtime::slot(gesture);
    }
    static std::size_t index(Gesture gesture, int gain) {
        return (runtime::slot(gesture) * gain_count) + (static_cast<unsigned>(gain) % gain_count);
    }
    /// The nearer an entry is to the limit, the less it moves toward it.
    static void pull(std::int16_t& entry, int bonus) {
        entry = static_cast<std::int16_t>(entry + bonus - (entry * std::abs(bonus) / limit));
    }

    std::vector<std::int16_t> moves_ = std::vector<std::int16_t>(move_count);
    LargeTable<std::int16_t> replies_ = LargeTable<std::int16_t>(gesture_count * gesture_count);
    std::vector<std::int16_t> captures_ = std::vector<std::int16_t>(gesture_count * gain_count);
};

}  // namespace ferz::search
