// What need not be searched, or not in full.
#include <algorithm>
#include <cmath>

#include "runtime/search/worker.h"

namespace ferz::search {
namespace {

/// With fewer moves than this, having to move is too often a burden for a pass to prove anything.
constexpr std::size_t fewest_moves_to_pass = 10;

/// A much reduced move that gained more than the first gets a ply back; one that lost more than the second, a ply less.
constexpr int hindsight_gain = 30;
constexpr int hindsight_loss = 40;
constexpr int history_per_gain = 6;
constexpr int most_history_from_gain = 500;

constexpr int reverse_futility_depth = 7;
constexpr int reverse_futility_margin_per_ply = 75;
/// Taken off that margin while the evaluation is improving.
constexpr int improving_margin = 55;
/// The null move is reduced a further ply for each such lead over beta.
constexpr int null_move_lead_per_ply = 160;

constexpr int probcut_depth = 5;
constexpr int probcut_margin = 130;
constexpr int probcut_reduction = 4;

/// What a move may lose by static exchange evaluation, and still be searched.
constexpr int capture_see_margin_per_ply = 90;
constexpr int quiet_see_margin = 20;
constexpr int quiet_see_margin_per_square_ply = 25;
constexpr int history_pruning_margin_per_ply = 2500;
/// This much history takes a ply off a late move's reduction.
constexpr int history_per_ply = 6000;

/// By depth, and by the number of moves that came before.
const auto reductions = [] {
    std::array<std::array<std::uint8_t, 64>, 64> table{};
    for (std::size_t depth = 1; depth < table.size(); ++depth) {
        for (std::size_t index = 0; index < table.size(); ++index) {
            table[depth][index] = static_cast<std::uint8_t>(0.75 + (std::log(depth) * std::log(index + 1) / 2.3));
        }
    }
    return table;
}();

}  // namespace

bool Worker::improving(int ply) const {
    const Frame& frame = frames_[ply];
    return !frame.threatened &&
           (ply < 2 || frames_[ply - 2].side != frame.side || frame.evaluation > frames_[ply - 2].evaluation);
}

int Worker::judge_parent_move(int ply, int depth, bool is_new) {
    const Frame& frame = frames_[ply];
    const Frame& before = frames_[ply - 1];
    if (frame.threatened || before.threatened || frame.side == before.side) {
        return depth;
    }
    // What the last move did for its player, who gave up the turn by it.
    const int gained = (2 * tempo) - frame.evaluation - before.evaluation;
    if (is_new) {
        reward_parent_move(ply, std::clamp(history_per_gain * gained, -most_history_from_gain, most_history_from_gain));
    }
    if (frame.reduction >= 3 && gained > hindsight_gain) {
        return depth + 1;
    }
    return frame.reduction >= 2 && depth >= 2 && gained < -hindsight_loss ? depth - 1 : depth;
}

std::optional<int> Worker::prune_node(int ply, int depth, Window window, const std::optional<TTEntry>& tt_entry,
                                      bool cut_node) {
    const Frame& frame = frames_[ply];
    const bool knows_better =
        tt_entry && !is_decisive(tt_entry->score) && tt_entry->settles(tt_entry->score, frame.evaluation);
    const int estimate = knows_better ? tt_entry->score : frame.evaluation;
    if (estimate >= window.beta && frame.move_count >= fewest_moves_to_pass) {
        const int margin = (reverse_futility_margin_per_ply * depth) - (improving(ply) ? improving_margin : 0);
        if (depth <= reverse_futility_depth && estimate - margin >= window.beta) {
            return (estimate + window.beta) / 2;
        }
        if (const auto score = null_move(ply, depth, estimate, window.beta, cut_node)) {
            return score;
        }
    }
    const int raised_beta = window.beta + probcut_margin;
    if (depth < probcut_depth || (tt_entry && tt_entry->is_nearly_as_deep(depth) && tt_entry->score < raised_beta)) {
        return std::nullopt;
    }
    return probcut(ply, depth, raised_beta, cut_node);
}

std::optional<int> Worker::null_move(int ply, int depth, int estimate, int beta, bool cut_node) {
    const Frame& frame = frames_[ply];
    if (depth < 2 || frame.after_pass || knowledge_.teams.size() != 2 || frame.psq.non_pawns(frame.side) == 0 ||
        game_.number(frame.position, game_.description().phase) != 0) {
        return std::nullopt;
    }
    make_null_move(ply);
    const int reduction = 3 + (depth / 4) + std::min((estimate - beta) / null_move_lead_per_ply, 3);
    const int score = descend(ply, std::max(depth - 1 - reduction, 0), {beta - 1, beta}, !cut_node);
    if (score < beta) {
        return std::nullopt;
    }
    return is_decisive(score) ? beta : score;
}

std::optional<int> Worker::probcut(int ply, int depth, int raised_beta, bool cut_node) {
    Frame& frame = frames_[ply];
    const int needed = raised_beta - frame.evaluation;
    const Window window{raised_beta - 1, raised_beta};
    frame.moves.start_noisy(0);
    for (Candidate candidate; frame.moves.next(judge_, candidate);) {
        if (!see_at_least(ply, candidate, needed)) {
            continue;
        }
        make(ply, candidate.move);
        if (descend(ply, 0, window, !cut_node) < raised_beta) {
            continue;
        }
        if (const int score = descend(ply, depth - probcut_reduction, window, !cut_node);
            score >= raised_beta && !stopped_) {
            store(ply, depth - probcut_reduction + 1, score, Bound::Lower, candidate.move);
            return score;
        }
    }
    return std::nullopt;
}

bool Worker::is_late(int ply, int depth, int reduced, const Candidate& candidate, std::size_t index) const {
    const auto enough_moves = static_cast<std::size_t>((4 + (depth * depth)) * (improving(ply) ? 2 : 1) * 2 / 3);
    return index >= enough_moves || (reduced < 3 && candidate.order < -history_pruning_margin_per_ply * depth);
}

bool Worker::is_futile(int ply, Move move, int needed) const {
    const Frame& frame = frames_[ply];
    const ferz_game& table = game_.table();
    // Only making it would tell what another kind of move gains.
    return knowledge_.action(move).plain && evaluator_.step(move, frame.mover) <= needed &&
           table.status_after(table.context, frame.position.data(), move) == 0;
}

bool Worker::loses_too_much(int ply, int depth, int reduced, const Candidate& candidate) const {
    return candidate.noisy ? candidate.losing && !see_at_least(ply, candidate, -capture_see_margin_per_ply * depth)
                           : !see_at_least(ply, candidate,
                                           -quiet_see_margin - (quiet_see_margin_per_square_ply * reduced * reduced));
}

int Worker::late_move_reduction(int depth, std::size_t index) {
    return reductions[std::min<std::size_t>(depth, reductions.size() - 1)][std::min(index, reductions.size() - 1)];
}

int Worker::adjust_reduction(int ply, const Candidate& candidate, bool is_hash_move_noisy, bool pv_node,
                             bool cut_node) const {
    const Frame& frame = frames_[ply];
    const Frame& next = frames_[ply + 1];
    const int merit = candidate.noisy ? 0 : std::clamp(candidate.order / history_per_ply, -2, 2);
    const std::array doubts{cut_node, !improving(ply), next.cutoffs > 3, is_hash_move_noisy};
    const std::array hopes{pv_node, next.threatened || frame.threatened};
    return static_cast<int>(std::ranges::count(doubts, true) - std::ranges::count(hopes, true)) - merit;
}

}  // namespace ferz::search
