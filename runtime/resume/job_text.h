// What the records of studies and of split perfts share. All of it is part of the journal's format.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/game/game.h"
#include "runtime/jobs/digest.h"

namespace ferz::runtime {

/// A move's text as one word.
std::string move_word(const Game& game, Move move);
/// With a blank between them.
std::string move_words(const Game& game, std::span<const Move> moves);

/// Digests of the text that a game was compiled from.
struct Provenance {
    /// Every byte of every file.
    std::string rules;
    /// The files that Ferz does not ship, without their comments and layout.
    std::string own;
    /// What `rules` was for these same files of the author's in the first release, whose journals lack `own`.
    std::string first_release;
};

/// The game's name, its rules, its options and the position.
Identity identify(const Game& game, const Provenance& provenance, const Position& position);

/// Rewrites a job's fields in a journal's heading, those that start with `prefix`, as they would be written today,
/// wherever the author has changed nothing. Gives the digest that the job's records in that journal start with.
std::string carry_over(Identity& heading, const std::string& prefix, const Game& game, const Provenance& provenance);

/// The record with another job's digest at its front.
std::string relabelled(std::string_view record, std::string_view from, std::string_view to);

}  // namespace ferz::runtime
