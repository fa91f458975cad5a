// What need not be searched, or not in full.
#include <algorithm>
#include <cmath>

#include "runtime/search/worker.h"

namespace ferz::search {
namespace {

/// With fewer moves than this, having to move is too often a burden for a pass to prove anything.
constexpr std::size_t fewest_moves_to_pass = 10;

}  // namespace

bool Worker::improving(int ply) const {
    const Frame& frame = frames_[ply];
    return !frame.threatened &&
           (ply < 2 || frames_[ply - 2].side != frame.side || frame.evaluation > frames_[ply - 2].evaluation);
}

int Worker::learn_from_arrival(int ply, int depth, bool is_new) {
    const Frame& frame = frames_[ply];
    const Frame& before = frames_[ply - 1];
    if (frame.threatened || before.threatened || frame.side == before.side) {
        return depth;
    }
    // What the last move did for its player, who gave up the turn by it.
    const int gained = 30 - frame.evaluation - before.evaluation;
    if (is_new) {
        reward_arrival(ply, std::clamp(6 * gained, -500, 500));
    }
    if (frame.reduction >= 3 && gained > 30) {
        return depth + 1;
    }
    return frame.reduction >= 2 && depth >= 2 && gained < -40 ? depth - 1 : depth;
}

std::optional<int> Worker::prune_node(int ply, int depth, Window window, const std::optional<Memo>& memo,
                                      bool expects_cut) {
    const Frame& frame = frames_[ply];
    const bool knows_better = memo && !is_decisive(memo->score) && memo->settles(memo->score, frame.evaluation);
    if (const auto score =
            try_standing(ply, depth, knows_better ? memo->score : frame.evaluation, window.beta, expects_cut)) {
        return score;
    }
    const int bar = window.beta + 130;
    if (depth < 5 || (memo && memo->depth + 3 >= depth && memo->score < bar)) {
        return std::nullopt;
    }
    return try_captures(ply, depth, bar, expects_cut);
}

std::optional<int> Worker::try_standing(int ply, int depth, int estimate, int beta, bool expects_cut) {
    const Frame& frame = frames_[ply];
    if (estimate < beta || frame.moves.size() < fewest_moves_to_pass) {
        return std::nullopt;
    }
    if (depth <= 7 && estimate - (75 * depth) + (improving(ply) ? 55 : 0) >= beta) {
        return (estimate + beta) / 2;
    }
    const PlayerId mover = game_.turn(frame.position);
    const auto is_officer = [&](KindId kind) {
        return !knowledge_[kind].royal && !knowledge_[kind].soldier &&
               !knowledge_.pieces.squares(frame.position, {kind, mover}).empty();
    };
    if (depth < 2 || frame.after_pass || knowledge_.teams.size() != 2 ||
        game_.number(frame.position, game_.description().phase) != 0 ||
        std::ranges::none_of(knowledge_.pieces.kinds(), is_officer)) {
        return std::nullopt;
    }
    make_pass(ply);
    const int reduction = 3 + (depth / 4) + std::min((estimate - beta) / 160, 3);
    const int score = descend(ply, std::max(depth - 1 - reduction, 0), {beta - 1, beta}, !expects_cut);
    if (score < beta) {
        return std::nullopt;
    }
    return is_decisive(score) ? beta : score;
}

std::optional<int> Worker::try_captures(int ply, int depth, int bar, bool expects_cut) {
    Frame& frame = frames_[ply];
    const int needed = bar - frame.evaluation;
    const Window window{bar - 1, bar};
    order_moves(ply, 0, true);
    for (std::size_t index = 0; index < frame.candidates.size(); ++index) {
        const Candidate& candidate = next_candidate(frame.candidates, index);
        if (candidate.losing || candidate.gain < needed ||
            !holds_exchange(frame.position, candidate.move, candidate.gain, needed)) {
            continue;
        }
        make(ply, candidate.move);
        if (descend(ply, 0, window, !expects_cut) < bar) {
            continue;
        }
        if (const int score = descend(ply, depth - 4, window, !expects_cut); score >= bar && !stopped_) {
            remember(ply, depth - 3, score, Bound::Lower, candidate.move);
            return score;
        }
    }
    return std::nullopt;
}

bool Worker::is_hopeless(int ply, int depth, int reduced, std::size_t index, bool principal) {
    const Frame& frame = frames_[ply];
    const Candidate& candidate = frame.candidates[index];
    if (candidate.noisy) {
        return candidate.losing && !holds_exchange(frame.position, candidate.move, candidate.gain, -90 * depth);
    }
    const auto enough_moves = static_cast<std::size_t>((4 + (depth * depth)) * (improving(ply) ? 2 : 1) * 2 / 3);
    return (!principal && (index >= enough_moves || (reduced < 3 && candidate.order < -2500 * depth))) ||
           !holds_exchange(frame.position, candidate.move, candidate.gain, -20 - (25 * reduced * reduced));
}

int Worker::late_move_reduction(int depth, std::size_t index) {
    static const auto logs = [] {
        std::array<float, max_ply> table{};
        for (std::size_t i = 1; i < table.size(); ++i) {
            table[i] = std::log(static_cast<float>(i));
        }
        return table;
    }();
    return static_cast<int>(0.75F +
                            (logs[std::min(depth, max_ply - 1)] * logs[std::min<std::size_t>(index + 1, 63)] / 2.3F));
}

int Worker::adjust_reduction(int ply, std::size_t index, std::uint16_t favourite, bool principal,
                             bool expects_cut) const {
    const Frame& frame = frames_[ply];
    const Frame& next = frames_[ply + 1];
    const Candidate& first = frame.candidates[0];
    const Candidate& candidate = frame.candidates[index];
    const int merit = candidate.noisy ? 0 : std::clamp(candidate.order / 6000, -2, 2);
    const std::array doubts{expects_cut, !improving(ply), next.cutoffs > 3,
                            first.noisy && move_key(first.move) == favourite};
    const std::array hopes{principal, next.threatened || frame.threatened};
    return static_cast<int>(std::ranges::count(doubts, true) - std::ranges::count(hopes, true)) - merit;
}

}  // namespace ferz::search
