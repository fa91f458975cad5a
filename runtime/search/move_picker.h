#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/eval/evaluation.h"
#include "runtime/search/history.h"

namespace ferz::search {

struct Candidate {
    Move move = 0;
    int order = 0;
    /// The material that it wins at once.
    int gain = 0;
    /// It captures or promotes.
    bool noisy = false;
    /// It loses the exchange that it starts.
    bool losing = false;
};

/// What a picker judges moves by. One serves all the plies of a thread.
class MoveJudge {
public:
    /// All three must outlive this.
    MoveJudge(const Knowledge& knowledge, const Evaluator& evaluator, const History& history);

    /// The material that a noisy move wins at once.
    int gain(const Position& position, Move move, PlayerId mover);
    /// Static exchange evaluation: whether a move gains at least `least` once all captures on its target are played
    /// out.
    bool see_at_least(const Position& position, PlayerId mover, const Candidate& candidate, int least) const;
    /// Where the next player's royal piece is, if the game has one kind of them.
    std::optional<Square> next_royal(const Position& position, PlayerId mover) const;
    /// Where `piece` would attack `king` from, on an empty board.
    const ferz_word* checking_squares(Piece piece, Square king) const {
        return &knowledge.attacked_from[knowledge.pieces.index(piece, king) * knowledge.pieces.words()];
    }
    /// Whether no piece of the mover or the next player stands between the two.
    bool is_open(const Position& position, PlayerId mover, Square king, Square square) const;
    History::PieceTo piece_to(Move move) const {
        const ActionInfo& action = knowledge.action(move);
        return History::piece_to(action.piece_base, action.to(move));
    }

    const Knowledge& knowledge;
    const Evaluator& evaluator;
    const History& history;

private:
    PlayerId after(PlayerId player) const {
        return static_cast<PlayerId>(slot(player) + 1 < knowledge.teams.size() ? slot(player) + 1 : 0);
    }

    /// By kind; a royal piece is worth more than all others.
    std::vector<int> worths_;
    /// The same, each with the first word of the kind's set.
    std::vector<std::pair<int, int>> worths_by_word_;
    /// From the cheapest up.
    std::vector<KindId> kinds_;
    Position scratch_;
};

/// Gives one position's moves, the most promising first. Most nodes cut off early, so it lists each stage only when
/// that is reached.
class MovePicker {
public:
    using Killers = std::array<Move, 2>;
    static constexpr Killers no_killers{~Move{0}, ~Move{0}};

    /// Forgets the moves listed. `position` must stay as it is until the next call.
    void enter(const Position& position, PlayerId mover) {
        position_ = &position;
        mover_ = mover;
        is_listed_ = {};
    }

    const runtime::MoveGroups& noisy_moves(const Game& game) {
        return listed(game, 0, FERZ_CAPTURES | FERZ_PROMOTIONS);
    }
    const runtime::MoveGroups& quiet_moves(const Game& game) { return listed(game, 1, FERZ_QUIETS); }
    std::size_t move_count(const Game& game) { return noisy_moves(game).move_count() + quiet_moves(game).move_count(); }

    /// Goes through all the moves: `hash_move`, the captures that lose nothing, the quiet moves, and the other
    /// captures.
    void start(ShortMove hash_move, const History::Continuation& continuation);
    /// Goes through the noisy moves that lose nothing.
    void start_noisy(ShortMove hash_move);
    void skip_quiet_moves() { wants_quiet_moves_ = false; }
    /// False once there are no more.
    bool next(MoveJudge& judge, Candidate& candidate);

    Killers killers = no_killers;

private:
    enum class Stage : std::uint8_t { HashMove, ScoreNoisy, GoodNoisy, Quiet, BadNoisy, Done };

    /// Gives moves by their order. Ties go by the move, so that both back ends search the same tree.
    class Queue {
    public:
        void clear(std::size_t most);
        void push(Move move, int order, int gain, bool is_wanted);
        bool empty() const { return left_ == 0; }
        Candidate pop();

    private:
        struct Entry {
            Move move;
            int order;
            int gain;
        };

        /// A key holds the order, the move and the entry's number, so the greatest key tells all.
        std::vector<std::int64_t> keys_;
        std::vector<Entry> entries_;
        std::size_t size_ = 0;
        std::size_t left_ = 0;
        bool is_sorted_ = false;
    };

    const runtime::MoveGroups& listed(const Game& game, std::size_t index, unsigned stages) {
        if (!is_listed_[index]) {
            groups_[index].fill(game.table(), position_->data(), stages);
            is_listed_[index] = true;
        }
        return groups_[index];
    }
    bool find_hash_move(MoveJudge& judge, Candidate& candidate);
    void score_noisy(MoveJudge& judge);
    void score_quiet(MoveJudge& judge);

    const Position* position_ = nullptr;
    PlayerId mover_{};
    std::array<bool, 2> is_listed_{};
    std::array<runtime::MoveGroups, 2> groups_;
    runtime::MoveGroups from_one_square_;

    Stage stage_ = Stage::Done;
    bool is_noisy_only_ = false;
    bool wants_quiet_moves_ = true;
    ShortMove hash_move_ = 0;
    /// The move that was given before any was listed.
    Move given_ = 0;
    History::Continuation continuation_{};
    Queue noisy_;
    Queue quiet_;
    std::vector<Candidate> losing_;
    std::size_t next_losing_ = 0;
};

}  // namespace ferz::search
