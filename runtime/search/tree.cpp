// Principal-variation search and quiescence below the root.
#include <algorithm>
#include <cmath>

#include "runtime/search/chance.h"
#include "runtime/search/worker.h"

namespace ferz::search {
namespace {

/// How far quiescence follows moves that are forced, which unlike captures need not run out.
constexpr int deepest_forced = -8;
/// How far it follows throws, each of which multiplies the work.
constexpr int deepest_chance = -1;
/// With fewer moves than this, having to move is too often a burden for a pass to prove anything.
constexpr std::size_t fewest_moves_to_pass = 10;
/// From this depth on, it pays to ask whether the best move so far is the only good one.
constexpr int singular_depth = 6;

int late_move_reduction(int depth, std::size_t index) {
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

/// The table counts a win from its own position, and the search from the root.
int shifted(int score, int plies) { return is_decisive(score) ? score + (score > 0 ? plies : -plies) : score; }

}  // namespace

int Worker::descend(int ply, int depth, Window window, bool expects_cut) {
    const bool same_side = frames_[ply + 1].side == frames_[ply].side;
    frames_[ply + 1].line.clear();
    longest_line_ = std::max(longest_line_, ply + 1);
    if (interrupted()) {
        return 0;
    }
    std::optional<int> score = claimed(ply + 1);
    if (!score) {
        const Window inner = same_side ? window : Window{-window.beta, -window.alpha};
        std::uint8_t& count = visits(frames_[ply + 1].hash);
        ++count;
        score = depth > 0 && ply + 1 < max_ply ? search(ply + 1, depth, inner, expects_cut)
                                               : quiesce(ply + 1, depth, inner);
        --count;
    }
    return same_side ? *score : -*score;
}

int Worker::search(int ply, int depth, Window window, bool expects_cut) {
    Frame& frame = frames_[ply];
    const bool principal = window.beta - window.alpha > 1;
    window = {std::max(window.alpha, ply - win_score), std::min(window.beta, win_score - ply)};
    if (window.alpha >= window.beta) {
        return window.alpha;
    }

    const std::optional<Memo> memo = table_.find(frame.hash);
    if (memo && !principal && memo->depth >= depth) {
        if (const int score = shifted(memo->score, -ply); memo->settles(score, window.beta)) {
            return score;
        }
    }
    game_.list(frame.position, frame.moves);
    if (frame.moves.empty()) {
        return score_of(*game_.ending(frame.position), ply);
    }
    appraise(ply, memo);
    frames_[ply + 1].killers = {};
    if (awaits_chance(game_, frame.position)) {
        const int score = expect(ply, depth);
        if (!stopped_) {
            remember(ply, depth, score, Bound::Exact, std::nullopt);
        }
        return score;
    }

    if (!principal && !frame.threatened && knowledge_.rewards_tempo() && !is_decisive(window.beta)) {
        const bool knows_better = memo && !is_decisive(memo->score) && memo->settles(memo->score, frame.evaluation);
        if (const auto score =
                prune_node(ply, depth, knows_better ? memo->score : frame.evaluation, window.beta, expects_cut)) {
            return *score;
        }
    }
    Favourite favourite{memo ? memo->move : std::uint16_t{0}};
    // With no move to try first, a shallower search finds one for the next iteration at less cost.
    if (favourite.move == 0 && depth >= 4 && (principal || expects_cut)) {
        --depth;
    }
    if (favourite.move != 0 && depth >= singular_depth && memo->depth + 3 >= depth && memo->bound != Bound::Upper &&
        !is_decisive(memo->score) && ply < 2 * root_depth_ && frame.moves.size() > 1) {
        const int bar = memo->score - (2 * depth);
        const int rest = search_moves(ply, (depth - 1) / 2, {bar - 1, bar}, expects_cut, {favourite.move, 0, true});
        if (rest >= bar && bar >= window.beta) {
            return bar;
        }
        favourite.extension = rest < bar ? 1 : memo->score >= window.beta || expects_cut ? -1 : 0;
        frame.line.clear();
    }
    return search_moves(ply, depth, window, expects_cut, favourite);
}

bool Worker::improving(int ply) const {
    const Frame& frame = frames_[ply];
    return !frame.threatened &&
           (ply < 2 || frames_[ply - 2].side != frame.side || frame.evaluation > frames_[ply - 2].evaluation);
}

bool Worker::awaits_answer(int ply) const {
    return !knowledge_.survey.alternating && frames_[ply].moves.size() <= 2 &&
           frames_[ply].tally == frames_[ply - 1].tally;
}

std::optional<int> Worker::prune_node(int ply, int depth, int estimate, int beta, bool expects_cut) {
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

int Worker::search_moves(int ply, int depth, Window window, bool expects_cut, Favourite favourite) {
    Frame& frame = frames_[ply];
    const Frame& next = frames_[ply + 1];
    const bool principal = window.beta - window.alpha > 1;
    const bool rising = improving(ply);
    int best = -infinite_score;
    std::optional<Move> best_move;
    bool best_is_quiet = true;

    order_moves(ply, favourite.move, false);
    for (std::size_t index = 0; index < frame.candidates.size(); ++index) {
        const Candidate& candidate = next_candidate(frame.candidates, index);
        const bool is_favourite = index == 0 && move_key(candidate.move) == favourite.move;
        if (is_favourite && favourite.left_out) {
            continue;
        }
        // Until some move is known not to lose, none is skipped.
        const bool may_skip = !is_decisive(best) && !is_decisive(window.alpha) && !frame.threatened &&
                              knowledge_.rewards_tempo() && depth <= 8;
        const int reduction = late_move_reduction(depth, index);
        const int reduced = std::max(depth - 1 - reduction, 0);
        if (may_skip && is_hopeless(ply, depth, reduced, index, principal)) {
            continue;
        }
        make(ply, candidate.move);
        if (may_skip && !candidate.noisy && !next.threatened && !principal && next.side != frame.side) {
            const int step = std::max({0, frame.side * (next.tally.early - frame.tally.early),
                                       frame.side * (next.tally.late - frame.tally.late)}) /
                             unit;
            if (frame.evaluation + step + 80 + (90 * reduced) <= window.alpha) {
                continue;
            }
        }

        const bool forcing = frame.moves.size() == 1 || awaits_answer(ply) ||
                             (next.threatened && holds_exchange(frame.position, candidate.move, candidate.gain, 0));
        const int full = depth - 1 + (forcing && ply < 2 * root_depth_ ? 1 : is_favourite ? favourite.extension : 0);
        int score = infinite_score;
        if (index > 0) {
            int cut = 0;
            if (depth >= 3 && (!candidate.noisy || candidate.losing) && index > (principal ? 2 : 0)) {
                const int merit = candidate.noisy ? 0 : std::clamp(candidate.order / 6000, -2, 2);
                cut = reduction - merit + (expects_cut ? 1 : 0) + (rising ? 0 : 1) - (principal ? 1 : 0) -
                      (next.threatened || frame.threatened ? 1 : 0);
                cut = std::clamp(cut, 0, full - 1);
            }
            const Window scout{window.alpha, window.alpha + 1};
            score = descend(ply, full - cut, scout, true);
            if (score > window.alpha && cut > 0) {
                score = descend(ply, full, scout, !expects_cut);
            }
        }
        if (index == 0 || (principal && score > window.alpha)) {
            score = descend(ply, full, window, !principal && !expects_cut);
        }
        if (stopped_) {
            return 0;
        }

        best = std::max(best, score);
        if (score > window.alpha) {
            window.alpha = score;
            best_move = candidate.move;
            best_is_quiet = !candidate.noisy;
            if (principal) {
                frame.line.assign(1, candidate.move);
                frame.line.insert(frame.line.end(), next.line.begin(), next.line.end());
            }
        }
        if (score >= window.beta) {
            if (!candidate.noisy) {
                reward_cutoff(ply, depth, index);
            }
            break;
        }
    }
    if (favourite.left_out) {
        return best;
    }
    const Bound bound = best >= window.beta ? Bound::Lower : best_move ? Bound::Exact : Bound::Upper;
    // A bound shows the evaluation to be wrong only on one side.
    if (!frame.threatened && best_is_quiet && !is_decisive(best) &&
        bound != (best > frame.evaluation ? Bound::Upper : Bound::Lower)) {
        corrections_.learn(frame.keys, best - frame.evaluation, depth);
    }
    remember(ply, depth, best, bound, best_move);
    return best;
}

int Worker::quiesce(int ply, int depth, Window window) {
    Frame& frame = frames_[ply];
    const std::optional<Memo> memo = table_.find(frame.hash);
    if (memo && window.beta - window.alpha == 1) {
        if (const int score = shifted(memo->score, -ply); memo->settles(score, window.beta)) {
            return score;
        }
    }
    game_.list(frame.position, frame.moves);
    if (frame.moves.empty()) {
        return score_of(*game_.ending(frame.position), ply);
    }
    if (ply >= max_ply || (frame.threatened && depth < deepest_forced)) {
        return frame.side * std::clamp(frame.tally.material, -max_evaluation, max_evaluation);
    }

    if (awaits_chance(game_, frame.position)) {
        return depth >= deepest_chance ? expect(ply, depth) : evaluate(ply);
    }

    bool forced = frame.threatened || (depth >= deepest_forced && awaits_answer(ply));
    if (knowledge_.survey.compulsory_captures && depth >= deepest_forced) {
        game_.list_captures(frame.position, captures_);
        forced = forced || !captures_.empty();
    }
    appraise(ply, memo);
    int best = forced ? -infinite_score : frame.evaluation;
    std::optional<Move> best_move;
    if (best < window.beta) {
        window.alpha = std::max(window.alpha, best);
        order_moves(ply, memo ? memo->move : 0, !forced);
    } else {
        frame.candidates.clear();
    }
    for (std::size_t index = 0; index < frame.candidates.size() && best < window.beta; ++index) {
        const Candidate& candidate = next_candidate(frame.candidates, index);
        if (!is_decisive(best) && (forced ? !candidate.noisy && index > 1 : candidate.losing)) {
            continue;
        }
        make(ply, candidate.move);
        const Frame& next = frames_[ply + 1];
        const int gain = std::max(candidate.gain, frame.side * (next.tally.material - frame.tally.material));
        // A capture that falls far short is still tried if it ends the game, as baring can.
        if (!forced && !next.threatened && next.side != frame.side && frame.evaluation + gain + 150 <= window.alpha &&
            game_.ending(next.position) == nullptr) {
            best = std::max(best, frame.evaluation + gain + 150);
            continue;
        }
        const int score = descend(ply, depth - 1, window, false);
        if (stopped_) {
            return 0;
        }
        best = std::max(best, score);
        if (score > window.alpha) {
            window.alpha = score;
            best_move = candidate.move;
        }
    }
    remember(ply, 0, best, best >= window.beta ? Bound::Lower : Bound::Upper, best_move);
    return best;
}

void Worker::remember(int ply, int depth, int score, Bound bound, std::optional<Move> best) {
    const Frame& frame = frames_[ply];
    Memo memo;
    memo.move = best ? move_key(*best) : 0;
    memo.score = static_cast<std::int16_t>(shifted(score, ply));
    memo.evaluation = static_cast<std::int16_t>(frame.raw_evaluation);
    memo.depth = static_cast<std::uint8_t>(depth);
    memo.bound = bound;
    table_.store(frame.hash, memo);
}

}  // namespace ferz::search
