#include "runtime/search/unseen.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/game/chance.h"
#include "runtime/secrets/sampling.h"

namespace ferz::search {
namespace {

using runtime::Record;
using runtime::View;

constexpr int rounds_per_depth = 64;
constexpr int deepest = 8;
/// A secret that lasts longer than this is taken to last for ever.
constexpr int longest_secret = 64;
/// A win that is a ply further off is worth this much less, down to the worth of the greatest lead.
constexpr int cost_of_delay = 100;
constexpr int greatest_lead = worth_of_win - (5 * cost_of_delay);
/// Once so many imagined games in a row have kept their secrets, they are not waited for again.
constexpr int most_vain_waits = 3;
/// A move that is worse by this much is played about a third as often.
constexpr double temperature = 12;
/// Time is turned into work at this rate, so that a seed gives the same choice on any machine that keeps it up.
constexpr std::uint64_t nodes_per_millisecond = 200;

class UnseenSearch {
public:
    UnseenSearch(const View& view, const Limits& limits, const Signals* signals, const OpenSearch& open)
        : view_(view),
          game_(view.viewer.game()),
          limits_(limits),
          signals_(signals),
          open_(open),
          // A position that comes again must not bring the same choice.
          random_(runtime::hash_words(view.position.words(),
                                      limits.seed + ((view.known ? view.known->moves().size() : 0) << 32U))),
          team_(game_.description()[view.viewer.player()].team) {
        std::ranges::copy_if(view.moves, std::back_inserter(moves_), [&](Move move) {
            return limits.moves.empty() || std::ranges::count(limits.moves, move) > 0;
        });
        sums_.resize(moves_.size());
        const TimeBudget budget = time_budget(limits);
        deadline_ = budget.most;
        most_nodes_ = limits.nodes.value_or(std::numeric_limits<std::uint64_t>::max());
        if (is_timed()) {
            const auto time = static_cast<std::uint64_t>(std::min(budget.target, budget.most).count());
            most_nodes_ = std::min(most_nodes_, time * nodes_per_millisecond);
            // There may not be time for all: the likeliest go first, and their equals by lot.
            std::ranges::sort(moves_, std::greater(), [&, lot = random_.next()](Move move) {
                return std::pair(game_.action(move).weight, Random(lot + move).next());
            });
        }
    }

    Analysis run() {
        if (moves_.empty()) {
            return {};
        }
        const int rounds = rounds_per_depth * std::min(limits_.depth.value_or(deepest), deepest);
        for (int round = 0; round < rounds && (round == 0 || nodes_ < most_nodes_) && !must_stop(); ++round) {
            play_round(1 + (round / rounds_per_depth));
        }
        const std::size_t chosen = mix();
        return {.lines = {{static_cast<int>(mean(chosen)), {moves_[chosen]}}},
                .depth = depth_,
                .longest_line = depth_,
                .nodes = nodes_,
                .elapsed = elapsed()};
    }

private:
    Milliseconds elapsed() const { return std::chrono::duration_cast<Milliseconds>(Clock::now() - limits_.started); }
    bool is_timed() const { return deadline_ != Milliseconds::max(); }
    bool must_stop() const { return (signals_ != nullptr && signals_->stop) || elapsed() >= deadline_; }
    double mean(std::size_t index) const { return weights_ > 0 ? sums_[index] / weights_ : 0; }

    /// Tries every move in one imagined game. A round that is cut short counts only if it is the first, and then
    /// the choice is among the moves that it reached.
    void play_round(int depth) {
        std::optional<Record> world = imagine(view_, random_);
        nodes_ += longest_secret;
        if (!world) {
            return;
        }
        // The moves share their luck, so that fewer rounds tell them apart.
        const std::uint64_t luck = random_.next();
        std::vector<double> sums = sums_;
        // A move that this game would not allow is taken to be as good as those tried so far.
        const MoveList possible = game_.moves(world->position());
        double total = 0;
        int tried = 0;
        for (std::size_t index = 0; index < moves_.size(); ++index) {
            const bool is_possible = std::ranges::binary_search(possible, moves_[index]);
            const double score =
                is_possible ? try_move(*world, moves_[index], depth, Random(luck)) : total / std::max(tried, 1);
            total += is_possible ? score : 0;
            tried += is_possible ? 1 : 0;
            sums[index] += depth * score;
            if (must_stop()) {
                if (weights_ > 0 || index == 0) {
                    return;
                }
                moves_.resize(index);
            }
        }
        sums_ = std::move(sums);
        weights_ += depth;
        depth_ = depth;
    }

    int try_move(Record& world, Move move, int depth, Random random) {
        const std::size_t played = world.moves().size();
        world.play(move);
        // A move that is revealed in time leaves newer secrets behind it, so they are never all out.
        if (game_.action(move).reveal) {
            depth += play_to_last_reply(world, random);
        } else {
            play_until_open(world, random);
        }
        const int score = judge(world, depth);
        go_back(world, played);
        return score;
    }

    bool has_moves(const Record& world) const { return game_.ending(world.position()) == nullptr; }

    static void go_back(Record& world, std::size_t plies) {
        while (world.moves().size() > plies) {
            world.undo();
        }
    }

    void play_while(Record& world, const std::function<bool()>& condition, const std::function<Move()>& next) {
        for (int ply = 0; ply < longest_secret && condition() && has_moves(world); ++ply, ++nodes_) {
            world.play(next());
        }
    }

