#include "runtime/count/playouts.h"

#include <array>
#include <atomic>
#include <chrono>
#include <future>

#include "runtime/count/lanes.h"
#include "runtime/game/chance.h"

namespace ferz::runtime {
namespace {

/// The games that a thread takes at a time.
constexpr std::uint64_t batch = 256;

/// By byte, then n: the number of its n-th set bit.
constexpr auto bits_of_bytes = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        std::size_t n = 0;
        for (unsigned rest = byte; rest != 0; rest &= rest - 1) {
            table[byte][n++] = static_cast<std::uint8_t>(std::countr_zero(rest));
        }
    }
    return table;
}();

/// Without a branch, and without PDEP, which some processors lack and some take hundreds of cycles over.
unsigned nth_bit(std::uint64_t bits, std::uint64_t n) {
    constexpr std::uint64_t ones = 0x0101010101010101U;
    std::uint64_t counts = bits - ((bits >> 1U) & (0x55 * ones));
    counts = (counts & (0x33 * ones)) + ((counts >> 2U) & (0x33 * ones));
    // Each byte gets the number of bits up to its end.
    counts = ((counts + (counts >> 4U)) & (0x0f * ones)) * ones;
    const unsigned place = std::countr_zero(((counts | (0x80 * ones)) - ((n + 1) * ones)) & (0x80 * ones)) - 7;
    return place + bits_of_bytes[(bits >> place) & 0xffU][n - (((counts << 8U) >> place) & 0xffU)];
}

class Playing {
public:
    Playing(const Game& game, const Position& start, const PlayoutOptions& options)
        : game_(game), start_(start), options_(options), positions_{start, start} {}

    /// Plays the games with these numbers.
    void play(std::uint64_t first, std::uint64_t end) {
        if (game_.table().play_lanes != nullptr && game_.description().chance_phases.empty()) {
            play_in_lanes(first, end);
            return;
        }
        for (; first < end; ++first) {
            play_alone(random_for(first));
        }
    }

    Playouts played;

private:
    Random random_for(std::uint64_t number) const {
        return Random(Random(options_.seed).next() ^ Random(number).next());
    }

    void play_in_lanes(std::uint64_t next, std::uint64_t end) {
        const ferz_game& table = game_.table();
        Lanes lanes(game_);
        unsigned playing = 0;
        for (unsigned free = (1U << table.playout_lanes) - 1;;) {
            for (; free != 0 && next < end; free &= free - 1) {
                lanes.start(std::countr_zero(free), start_, random_for(next++).next(), options_.max_plies);
                playing |= free & -free;
            }
            if (playing == 0) {
                return;
            }
            while ((free = lanes.play() & playing) == 0) {
            }
            playing -= free;
            for (unsigned rest = free; rest != 0; rest &= rest - 1) {
                const int left = lanes.read(std::countr_zero(rest), positions_[0]);
                note(positions_[0], options_.max_plies - left);
            }
        }
    }

    void note(const Position& end, int plies) {
        const Outcome* ending = game_.ending(end);
        ++played.outcomes[ending != nullptr ? ending : game_.claim(end)];
        ++played.lengths[plies];
        played.plies += plies;
    }

    [[gnu::flatten]] void play_alone(Random random) {
        Position* position = &(positions_[0] = start_);
        const bool has_chance = !game_.description().chance_phases.empty();
        const Outcome* claim = game_.claim(*position);
        int plies = 0;
        for (; claim == nullptr && plies < options_.max_plies; ++plies) {
            groups_.fill(game_.table(), position->data(), FERZ_ALL_STAGES);
            if (groups_.empty()) {
                break;
            }
            const Move move = has_chance && awaits_chance(game_, *position)
                                  ? draw(game_, *position, random)
                                  : nth_move(groups_, random.below(groups_.move_count()));
            Position& next = positions_[1 - (plies % 2)];
            game_.make(*position, move, next);
            position = &next;
            claim = game_.claim(next);
        }
        note(*position, plies);
    }

    const Game& game_;
    const Position& start_;
    const PlayoutOptions& options_;
    std::array<Position, 2> positions_;
    MoveGroups groups_;
};

}  // namespace

Move nth_move(const MoveGroups& groups, std::uint64_t n) {
    // Counting the groups that come before, unlike stopping at the one, is not mispredicted.
    std::size_t before = 0;
    for (const ferz_group& group : groups) {
        before += static_cast<std::size_t>(group.end <= n);
    }
    const ferz_group& group = groups.begin()[before];
    const std::uint64_t passed =
        groups.begin()[before - static_cast<std::size_t>(before > 0)].end & -static_cast<std::uint64_t>(before > 0);
    return group.first + (group.step * nth_bit(group.squares, n - passed));
}

Playouts play_out(const Game& game, const Position& start, const PlayoutOptions& options) {
    const auto started = std::chrono::steady_clock::now();
    std::atomic<std::uint64_t> next = 0;
    const auto work = [&](bool reports) {
        Playing player(game, start, options);
        for (std::uint64_t first = 0; (first = next.fetch_add(batch)) < options.games;) {
            player.play(first, std::min(first + batch, options.games));
            if (reports && options.progress) {
                options.progress(static_cast<double>(first) / static_cast<double>(options.games));
            }
        }
        return std::move(player.played);
    };
    std::vector<std::future<Playouts>> helpers;
    while (helpers.size() + 1 < std::min<std::uint64_t>(options.threads, options.games / batch)) {
        helpers.push_back(std::async(std::launch::async, work, false));
    }
    Playouts all = work(true);
    for (std::future<Playouts>& helper : helpers) {
        const Playouts more = helper.get();
        const auto add = [](auto& counts, const auto& others) {
            for (const auto& [key, count] : others) {
                counts[key] += count;
            }
        };
        add(all.outcomes, more.outcomes);
        add(all.lengths, more.lengths);
        all.plies += more.plies;
    }
    all.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    return all;
}

}  // namespace ferz::runtime
