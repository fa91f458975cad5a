#include "runtime/search/move_picker.h"

#include <algorithm>

namespace ferz::search {
namespace {

// Above anything that the history can give.
constexpr int hash_move_order = (1 << 19) - 1;
constexpr int killer_order = 1 << 17;
/// Added to the history of a quiet move that attacks the royal piece, and loses nothing.
constexpr int check_order = 8000;

/// Taking a royal piece ends the game, whatever its value says.
constexpr int royal_worth = 2 * max_weight;
/// Finding the best of the rest is quicker than a sort, unless many are wanted of very many.
constexpr std::size_t picked_singly = 10;
constexpr std::size_t few_moves = 48;
/// The bits of a key that hold an entry's number. A longer queue is sorted at once.
constexpr unsigned number_bits = 12;

}  // namespace

MoveJudge::MoveJudge(const Knowledge& knowledge, const Evaluator& evaluator, const History& history)
    : knowledge(knowledge),
      evaluator(evaluator),
      history(history),
      kinds_(knowledge.pieces.kinds()),
      scratch_(knowledge.game.blank()) {
    for (const KindId kind : kinds_) {
        worths_.push_back(knowledge[kind].royal ? royal_worth : evaluator.value(kind));
        worths_by_word_.emplace_back(
            knowledge.game.description().place(knowledge.game.description()[kind].squares).word, worths_.back());
    }
    std::ranges::stable_sort(kinds_, {}, [this](KindId kind) { return worths_[slot(kind)]; });
}

int MoveJudge::gain(const Position& position, Move move, PlayerId mover) {
    const ActionInfo& action = knowledge.action(move);
    if (action.plain) {
        const ferz_word* words = position.data() + (slot(action.to(move)) / 64);
        int victim = 0;
        for (const auto& [word, worth] : worths_by_word_) {
            victim += worth & -static_cast<int>((words[word] >> (slot(action.to(move)) % 64)) & 1U);
        }
        return action.promotes ? victim + evaluator.value(action.result) - evaluator.value(action.piece) : victim;
    }
    if (action.to_mask != 0 && knowledge.pieces.has_enemy(position, mover, action.to(move)) &&
        knowledge[knowledge.pieces.kind_at(position, action.to(move))].royal) {
        return royal_worth;
    }
    PsqScore change;
    evaluator.advance(position, move, scratch_, change);
    return evaluator.side(mover) * change.material;
}

bool MoveJudge::see_at_least(const Position& position, PlayerId mover, const Candidate& candidate, int least) const {
    const ActionInfo& action = knowledge.action(candidate.move);
    if (candidate.gain < least || !action.starts_exchange) {
        return candidate.gain >= least;
    }
    // `stake` is what the side that has just captured stands to lose, beyond what it can afford.
    int stake = evaluator.value(action.result) - (candidate.gain - least);
    if (stake <= 0) {
        return true;
    }
    const ferz_game& game = knowledge.game.table();
    const std::size_t words = knowledge.pieces.words();
    Squares lifted;
    if (action.from_mask != 0) {
        lifted.insert(action.from(candidate.move));
    }
    for (bool holds = true;;) {
        Squares attackers;
        game.attackers(game.context, position.data(), slot(holds ? after(mover) : mover),
                       index(action.to(candidate.move)), lifted.words.data(), attackers.words.data());
        if (attackers.empty()) {
            return holds;
        }
        const KindId* kind = kinds_.data();
        std::size_t word = 0;
        ferz_word found = 0;
        while ((found = attackers.words[word] & knowledge.pieces.of_kind(position, *kind)[word]) == 0) {
            if (++word == words) {
                word = 0;
                ++kind;
            }
        }
        holds = !holds;
        stake = worths_[slot(*kind)] - stake;
        if (stake < (holds ? 1 : 0)) {
            return holds;
        }
        lifted.words[word] |= found & -found;
    }
}

std::optional<Square> MoveJudge::next_royal(const Position& position, PlayerId mover) const {
    for (std::size_t word = 0; word < knowledge.pieces.words() && knowledge.royals.size() == 1; ++word) {
        if (const ferz_word squares = knowledge.pieces.word(position, {knowledge.royals[0], after(mover)}, word)) {
            return static_cast<Square>((64 * word) + std::countr_zero(squares));
        }
    }
    return std::nullopt;
}

bool MoveJudge::is_open(const Position& position, PlayerId mover, Square king, Square square) const {
    const Pieces& pieces = knowledge.pieces;
    const ferz_word* line = &knowledge.between[((slot(king) * pieces.cells()) + slot(square)) * pieces.words()];
    ferz_word blockers = 0;
    for (std::size_t word = 0; word < pieces.words(); ++word) {
        blockers |= line[word] & (pieces.army(position, mover)[word] | pieces.army(position, after(mover))[word]);
    }
    return blockers == 0;
}

void MovePicker::Queue::clear(std::size_t most) {
    if (keys_.size() <= most) {
        keys_.resize(2 * (most + 1));
        entries_.resize(keys_.size());
    }
    size_ = left_ = 0;
    is_sorted_ = false;
}

/// One that is not wanted is written too, which spares a branch.
inline void MovePicker::Queue::push(Move move, int order, int gain, bool is_wanted) {
    const std::size_t at = size_;
    const std::uint64_t tie = static_cast<std::uint32_t>(~(move ^ (move >> 32U)));
    keys_[at] = static_cast<std::int64_t>((((static_cast<std::uint64_t>(order) << 32U) | tie) << number_bits) |
                                          (at % (1U << number_bits)));
    entries_[at] = {move, order, gain};
    left_ = size_ = at + static_cast<std::size_t>(is_wanted);
}

Candidate MovePicker::Queue::pop() {
    constexpr std::int64_t taken = INT64_MIN;
    if (!is_sorted_ && size_ > few_moves && (size_ - left_ == picked_singly || size_ >> number_bits != 0)) {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < size_; ++i) {
            entries_[kept] = entries_[i];
            kept += static_cast<std::size_t>(keys_[i] != taken);
        }
        std::sort(entries_.data(), entries_.data() + kept, [](const Entry& a, const Entry& b) {
            return std::int64_t{a.order} < std::int64_t{b.order} + static_cast<int>(a.move > b.move);
        });
        is_sorted_ = true;
    }
    std::size_t found = --left_;
    if (!is_sorted_) {
        // Two at a time, and with no branch that depends on the keys.
        keys_[size_] = taken;
        std::array best{taken, taken};
        for (std::size_t i = 0; i < size_; i += 2) {
            best = {std::max(best[0], keys_[i]), std::max(best[1], keys_[i + 1])};
        }
        found = std::max(best[0], best[1]) & ((1U << number_bits) - 1);
        keys_[found] = taken;
    }
    return {entries_[found].move, entries_[found].order, entries_[found].gain};
}

