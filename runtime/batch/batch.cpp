#include "runtime/batch/batch.h"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "runtime/game/chance.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/text/input_error.h"

namespace ferz::runtime {
namespace {

/// The bits of the squares in which two moves differ, with the first square's lowest.
Move difference(Move a, Move b) { return (a ^ b) >> 16U; }

float reward(const Outcome& outcome, PlayerId player) {
    const float win = (2.0F * static_cast<float>(outcome.share) / static_cast<float>(outcome.whole)) - 1;
    return outcome.is_draw() ? 0 : outcome.won_by(player) ? win : -win;
}

}  // namespace

Batch::Batch(const Record& start, const ActionSpace& space, std::size_t size, const BatchOptions& options)
    : game_(start.game()),
      space_(space),
      options_(options),
      start_(start),
      first_(start),
      planes_(game_, space.asks_squares() ? space.most_choices() - 1 : 0) {
    if (const Outcome* outcome = start.outcome()) {
        throw InputError(fmt::format("the game is over at its start ({})", outcome->reason));
    }
    constexpr std::size_t slot_bytes = 4096;
    const std::size_t most = max_bytes / (space.size() + planes_.bytes() + slot_bytes);
    if (size < 1 || size > most) {
        throw InputError(fmt::format("a batch of {} has from 1 to {} games, as its limit is {} GB; not {}",
                                     game_.description().name, most, max_bytes >> 30U, size));
    }
    const std::size_t players = game_.description().players.size();
    for (std::size_t player = 0; game_.description().has_secrets() && player < players; ++player) {
        viewers_.emplace_back(game_, start_position(game_), static_cast<PlayerId>(player));
    }
    slots_.resize(size, {first_});
    shown_.resize(size * planes_.words());
    arrays_.observations.resize(size * planes_.bytes());
    arrays_.masks.resize(size * space.size());
    arrays_.rewards.resize(size * players);
    arrays_.turns = arrays_.terminated = arrays_.truncated = std::vector<std::uint8_t>(size);
    seed(options.seed);
    for (std::size_t game = 0; game < size; ++game) {
        reset(game);
    }
}

Record Batch::record(std::size_t game) const {
    Record record = start_;
    for (const Move move : slots_[game].episode.moves()) {
        record.play(move);
    }
    return record;
}

std::vector<std::uint8_t> Batch::observation(std::size_t game, PlayerId player) const {
    std::vector<std::uint8_t> planes(planes_.bytes());
    std::vector<ferz_word> shown(planes_.words());
    show(slots_[game], player, planes.data(), shown.data());
    return planes;
}

void Batch::seed(std::uint64_t seed) {
    Random seeds(seed);
    sampler_ = Random(seeds.next());
    for (Slot& one : slots_) {
        one.dice = Random(seeds.next());
    }
}

void Batch::reset(std::size_t game) {
    const std::size_t players = game_.description().players.size();
    std::fill_n(&arrays_.rewards[game * players], players, 0.0F);
    arrays_.terminated[game] = arrays_.truncated[game] = 0;
    withdraw(game);
    restart(game);
    show(game);
}

void Batch::step(std::span<const std::int64_t> actions) {
    if (actions.size() != size()) {
        throw InputError(fmt::format("the batch has {} games, but there are {} actions", size(), actions.size()));
    }
    for (std::size_t game = 0; game < size(); ++game) {
        check(game, actions[game]);
    }
    std::ranges::fill(arrays_.rewards, 0.0F);
    for (std::size_t game = 0; game < size(); ++game) {
        if (slots_[game].offered > 0) {
            arrays_.terminated[game] = arrays_.truncated[game] = 0;
            act(game);
            show(game);
        }
    }
}

void Batch::sample(std::span<std::int64_t> actions) {
    for (std::size_t game = 0; game < size(); ++game) {
        // The number with the highest lot is the same in whatever order, and however often, they are listed.
        const std::uint64_t salt = sampler_.next();
        std::uint64_t highest = 0;
        for (const Number number : std::span(slots_[game].numbers).first(slots_[game].offered)) {
            std::uint64_t lot = (salt + number) * 0x9e3779b97f4a7c15ULL;
            lot = (lot ^ (lot >> 32U)) * 0xd6e8feb86659fd93ULL;
            highest = std::max(highest, (lot & ~std::uint64_t{ActionSpace::max_size - 1}) | number);
        }
        actions[game] = static_cast<std::int64_t>(highest % ActionSpace::max_size);
    }
}

void Batch::check(std::size_t game, std::int64_t action) {
    Slot& one = slots_[game];
    if (one.offered == 0) {
        return;
    }
    if (static_cast<std::uint64_t>(action) >= space_.size()) {
        throw InputError(fmt::format("game {}: an action is from 0 to {}, not {}", game, space_.size() - 1, action));
    }
    std::size_t count = 0;
    std::size_t named = 0;
    for (std::size_t index = one.offered; index-- > 0;) {
        const bool is_named = one.numbers[index] == action;
        count += is_named ? 1 : 0;
        named = is_named ? index : named;
    }
    if (count == 0) {
        throw InputError(
            fmt::format("game {}: action {} ({}) is not in its mask", game, action, space_.names()[action]));
    }
    one.named = named;
    one.names_several = count > 1;
    for (std::size_t index = named + 1; count > 1 && index < one.offered; ++index) {
        if (one.numbers[index] == action && space_.asks_squares() &&
            difference(one.moves[index], one.moves[named]) != 0) {
            return;
        }
    }
    if (count > 1) {
        throw InputError(fmt::format("game {}: move {} is ambiguous: the rules give that text to {} moves", game,
                                     move_text(game_, one.moves[named]), count));
    }
}

void Batch::act(std::size_t game) {
    Slot& one = slots_[game];
    if (one.names_several) {
        narrow(game);
        return;
    }
    const Move move = one.moves[one.named];
    const bool is_legal = one.named < one.legal;
    withdraw(game);
    if (is_legal) {
        one.refused.clear();
        one.episode.play(move);
    } else {
        one.refused.push_back(move);
    }
    if (const Outcome* outcome = nullptr; goes_on(one, outcome)) {
        offer(game);
    } else {
        finish(game, outcome);
    }
}

void Batch::restart(std::size_t game) {
    constexpr int most_attempts = 1000;
    Slot& one = slots_[game];
    one.refused.clear();
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        one.episode = first_;
        if (const Outcome* outcome = nullptr; goes_on(one, outcome)) {
            offer(game);
            return;
        }
    }
    throw InputError("chance ends the game, or uses up its plies, before any player has a choice");
}

