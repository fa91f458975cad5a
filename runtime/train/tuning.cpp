#include "runtime/train/tuning.h"

#include <atomic>
#include <cmath>
#include <mutex>
#include <thread>
#include <utility>

#include "runtime/agents/engine_agent.h"
#include "runtime/agents/openings.h"
#include "runtime/eval/evaluation.h"
#include "runtime/play/referee.h"

namespace ferz::search {
namespace {

constexpr int opening_plies = 8;
constexpr runtime::Terms short_game{.ply_limit = 300};
/// A game teaches nothing more once one side has led by this much for so many plies.
constexpr int crushing_lead = 1200;
constexpr int crushing_plies = 6;
constexpr EngineOptions small_engine{.threads = 1, .hash_megabytes = 2};
/// A result is a noisy label, so it is blended with what the search thought.
constexpr double result_share = 0.35;

class Tuner {
public:
    Tuner(const Knowledge& knowledge, const runtime::Record& start, const Weights& weights,
          const TuningOptions& options)
        : knowledge_(knowledge), start_(start), weights_(weights), options_(options) {}

    Tuning run() {
        std::vector<std::vector<Example>> games(options_.games);
        for_each_game(options_.games, [&](int game) { games[game] = play_lesson(game); });
        Tuning tuning{fit_weights(knowledge_, weights_, games)};
        for_each_game(options_.trial_games, [&](int game) { play_trial(game, tuning); });
        return tuning;
    }

private:
    void for_each_game(int games, const std::function<void(int)>& play) {
        std::atomic<int> next = 0;
        std::vector<std::jthread> threads;
        for (int thread = 0; thread < options_.threads; ++thread) {
            threads.emplace_back([&] {
                for (int game = next++; game < games; game = next++) {
                    play(game);
                    const std::scoped_lock lock(mutex_);
                    if (++games_done_; options_.progress) {
                        options_.progress(games_done_ / (static_cast<double>(options_.games) + options_.trial_games));
                    }
                }
            });
        }
    }

    runtime::Record opening(int number, Engine& engine) const {
        Random random(Random(options_.seed).next() + number);
        return balanced_opening(start_, opening_plies, engine, random);
    }

    std::vector<Example> play_lesson(int number) const {
        const Game& game = knowledge_.game;
        EngineAgent agent(knowledge_, weights_, small_engine, {.nodes = options_.nodes});
        Evaluator evaluator(knowledge_, weights_, knowledge_.teams.front());
        runtime::Referee referee(opening(number, agent.engine), short_game);
        std::vector<Example> examples;
        // The plies for which the first team has had a crushing lead; negative for the other.
        int streak = 0;
        while (referee.goes_on()) {
            const Position position = referee.record().position();
            const PlayerId mover = referee.mover();
            referee.take_turn(agent);
            const int score = agent.analysis().lines.front().score;
            const int lead = evaluator.side(mover) * score;
            const int sign = std::abs(lead) < crushing_lead || knowledge_.teams.size() > 2 ? 0 : lead > 0 ? 1 : -1;
            streak = sign * streak > 0 ? streak + sign : sign;
            if (std::abs(streak) >= crushing_plies && referee.outcome() == nullptr) {
                referee.adjudicate({knowledge_.teams[streak > 0 ? 0 : 1], "crushing lead"});
            }
            // The evaluation is only ever trusted where nothing is about to be taken.
            const bool calm = !game.threatened(position) && !is_decisive(score) &&
                              evaluator.follow({}, position, referee.record().position()).material == 0;
            if (!calm || (evaluator.side(mover) < 0 && knowledge_.teams.size() > 2)) {
                continue;
            }
            const Features features = evaluator.features(position);
            Example& example = examples.emplace_back(Example{.game_phase = features.game_phase,
                                                             .network_score = features.network_score,
                                                             .target = expectation(lead)});
            for (std::uint32_t index = 0; index < features.amounts.size(); ++index) {
                if (features.amounts[index] != 0) {
                    example.amounts.emplace_back(index, features.amounts[index]);
                }
            }
        }
        // A game that was cut off has no result to learn from.
        if (const runtime::Outcome* outcome = referee.outcome()) {
            const double result = outcome->is_draw() ? 0.5 : outcome->won_by(PlayerId{}) ? 1 : 0;
            for (Example& example : examples) {
                example.target = (result_share * result) + ((1 - result_share) * example.target);
            }
        }
        return examples;
    }

    /// Each opening is played once from every seat.
    void play_trial(int number, Tuning& tuning) {
        const auto seats = static_cast<int>(knowledge_.teams.size());
        const auto seat = static_cast<PlayerId>(number % seats);
        const Limits limits{.nodes = options_.nodes};
        EngineAgent old_engine(knowledge_, options_.rival.value_or(weights_), small_engine, limits);
        EngineAgent new_engine(knowledge_, tuning.fit.weights, small_engine, limits);
        std::vector<runtime::Agent*> agents(seats, &old_engine);
        agents[slot(seat)] = &new_engine;
        runtime::Referee referee(opening(options_.games + (number / seats), old_engine.engine), short_game);
        referee.play_on(agents);
        const std::scoped_lock lock(mutex_);
        tuning.trial.add(referee.outcome(), seat);
    }

    const Knowledge& knowledge_;
    const runtime::Record& start_;
    const Weights& weights_;
    const TuningOptions& options_;
    std::mutex mutex_;
    int games_done_ = 0;
};

}  // namespace

Tuning tune(const Knowledge& knowledge, const runtime::Record& start, const Weights& weights,
            const TuningOptions& options) {
    return Tuner(knowledge, start, weights, options).run();
}

}  // namespace ferz::search
