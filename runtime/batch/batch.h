#pragma once

#include <span>
#include <vector>

#include "runtime/batch/action_space.h"
#include "runtime/batch/episode.h"
#include "runtime/batch/planes.h"
#include "runtime/game/random.h"
#include "runtime/secrets/view.h"

namespace ferz::runtime {

struct BatchOptions {
    std::uint64_t seed = 0;
    /// A game is cut off after this many.
    std::size_t max_plies = 1;
    /// A game that ends starts again in the same step. Otherwise it waits, and its action is ignored.
    bool autoreset = true;
    /// Whether to prove that nobody can win, which takes a while for each new material.
    bool proves_dead = true;
};

/// Many games that agents step together. As a referee does, it throws the dice, keeps the secrets and grants each claim
/// as soon as it holds. For one thread at a time.
class Batch {
public:
    static constexpr std::size_t max_bytes = std::size_t{8} << 30U;

    /// A row for each game. They are kept up in place, and never move.
    struct Arrays {
        /// What the player to move sees.
        std::vector<std::uint8_t> observations;
        /// 1 for each action that may be taken. Under an umpire those are the tries.
        std::vector<std::uint8_t> masks;
        std::vector<std::uint8_t> turns;
        /// Of the last step, for each player: from -1 for a loss to 1 for a win.
        std::vector<float> rewards;
        std::vector<std::uint8_t> terminated;
        std::vector<std::uint8_t> truncated;
    };

    /// Each game goes on from `start`. Its Game and `space` must outlive this. Throws InputError.
    Batch(const Record& start, const ActionSpace& space, std::size_t size, const BatchOptions& options);

    std::size_t size() const { return slots_.size(); }
    const Planes& planes() const { return planes_; }
    const Arrays& arrays() const { return arrays_; }
    /// With its secrets.
    Record record(std::size_t game) const;
    /// As a row of the observations, for any player.
    std::vector<std::uint8_t> observation(std::size_t game, PlayerId player) const;

    /// For the dice and `sample`.
    void seed(std::uint64_t seed);
    void reset(std::size_t game);
    /// Throws InputError, having changed nothing, if an action is not in its mask. After one that leaves several moves,
    /// or a try that the umpire refuses, the same player acts again.
    void step(std::span<const std::int64_t> actions);
    /// For each game, one of the actions in its mask, all as likely; 0 if it is over.
    void sample(std::span<std::int64_t> actions);

private:
    using Number = ActionSpace::Number;

    struct Slot {
        Episode episode;
        Random dice{0};
        /// The first `offered` are on offer. The first `legal` of those are legal, and the rest only tries.
        std::vector<Move> moves = std::vector<Move>(64);
        std::vector<Number> numbers = std::vector<Number>(64);
        std::size_t offered = 0;
        std::size_t legal = 0;
        /// How many squares all those on offer share, once the agent has begun to choose.
        int chosen = 0;
        /// The tries that were refused in this turn.
        std::vector<Move> refused;
        /// Within a step: the first of the moves that the action names, and whether there are more.
        std::size_t named = 0;
        bool names_several = false;
    };

    std::uint8_t* mask_of(std::size_t game) { return &arrays_.masks[game * space_.size()]; }
    void check(std::size_t game, std::int64_t action);
    void act(std::size_t game);
    void restart(std::size_t game);
    void list(Slot& one) const;
    bool goes_on(Slot& one, const Outcome*& outcome) const;
    void finish(std::size_t game, const Outcome* outcome);
    void offer(std::size_t game);
    void offer_tries(std::size_t game);
    void narrow(std::size_t game);
    void withdraw(std::size_t game);
    void show(std::size_t game);
    void show(const Slot& one, PlayerId player, std::uint8_t* planes, ferz_word* shown) const;

    const Game& game_;
    const ActionSpace& space_;
    const BatchOptions options_;
    const Record start_;
    const Episode first_;
    const Planes planes_;
    /// None in a game without secrets.
    std::vector<Viewer> viewers_;
    std::vector<Slot> slots_;
    std::vector<ferz_word> shown_;
    Random sampler_{0};
    Arrays arrays_;
};

}  // namespace ferz::runtime