void Batch::list(Slot& one) const {
    const ferz_game& table = game_.table();
    const ferz_word* state = one.episode.position().data();
    while ((one.legal = table.list(table.context, state, one.moves.data(), one.moves.size())) > one.moves.size()) {
        one.moves.resize(2 * one.legal);
        one.numbers.resize(one.moves.size());
    }
}

/// Plays for chance, and lists the legal moves. False if the game has an outcome, or is cut off without one.
bool Batch::goes_on(Slot& one, const Outcome*& outcome) const {
    for (;;) {
        list(one);
        outcome = one.episode.outcome(one.legal > 0, options_.proves_dead);
        if (outcome != nullptr || one.episode.moves().size() >= options_.max_plies) {
            return false;
        }
        if (!awaits_chance(game_, one.episode.position())) {
            return true;
        }
        one.episode.play(draw(game_, one.episode.position(), one.dice));
    }
}

void Batch::finish(std::size_t game, const Outcome* outcome) {
    (outcome != nullptr ? arrays_.terminated : arrays_.truncated)[game] = 1;
    const std::size_t players = game_.description().players.size();
    for (std::size_t player = 0; outcome != nullptr && player < players; ++player) {
        arrays_.rewards[(game * players) + player] = reward(*outcome, static_cast<PlayerId>(player));
    }
    if (options_.autoreset) {
        restart(game);
    }
}