void MovePicker::start(ShortMove hash_move, const History::Continuation& continuation) {
    start_noisy(hash_move);
    stage_ = hash_move != 0 ? Stage::HashMove : Stage::ScoreNoisy;
    is_noisy_only_ = false;
    wants_quiet_moves_ = true;
    continuation_ = continuation;
}

void MovePicker::start_noisy(ShortMove hash_move) {
    stage_ = Stage::ScoreNoisy;
    is_noisy_only_ = true;
    hash_move_ = hash_move;
    given_ = no_killers[0];
    losing_.clear();
    next_losing_ = 0;
}

/// Lists only the moves from its square.
bool MovePicker::find_hash_move(MoveJudge& judge, Candidate& candidate) {
    const Move wanted = hash_move_ - 1;
    if (runtime::action_index(wanted) >= judge.knowledge.actions.size()) {
        return false;
    }
    const ActionInfo& action = judge.knowledge.action(wanted);
    const auto is_among = [&](unsigned stages) {
        from_one_square_.fill(judge.knowledge.game.table(), position_->data(), stages,
                              index(runtime::chosen_square(wanted, 0)));
        from_one_square_.for_each(
            [&](Move move) { given_ = short_move(move) == hash_move_ ? std::min(given_, move) : given_; });
        return given_ != no_killers[0];
    };
    // Only making it would tell whether a move that is not plain captures.
    const bool seems_noisy = action.promotes || (action.to_mask != 0 && judge.knowledge.pieces.has_enemy(
                                                                            *position_, mover_, action.to(wanted)));
    const unsigned likely = seems_noisy ? FERZ_CAPTURES | FERZ_PROMOTIONS : FERZ_QUIETS;
    const bool as_it_seems = is_among(likely);
    if (!as_it_seems && (action.plain || !is_among(FERZ_ALL_STAGES - likely))) {
        return false;
    }
    const bool noisy = seems_noisy == as_it_seems;
    candidate = {given_, hash_move_order, noisy ? judge.gain(*position_, given_, mover_) : 0, noisy};
    return true;
}

