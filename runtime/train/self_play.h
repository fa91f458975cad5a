#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/agents/engine_agent.h"

namespace ferz::train {

/// What is played between two fits.
struct Round {
    /// The best so far.
    search::Weights champion;
    /// With these, each opening is a trial: the challenger plays it once from every seat.
    std::optional<search::Weights> challenger;
    /// No iteration of a search starts after this many.
    std::uint64_t nodes = 0;
    std::uint64_t seed = 0;
};

/// A game, with what its players thought.
struct Lesson {
    runtime::Record record;
    /// For each ply after the start, and for its player; nothing for a move that was drawn.
    std::vector<std::optional<int>> scores;
    /// Absent for a game that was cut off.
    std::optional<runtime::Outcome> outcome;
    std::optional<runtime::PlayerId> challenger;
};

/// Plays a round's games. Each thread needs its own.
class SelfPlay {
public:
    /// `knowledge` and `round` must outlive this.
    SelfPlay(const search::Knowledge& knowledge, const runtime::Record& start, const Round& round);

    /// The games from one opening, as a line of text. They depend only on the round and the number.
    /// Throws runtime::Cancelled soon after `signals.stop` is set.
    std::string play(std::uint64_t number, const search::Signals& signals);

private:
    std::string play_game(std::uint64_t seed, std::optional<runtime::PlayerId> challenger,
                          const search::Signals& signals);

    const search::Knowledge& knowledge_;
    runtime::Game game_;
    runtime::Record start_;
    const Round& round_;
    search::Engine champion_;
    std::optional<search::Engine> challenger_;
};

/// Throws InputError for a line that is not of games from this start.
std::vector<Lesson> read_lessons(const runtime::Record& start, std::string_view line);

}  // namespace ferz::train
