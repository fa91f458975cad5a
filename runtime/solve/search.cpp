#include "runtime/solve/search.h"

#include <bit>

#include "runtime/game/procedures.h"
#include "runtime/jobs/cancelled.h"
#include "runtime/text/input_error.h"

namespace ferz::solve {
namespace {

constexpr std::size_t max_search_plies = (2 * Search::max_moves) + 200;
constexpr unsigned move_slots = 4096;
constexpr int refutation_levels = 4;
/// A defence that was among the last so many to refute counts as leaving this many moves fewer.
constexpr std::uint32_t killer_age = 64;
constexpr int killer_bonus = 5;

/// Only for ordering, so moves may share one.
unsigned slot_of(Move move) { return static_cast<unsigned>((move * 0x9e3779b97f4a7c15ULL) >> 52U); }

/// What is remembered of a position.
struct Note {
    /// With fewer moves left it fails.
    std::uint32_t least;
    /// With this many less one it succeeds; 0 if that is not known of any.
    std::uint32_t enough;
};

bool has_true(const std::vector<bool>& flags) { return std::ranges::find(flags, true) != flags.end(); }

}  // namespace

void Goal::aim_at(const Game& game, const Facts& facts, const std::function<bool(const Outcome&, PlayerId)>& wanted) {
    for (std::size_t mover = 0; mover < endings.size(); ++mover) {
        for (const Outcome& ending : game.description().endings[mover]) {
            endings[mover].push_back(wanted(ending, static_cast<PlayerId>(mover)));
        }
        for (const Outcome& claim : game.description().claims[mover]) {
            claims[mover].push_back(facts.claims_decide && !claim.is_draw() &&
                                    wanted(claim, static_cast<PlayerId>(mover)));
        }
    }
}

bool Goal::can_hold(PlayerId mover) const { return has_true(endings[slot(mover)]) || has_true(claims[slot(mover)]); }

Search::Search(const Game& game, const Facts& facts, Goal goal, SearchLimits limits)
    : game_(game),
      table_(game.table()),
      facts_(facts),
      census_(game),
      goal_(std::move(goal)),
      limits_(limits),
      plies_(max_search_plies + 2, Ply{game.blank()}),
      known_(facts.claims_read_clocks ? table_.state_words : table_.identity_words),
      refuted_(std::size_t{refutation_levels} * move_slots) {
    const runtime::Description& description = game.description();
    for (std::size_t mover = 0; mover < stops_.size(); ++mover) {
        const bool reply_can_do =
            goal_.is_series ? goal_.has_reply
                            : !facts.alternates || goal_.judge || goal_.can_hold(other(static_cast<PlayerId>(mover)));
        stops_[mover] = goal_.counted[mover] || !reply_can_do;
        const std::vector<bool>& proved = facts.needs_threat[mover];
        needs_threat_[mover] = !has_true(goal_.claims[mover]);
        for (std::size_t i = 0; i < goal_.endings[mover].size(); ++i) {
            needs_threat_[mover] =
                needs_threat_[mover] && (!goal_.endings[mover][i] || (i < proved.size() && proved[i]));
        }
        army_words_[mover] = description.place(description.players[mover].army).word;
    }
    for (const runtime::Kind& kind : description.kinds) {
        kind_words_.push_back(description.place(kind.squares).word);
    }
    threatening_.assign(kind_words_.size() + 1, Squares::each([](int) { return UINT64_MAX; }));
    for (const runtime::Action& action : description.actions) {
        const std::vector<bool>& is_simple = facts.threats[slot(other(action.player))].is_simple;
        const auto byte = [](auto number) { return static_cast<std::uint8_t>(number); };
        shapes_.push_back(!is_simple.empty() && is_simple[shapes_.size()]
                              ? Shape{byte(16 + (8 * *action.from)), byte(16 + (8 * *action.to)), byte(*action.piece)}
                              : Shape{.kind = byte(kind_words_.size())});
    }
    known_.reserve(std::min(limits_.hash_bytes, SearchLimits().hash_bytes));
}

bool Search::reaches(const Position& position, int left) {
    plies_[0].position = position;
    return visit(0, left);
}

std::optional<int> Search::shortest(const Position& position, int left) {
    for (int moves = 0; moves <= left; ++moves) {
        if (reaches(position, moves)) {
            return moves;
        }
    }
    return std::nullopt;
}

bool Search::is_reached(const ferz_word* state) const {
    const std::size_t mover = slot(census_.turn(state));
    if (needs_threat_[mover] && table_.threatened(table_.context, state) == 0) {
        return false;
    }
    if (const int ending = table_.ending(table_.context, state); ending != FERZ_NONE) {
        return goal_.endings[mover][ending];
    }
    const int claim = facts_.claims_decide ? table_.claim(table_.context, state) : FERZ_NONE;
    return claim != FERZ_NONE && goal_.claims[mover][claim];
}

bool Search::is_claimed(const ferz_word* state) const {
    const int claim = facts_.claims_decide ? table_.claim(table_.context, state) : FERZ_NONE;
    return claim != FERZ_NONE && !game_.description().claims[slot(census_.turn(state))][claim].is_draw();
}

bool Search::visit(std::size_t ply, int left) {
    if (++nodes_ % 1024 == 0 &&
        (nodes_ > limits_.nodes || limits_.is_cancelled() || SearchLimits::Clock::now() > limits_.deadline)) {
        throw runtime::Cancelled();
    }
    const ferz_word* state = plies_[ply].position.data();
    if (goal_.judge) {
        if (const std::optional<bool> answer = goal_.judge(state, left)) {
            return *answer;
        }
    }
    const PlayerId mover = census_.turn(state);
    if ((left == 0 && stops_[slot(mover)]) || is_claimed(state)) {
        return is_reached(state);
    }
    if (ply == max_search_plies) {
        is_exact_ = false;
        return false;
    }
    // Against a defence, the solver's last move is seldom met twice: the position before it is remembered.
    if (left < (mover == goal_.solver && !goal_.is_helped && !goal_.is_series ? 2 : 1)) {
        return expand(ply, left);
    }
    const std::uint64_t hash = known_.hash(state);
    if (const std::size_t index = known_.find(state, hash); index != PositionSet::absent) {
        const auto note = std::bit_cast<Note>(known_.note(index));
        const auto moves = static_cast<std::uint32_t>(left);
        if (moves < note.least || (note.enough != 0 && moves + 1 >= note.enough)) {
            return moves >= note.least;
        }
    }
    const bool result = expand(ply, left);
    remember(state, hash, left, result);
    return result;
}

void Search::remember(const ferz_word* state, std::uint64_t hash, int left, bool result) {
    if (known_.bytes() > limits_.hash_bytes) {
        // The shallowest go, as they are the cheapest to find again.
        const std::size_t room = known_.size() / 2;
        for (std::uint32_t depth = 2; known_.size() > room; ++depth) {
            known_.keep([&](ferz_word word) {
                const auto note = std::bit_cast<Note>(word);
                return std::max(note.least, note.enough) > depth;
            });
        }
    }
    ferz_word& word = known_.note(known_.add(state, hash));
    auto note = std::bit_cast<Note>(word);
    (result ? note.enough : note.least) = static_cast<std::uint32_t>(left + 1);
    word = std::bit_cast<ferz_word>(note);
}

bool Search::expand(std::size_t ply, int left) {
    Ply& here = plies_[ply];
    const PlayerId mover = census_.turn(here.position.data());
    if (goal_.is_series && mover != goal_.solver) {
        return go_on_with_series(ply, left);
    }
    game_.list(here.position, here.moves);
    if (here.moves.empty()) {
        return is_reached(here.position.data());
    }
    const int rest = left - (goal_.counted[slot(mover)] ? 1 : 0);
    if (mover != goal_.solver && !goal_.is_helped) {
        return every_move(ply, rest);
    }
    // A weak defence is most cheaply answered by a short win.
    const bool deepens = !goal_.is_helped && !goal_.is_series;
    const int step = goal_.counted[slot(other(mover))] ? 2 : 1;
    for (int depth = deepens ? rest % step : rest; depth <= rest; depth += step) {
        const bool is_last = depth == 0 && facts_.alternates && stops_[slot(other(mover))] && !goal_.judge;
        if (is_last ? any_last_move(ply, mover) : any_move(ply, depth)) {
            return true;
        }
    }
    return false;
}

bool Search::any_move(std::size_t ply, int left) {
    return std::ranges::any_of(plies_[ply].moves, [&](Move move) {
        make(ply, move);
        return visit(ply + 1, left);
    });
}

bool Search::every_move(std::size_t ply, int left) {
    Ply& here = plies_[ply];
    Ply& next = plies_[ply + 1];
    const int rounds = goal_.counted[0] && goal_.counted[1] ? (left + 1) / 2 : left;
    std::uint32_t* refuted = &refuted_[std::size_t{move_slots} * std::min(rounds, refutation_levels - 1)];
    const std::size_t size = here.moves.size();
    here.scores.resize(std::max(size, here.scores.size()));
    for (std::size_t i = 0; i < size; ++i) {
        const unsigned move_slot = slot_of(here.moves[i]);
        here.scores[i] = refuted[move_slot];
        if (rounds >= 2 && size > 1) {
            // The fewer moves a defence leaves, the likelier it holds and the cheaper that is to prove.
            make(ply, here.moves[i]);
            game_.list(next.position, next.moves);
            const std::uint32_t age = refutations_ - refuted[move_slot];
            const std::int64_t bonus = refuted[move_slot] != 0 && age < killer_age ? killer_bonus : 0;
            here.scores[i] += (bonus - static_cast<std::int64_t>(next.moves.size())) * (std::int64_t{1} << 32U);
        }
    }
    for (std::size_t i = 0; i < size; ++i) {
        const auto scores = here.scores.begin();
        const std::size_t best =
            std::max_element(scores + static_cast<std::ptrdiff_t>(i), scores + static_cast<std::ptrdiff_t>(size)) -
            scores;
        const Move move = here.moves[best];
        here.moves[best] = here.moves[i];
        here.scores[best] = here.scores[i];
        make(ply, move);
        if (!visit(ply + 1, left)) {
            refuted[slot_of(move)] = ++refutations_;
            return false;
        }
    }
    return true;
}

bool Search::any_last_move(std::size_t ply, PlayerId mover) {
    if (needs_threat_[slot(other(mover))] && !facts_.threats[slot(other(mover))].victims.empty()) {
        return game_.description().board.word_count() == 1 ? any_last_threat<1>(ply, mover)
                                                           : any_last_threat<Squares::word_count>(ply, mover);
    }
    return std::ranges::any_of(plies_[ply].moves, [&](Move move) {
        make(ply, move);
        return is_reached(plies_[ply + 1].position.data());
    });
}

/// Makes only the moves that put a piece where it could attack a victim, or touch the way of one that stands so.
template <int Words>
bool Search::any_last_threat(std::size_t ply, PlayerId mover) {
    using Set = runtime::SquareSet<Words>;
    const ThreatGeometry& geometry = facts_.threats[slot(other(mover))];
    ferz_word* state = plies_[ply].position.data();
    const int words = Words == 1 ? 1 : game_.description().board.word_count();
    const auto read = [&](int word) { return Set::load(state + word, words); };
    const std::size_t kinds = kind_words_.size();

    Set victims;
    for (const KindId kind : geometry.victims) {
        victims |= read(kind_words_[slot(kind)]) & read(army_words_[slot(other(mover))]);
    }
    const Set army = read(army_words_[slot(mover)]);
    Set ways;
    for (std::size_t kind = 0; kind < kinds; ++kind) {
        Set targets;
        victims.for_each([&](Square victim) {
            const ThreatGeometry::Attacks& attacks = geometry.attacks[(slot(victim) * kinds) + kind];
            targets |= Set(attacks.origins);
            (Set(attacks.origins) & army & read(kind_words_[kind])).for_each([&](Square origin) {
                ways |= Set(std::ranges::find(attacks.crossed, origin, &std::pair<Square, Squares>::first)->second);
            });
        });
        targets.store(threatening_[kind].words.data());
    }
    census_.pass_turn(state);
    if (table_.threatened(table_.context, state) != 0) {
        ways = Set(threatening_.back());
    }
    census_.pass_turn(state);

    const MoveList& moves = plies_[ply].moves;
    candidates_.resize(std::max(candidates_.size(), moves.size()));
    Move* end = candidates_.data();
    for (const Move move : moves) {
        const Shape shape = shapes_[runtime::action_index(move)];
        const auto from = static_cast<Square>((move >> shape.from_shift) & (64U * Words - 1));
        const auto to = static_cast<Square>((move >> shape.to_shift) & (64U * Words - 1));
        *end = move;
        end += static_cast<unsigned>(ways.contains(from)) |
               static_cast<unsigned>((ways | Set(threatening_[shape.kind])).contains(to));
    }
    return std::any_of(candidates_.data(), end, [&](Move move) {
        make(ply, move);
        return is_reached(plies_[ply + 1].position.data());
    });
}

std::optional<Position> Search::skip_turn(const Position& position) const {
    // A player who is not to move is not stalemated, so an ending that is drawn does not stop a series.
    const Outcome* ending = game_.ending(position);
    if (game_.threatened(position) || (ending != nullptr && !ending->is_draw())) {
        return std::nullopt;
    }
    try {
        Position next = runtime::after_null_move(game_, position);
        return game_.turn(next) == goal_.solver ? std::optional(std::move(next)) : std::nullopt;
    } catch (const runtime::InputError&) {
        return std::nullopt;
    }
}

bool Search::go_on_with_series(std::size_t ply, int left) {
    Ply& here = plies_[ply];
    if (is_reached(here.position.data())) {
        return true;
    }
    if (goal_.has_reply) {
        game_.list(here.position, here.moves);
        const auto does_it = [&](Move move) {
            make(ply, move);
            return is_reached(plies_[ply + 1].position.data());
        };
        if (!goal_.is_helped    ? !here.moves.empty() && std::ranges::all_of(here.moves, does_it)
            : facts_.alternates ? any_last_move(ply, other(goal_.solver))
                                : std::ranges::any_of(here.moves, does_it)) {
            return true;
        }
    }
    const std::optional<Position> next = left > 0 ? skip_turn(here.position) : std::nullopt;
    if (!next) {
        return false;
    }
    std::ranges::copy(next->words(), plies_[ply + 1].position.data());
    return visit(ply + 1, left);
}

}  // namespace ferz::solve