void Batch::offer(std::size_t game) {
    Slot& one = slots_[game];
    // A byte may be anything to the compiler, so all that the loop reads is copied first.
    std::uint8_t* const mask = mask_of(game);
    const std::span<const Move> moves(one.moves.data(), one.legal);
    const std::span<Number> numbers(one.numbers.data(), one.legal);
    Number all = 0;
    for (std::size_t index = 0; index < moves.size(); ++index) {
        all |= numbers[index] = space_.of(moves[index]);
    }
    if (all >= ActionSpace::max_size) {
        throw std::logic_error("a legal move has no number");
    }
    for (const Number number : numbers) {
        mask[number] = 1;
    }
    one.offered = one.legal;
    if (game_.description().tries_phase) {
        offer_tries(game);
    }
}

/// As `offered_moves`, a try stands for the legal move with its text.
void Batch::offer_tries(std::size_t game) {
    Slot& one = slots_[game];
    const Position& position = one.episode.position();
    const PlayerId player = game_.turn(position);
    if (!conceals(game_, position, player)) {
        return;
    }
    Position seen = viewers_[slot(player)].seen(position);
    game_.set(seen, game_.description().phase, *game_.description().tries_phase);
    const MoveList tries = game_.moves(seen);
    one.moves.resize(std::max(one.moves.size(), one.legal + tries.size()));
    one.numbers.resize(one.moves.size());
    for (const Move move : tries) {
        const Number number = space_.of(move);
        if (number >= space_.size()) {
            throw std::logic_error("a try has no number");
        }
        const auto is_same = [&](Move other) {
            return space_.of(other) == number &&
                   (!space_.asks_squares() || move_text(game_, other) == move_text(game_, move));
        };
        if (std::ranges::none_of(one.refused, is_same) &&
            std::ranges::none_of(std::span(one.moves).first(one.offered), is_same)) {
            one.moves[one.offered] = move;
            one.numbers[one.offered++] = number;
            mask_of(game)[number] = 1;
        }
    }
}

/// Keeps the moves that the action named, and asks for the first square in which they differ.
void Batch::narrow(std::size_t game) {
    Slot& one = slots_[game];
    const Number action = one.numbers[one.named];
    const std::size_t offered = one.offered;
    const std::size_t legal = std::exchange(one.legal, 0);
    withdraw(game);
    Move differences = 0;
    for (std::size_t index = one.named; index < offered; ++index) {
        if (one.numbers[index] == action) {
            one.moves[one.offered++] = one.moves[index];
            one.legal += index < legal ? 1 : 0;
            differences |= difference(one.moves[index], one.moves[0]);
        }
    }
    one.chosen = std::countr_zero(differences) / 8;
    for (std::size_t index = 0; index < one.offered; ++index) {
        one.numbers[index] = space_.of(chosen_square(one.moves[index], one.chosen));
        mask_of(game)[one.numbers[index]] = 1;
    }
}

void Batch::withdraw(std::size_t game) {
    Slot& one = slots_[game];
    std::uint8_t* const mask = mask_of(game);
    for (const Number number : std::span(one.numbers).first(one.offered)) {
        mask[number] = 0;
    }
    one.offered = 0;
    one.chosen = 0;
}

void Batch::show(std::size_t game) {
    const PlayerId player = game_.turn(slots_[game].episode.position());
    arrays_.turns[game] = slot(player);
    show(slots_[game], player, &arrays_.observations[game * planes_.bytes()], &shown_[game * planes_.words()]);
}

void Batch::show(const Slot& one, PlayerId player, std::uint8_t* planes, ferz_word* shown) const {
    const Position& position = one.episode.position();
    const int chosen = one.chosen > 0 && player == game_.turn(position) ? one.chosen : 0;
    const Position seen = viewers_.empty() ? Position() : viewers_[slot(player)].seen(position);
    planes_.show({position, viewers_.empty() ? position : seen, one.episode.repetitions(), one.moves[0], chosen},
                 planes, shown);
}

}  // namespace ferz::runtime
