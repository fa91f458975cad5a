#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "runtime/game/record.h"

namespace ferz::runtime {

/// Says what is wrong with a record's present position, or nothing.
using Inspection = std::function<std::optional<std::string>(const Record&)>;

struct Finding {
    std::string what;
    /// The game up to the position where it was found.
    Record record;

    /// The FEN there, and the moves that led to it.
    std::string where() const;
};

/// Plays on from `record` at random, to an ending or for `plies`, and inspects every position. Claims do not
/// stop it. A seed gives the same game on every back end and machine.
std::optional<Finding> inspect_random_game(Record record, std::uint64_t seed, int plies, const Inspection& inspect);

/// Two legal moves with one text.
std::optional<std::pair<Move, Move>> find_twin_texts(const Game& game, const Position& position);

}  // namespace ferz::runtime