    /// Until the secrets are out everybody plays at random, as nobody can answer what they have not seen.
    void play_until_open(Record& world, Random& random) {
        const std::size_t played = world.moves().size();
        const auto is_secret = [&] { return runtime::conceals_from_anyone(game_, world.position()); };
        const auto any_move = [&] { return draw(game_, world.position(), random); };
        if (vain_waits_ < most_vain_waits && has_moves(world)) {
            play_while(world, is_secret, any_move);
            // A game that ended in the dark, after the viewer too had played at random, tells nothing of the move.
            const bool has_blundered_on = std::ranges::any_of(
                std::span(world.positions()).subspan(played, world.moves().size() - played),
                [&](const Position& position) { return game_.turn(position) == view_.viewer.player(); });
            const bool was_vain = is_secret() && (has_moves(world) || has_blundered_on);
            vain_waits_ = was_vain ? vain_waits_ + 1 : 0;
            go_back(world, was_vain ? played : world.moves().size());
        }
        play_while(world, [&] { return awaits_chance(game_, world.position()); }, any_move);
    }

    /// Ends the viewer's turn in the likeliest way, and lets the others play at random up to their last choice.
    /// Gives the number of forced plies that follow that choice.
    int play_to_last_reply(Record& world, Random& random) {
        const auto is_own_turn = [&] { return game_.turn(world.position()) == view_.viewer.player(); };
        play_while(world, is_own_turn, [&] {
            return awaits_chance(game_, world.position())
                       ? draw(game_, world.position(), random)
                       : std::ranges::max(game_.moves(world.position()), {},
                                          [&](Move move) { return game_.action(move).weight; });
        });
        std::size_t last_choice = world.moves().size();
        play_while(world, std::not_fn(is_own_turn), [&] {
            if (game_.moves(world.position()).size() > 1 && !awaits_chance(game_, world.position())) {
                last_choice = world.moves().size();
            }
            return draw(game_, world.position(), random);
        });
        const auto plies = static_cast<int>(world.moves().size() - last_choice);
        go_back(world, last_choice);
        return std::clamp(plies - 1, 0, deepest);
    }

    int judge(const Record& world, int depth) {
        // The record would wait for the proof of a dead position, which may take longer than the move has.
        const bool may_wait = !is_timed() || !has_moves(world) || world.repetitions() > 1;
        if (const runtime::Outcome* outcome = may_wait ? world.outcome() : game_.claim(world.position())) {
            return outcome->is_draw() ? 0 : (outcome->winners & team_) != 0 ? worth_of_win : -worth_of_win;
        }
        Limits brief{.depth = depth, .noise = limits_.noise, .seed = limits_.seed};
        // Even a shallow search can outlast the clock, and one move must not take the others' time.
        if (is_timed()) {
            brief.started = limits_.started;
            brief.move_time = deadline_;
            brief.nodes = most_nodes_ / moves_.size() / 2;
        }
        Analysis analysis = open_(world, brief);
        if (analysis.depth == 0 && brief.nodes && !must_stop()) {
            nodes_ += analysis.nodes;
            brief.depth = 1;
            brief.nodes.reset();
            analysis = open_(world, brief);
        }
        nodes_ += analysis.nodes;
        const int found = analysis.lines.front().score;
        const int plies_to_win = win_score - std::abs(found);
        const int most = std::max(worth_of_win - (cost_of_delay * plies_to_win), greatest_lead);
        const int score = std::clamp(found, -most, most);
        return ((team_ >> slot(game_.turn(world.position()))) & 1U) != 0 ? score : -score;
    }

    /// A move that was always chosen could be answered by rote.
    std::size_t mix() {
        double best = -worth_of_win;
        for (std::size_t index = 0; index < moves_.size(); ++index) {
            best = std::max(best, mean(index));
        }
        std::size_t chosen = 0;
        double total = 0;
        for (std::size_t index = 0; index < moves_.size(); ++index) {
            const double share = game_.action(moves_[index]).weight * std::exp((mean(index) - best) / temperature);
            total += share;
            if (random_.chance(share / total)) {
                chosen = index;
            }
        }
        return chosen;
    }

    const View& view_;
    const Game& game_;
    const Limits& limits_;
    const Signals* signals_;
    const OpenSearch& open_;
    Random random_;
    unsigned team_;
    std::uint64_t most_nodes_ = 0;
    Milliseconds deadline_ = Milliseconds::max();

    std::vector<Move> moves_;
    /// By move: its scores, each times the depth that found it.
    std::vector<double> sums_;
    double weights_ = 0;
    std::uint64_t nodes_ = 0;
    int depth_ = 0;
    int vain_waits_ = 0;
};

}  // namespace

bool moves_in_the_dark(const Record& record) {
    const Game& game = record.game();
    const Position& position = record.position();
    return game.description().has_secrets() &&
           (runtime::conceals(game, position, game.turn(position)) ||
            std::ranges::any_of(game.moves(position), [&](Move move) {
                return runtime::conceals_from_anyone(game, game.after(position, move));
            }));
}

Analysis search_unseen(const View& view, const Limits& limits, const Signals* signals, const OpenSearch& open) {
    return UnseenSearch(view, limits, signals, open).run();
}

}  // namespace ferz::search