void MovePicker::score_noisy(MoveJudge& judge) {
    const runtime::MoveGroups& groups = noisy_moves(judge.knowledge.game);
    noisy_.clear(groups.move_count());
    groups.for_each([&](Move move) {
        const int gain = judge.gain(*position_, move, mover_);
        const int order = (16 * gain) - judge.evaluator.value(judge.knowledge.action(move).piece) +
                          (judge.history.capture_score(judge.piece_to(move), gain) / 4);
        noisy_.push(move,
                    short_move(move) == hash_move_ ? hash_move_order
                                                   : std::clamp(order, 1 - hash_move_order, hash_move_order - 1),
                    gain, move != given_);
    });
}

void MovePicker::score_quiet(MoveJudge& judge) {
    const runtime::MoveGroups& groups = quiet_moves(judge.knowledge.game);
    quiet_.clear(groups.move_count());
    const History::Rows rows = judge.history.rows(continuation_);
    const Killers slayers = killers;
    const Move given = given_;
    const std::optional<Square> king = judge.next_royal(*position_, mover_);
    for (const ferz_group group : groups) {
        const ActionInfo action = judge.knowledge.action(group.first);
        const ferz_word* checks =
            king && action.plain ? judge.checking_squares({action.result, mover_}, *king) : nullptr;
        for (ferz_word rest = group.squares; rest != 0; rest &= rest - 1) {
            const Move move = group.first + (group.step * std::countr_zero(rest));
            const int killing = (2 * static_cast<int>(move == slayers[0])) + static_cast<int>(move == slayers[1]);
            const int score = rows.score(action.from(move), History::piece_to(action.piece_base, action.to(move)));
            const bool is_check = checks != nullptr && has_square(checks, action.to(move)) &&
                                  judge.is_open(*position_, mover_, *king, action.to(move)) &&
                                  judge.see_at_least(*position_, mover_, {move}, 0);
            quiet_.push(move, (killing * killer_order) + score + (is_check ? check_order : 0), 0, move != given);
        }
    }
}

bool MovePicker::next(MoveJudge& judge, Candidate& candidate) {
    switch (stage_) {
        case Stage::HashMove:
            stage_ = Stage::ScoreNoisy;
            if (find_hash_move(judge, candidate)) {
                return true;
            }
            [[fallthrough]];
        case Stage::ScoreNoisy:
            score_noisy(judge);
            stage_ = Stage::GoodNoisy;
            [[fallthrough]];
        case Stage::GoodNoisy:
            while (!noisy_.empty()) {
                candidate = noisy_.pop();
                candidate.noisy = true;
                if (!judge.knowledge.rewards_tempo() || judge.see_at_least(*position_, mover_, candidate, 0)) {
                    return true;
                }
                candidate.losing = true;
                losing_.push_back(candidate);
            }
            if (is_noisy_only_) {
                return false;
            }
            if (wants_quiet_moves_) {
                score_quiet(judge);
            }
            stage_ = Stage::Quiet;
            [[fallthrough]];
        case Stage::Quiet:
            if (wants_quiet_moves_ && !quiet_.empty()) {
                candidate = quiet_.pop();
                return true;
            }
            stage_ = Stage::BadNoisy;
            [[fallthrough]];
        case Stage::BadNoisy:
            if (next_losing_ < losing_.size()) {
                candidate = losing_[next_losing_++];
                return true;
            }
            [[fallthrough]];
        default:
            return false;
    }
}

}  // namespace ferz::search
