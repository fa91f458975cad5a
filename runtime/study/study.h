#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/resume/job_text.h"
#include "runtime/search/engine.h"
#include "runtime/variant/variant.h"

namespace ferz::study {

inline constexpr int max_games = 1'000'000;
inline constexpr int max_game_plies = 100'000;

/// What a study plays.
struct Plan {
    int games = 200;
    /// For each move. 0 is no limit, but there must be one of the two.
    std::uint64_t nodes = 2000;
    /// With this the games depend on the machine and its load.
    int move_milliseconds = 0;
    std::uint64_t seed = 1;
    /// This many plies of the main phase, and any set-up before them, are drawn from the moves that lose nothing.
    int opening_plies = 8;
    /// A game that has not ended by now is cut off, unfinished.
    int max_plies = 1000;
};

/// Each game is played again by weaker players, who get the nodes and the time divided by these.
inline constexpr std::array weaker_divisors{16, 4};

/// A game that is played only for its result.
struct SideGame {
    /// Absent for one that was cut off.
    std::optional<runtime::Outcome> outcome;
    int plies = 0;
};

/// What a study's game of some number is compared with.
struct SideGames {
    /// As `weaker_divisors`.
    std::array<SideGame, weaker_divisors.size()> weaker;
    /// For half the numbers: the game in which `odds_taker` has the study's strength, and the rest the next weaker.
    std::optional<SideGame> odds;
};

inline runtime::PlayerId odds_taker(int number, std::size_t players) {
    return static_cast<runtime::PlayerId>(number / 2 % players);
}

struct PlayedGame {
    int number = 0;
    /// It begins with the moves of the study's start.
    runtime::Record record;
    /// The plies after the study's start that were drawn as its opening.
    int opening_plies = 0;
    /// Absent for a game that was cut off.
    std::optional<runtime::Outcome> outcome;
    /// Not every journal has them.
    std::optional<SideGames> side_games;
};

/// The reasons for a game that stalled, and was ended where a long search found a forced win, or else drawn.
inline constexpr std::string_view adjudicated_win = "adjudicated: forced win";
inline constexpr std::string_view adjudicated_draw = "adjudicated: no progress";

/// The reason for a game that reached `Plan::max_plies`.
inline constexpr std::string_view cut_short = "ply limit";

/// The reason for a recorded result that today's rules do not give.
inline constexpr std::string_view earlier_rules = "earlier rules";

/// The weights that a game is studied with by default: its own, but the derived ones where either of two games that
/// are compared has no network, as the players must be alike.
search::Weights usual_weights(const runtime::Variant& variant, const runtime::Variant* compared = nullptr);

/// A numbered series of games, each of which depends only on the rules, the plan and its number.
/// Threads may share one.
class Study {
public:
    /// `knowledge` must outlive this. A journal need not name weights that are `usual`, the ones taken by default.
    /// Throws InputError for a plan out of range, or a start at which the game is over.
    Study(const search::Knowledge& knowledge, search::Weights weights, runtime::Record start,
          runtime::Provenance provenance, const Plan& plan, bool usual = false);

    const runtime::Game& game() const { return start_.game(); }
    const runtime::Record& start() const { return start_; }
    const Plan& plan() const { return plan_; }
    /// The rules and the plan, but for the number of games.
    const runtime::Identity& identity() const { return identity_; }
    const runtime::Provenance& provenance() const { return provenance_; }
    /// What its records start with.
    const std::string& id() const { return id_; }
    /// The same for a game played before the shipped rules last changed, which `replay` takes as it was recorded.
    std::string earlier_id() const { return id_ + "~"; }
    /// Differs, as a rule, between engines that would play differently.
    std::string engine_signature() const;

    /// Plays one game, counting from 0, and gives its record: one line of text.
    /// Throws runtime::Cancelled soon after `signals->stop` is set.
    std::string play(int number, const search::Signals* signals = nullptr) const;

    bool owns(std::string_view record) const;
    /// These throw InputError for a record that is damaged or not this study's.
    int number_of(std::string_view record) const;
    PlayedGame replay(std::string_view record) const;

private:
    /// By player.
    std::vector<int> all_at(int divisor) const { return std::vector(game().description().players.size(), divisor); }
    std::string play_side_games(int number, const search::Signals* signals) const;

    const search::Knowledge& knowledge_;
    search::Weights weights_;
    runtime::Record start_;
    Plan plan_;
    runtime::Provenance provenance_;
    runtime::Identity identity_;
    std::string id_;
};

}  // namespace ferz::study
