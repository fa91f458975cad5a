#include "runtime/train/training.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "runtime/files/files.h"
#include "runtime/jobs/workers.h"
#include "runtime/notation/fen.h"
#include "runtime/resume/job_text.h"
#include "runtime/stats/sprt.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"
#include "runtime/train/learner.h"

namespace ferz::train {
namespace {

/// The shares of the time at which a fit begins. The first ones come soon, as they mend the most.
constexpr std::array fits{0.02, 0.06, 0.13, 0.23, 0.35, 0.48, 0.61, 0.74, 0.86};
/// The most of the time that one may take.
constexpr double longest_fit = 0.04;
/// A fit draws this many examples for each new one, and for each old one; and never fewer than the last number.
constexpr double draws_per_new = 3;
constexpr double draws_per_old = 1;
constexpr double fewest_draws = 60'000;
/// A trial tells a challenger that is this much better from one that is this much worse, with this risk.
constexpr double trial_elo = 12;
constexpr double trial_risk = 0.1;
/// A run of 8 minutes on one core has this many nodes for a move. More games of weaker play teach more than fewer of
/// stronger.
constexpr double usual_nodes = 90;
/// A cluster is given about this many seconds of work at a time.
constexpr double dispatch_seconds = 15;

class Trainer {
public:
    Trainer(const runtime::Variant& variant, const Training& training,
            const std::function<void(const Progress&)>& on_progress, const std::atomic<bool>* cancel)
        : variant_(variant),
          knowledge_(variant.knowledge()),
          training_(training),
          on_progress_(on_progress),
          cancel_(cancel),
          start_(training.start.value_or(runtime::Record(variant.game(), runtime::start_position(variant.game())))),
          seconds_(60 * training.minutes),
          examples_(knowledge_) {
        if (const runtime::Outcome* outcome = start_.outcome()) {
            throw runtime::InputError("there is nothing to learn, as the game is already over: " + outcome->reason);
        }
        const double effort = std::sqrt(training.minutes * training.threads / 8);
        round_.nodes = training.nodes > 0 ? training.nodes : std::lround(usual_nodes * std::clamp(effort, 0.5, 20.0));
    }

    Trained run() {
        choose_first_weights();
        open_journal();
        for (std::size_t next = 0; next < fits.size() && !is_cancelled(); ++next) {
            if (next + 1 == fits.size() || elapsed() < seconds_ * fits[next + 1]) {
                play_until(seconds_ * fits[next], false);
                end_trial();
                fit();
            }
        }
        play_until(seconds_, true);
        end_trial();
        result_.was_cancelled = is_cancelled();
        if (!result_.was_cancelled && journal_) {
            std::filesystem::remove(journal_->path());
        }
        result_.weights = round_.champion;
        result_.seconds = elapsed();
        result_.share = result_.was_cancelled ? result_.share : 1;
        return std::move(result_);
    }

private:
    double elapsed() const { return resumed_ + std::chrono::duration<double>(search::Clock::now() - started_).count(); }
    bool is_cancelled() const { return cancel_ != nullptr && *cancel_; }

    void tell() {
        if (on_progress_ && elapsed() >= result_.seconds + 0.1) {
            result_.seconds = elapsed();
            result_.share = std::min(result_.seconds / seconds_, 1.0);
            on_progress_(result_);
        }
    }

    void choose_first_weights() {
        const std::string& output = training_.output;
        if (!output.empty()) {
            runtime::check_writable(output, runtime::FileKind::Weights);
        }
        const bool has_file = !output.empty() && runtime::kind_of(output) == runtime::FileKind::Weights;
        round_.champion = has_file ? variant_.weights_from(runtime::read_text(output), output) : variant_.weights();
        std::optional<search::Weights> first = training_.weights;
        if (!first && !has_file && !round_.champion.network) {
            first = variant_.inherited_weights();
        }
        learner_.emplace(knowledge_, first.value_or(round_.champion), training_.threads, training_.seed);
        if (first && *first != round_.champion) {
            start_trial(std::move(*first));
        }
        if (!has_file) {
            save();
        }
    }

    void save() const {
        if (!training_.output.empty() && !runtime::is_stream(training_.output)) {
            runtime::write_bytes(training_.output, search::write_weights(knowledge_, round_.champion),
                                 runtime::FileKind::Weights);
        }
    }

    /// A record is the milliseconds spent, and an opening's games.
    void open_journal() {
        if (training_.output.empty() || runtime::is_stream(training_.output)) {
            return;
        }
        const runtime::Game& game = variant_.game();
        runtime::Identity identity =
            identify(game, {.rules = runtime::digest(runtime::join(variant_.sources(), "\n"))}, start_.position());
        identity.insert(identity.begin(), {"job", "train"});
        double spent = 0;
        journal_.emplace(training_.output + ".journal", identity, runtime::Identity{}, [&](std::string_view record) {
            spent = static_cast<double>(runtime::take_number(record).value_or(0)) / 1000;
            learn(read_lessons(start_, runtime::trim(record)));
        });
        result_.resumed_games = result_.games;
        // There must be time left for a fit and its trial.
        resumed_ = std::min(spent, seconds_ * fits.back());
        started_ = result_.games > 0 ? search::Clock::now() : started_;
    }

    void learn(const std::vector<Lesson>& lessons) {
        for (const Lesson& lesson : lessons) {
            examples_.add(lesson);
        }
        result_.games += lessons.size();
        result_.positions = examples_.added();
    }

    void take(std::string_view line) {
        const std::vector<Lesson> lessons = read_lessons(start_, line);
        if (journal_) {
            journal_->append(fmt::format("{:.0f} {}", 1000 * elapsed(), line));
        }
        learn(lessons);
        if (is_on_trial() && lessons.front().challenger) {
            score_trial(lessons);
        }
    }

    bool is_on_trial() const { return round_.challenger && !test_->verdict(); }

    void start_trial(search::Weights challenger) {
        round_.challenger = std::move(challenger);
        test_.emplace(-trial_elo, trial_elo, trial_risk);
        trial_ = {.seconds = elapsed(), .positions = fitted_};
    }

    void score_trial(const std::vector<Lesson>& lessons) {
        // What it gets in a seat beyond the mean of the table, so that equals come to a half with any number of
        // players.
        double lead = 0;
        for (const Lesson& lesson : lessons) {
            trial_.trial.add(lesson.outcome ? &*lesson.outcome : nullptr, *lesson.challenger);
            for (const runtime::PlayerId player : knowledge_.pieces.players()) {
                lead += !lesson.outcome ? 0
                                        : stats::points(*lesson.outcome, *lesson.challenger) -
                                              stats::points(*lesson.outcome, player);
            }
        }
        const double score = 0.5 + (lead / std::pow(static_cast<double>(lessons.size()), 2));
        trial_scores_.push_back(score);
        test_->add(score);
    }

    void end_trial() {
        if (!round_.challenger) {
            return;
        }
        trial_.error =
            learner_->error(examples_, examples_.size() - std::min(examples_.added() - fitted_, examples_.size()));
        trial_.kept = test_->verdict().value_or(false);
        trial_.elo = result_.curve.empty() ? 0 : result_.curve.back().elo;
        if (trial_.kept) {
            // A clean sweep is no infinite gain.
            trial_scores_.push_back(0.5);
            trial_.elo += stats::elo(stats::mean(trial_scores_)).value;
            round_.champion = std::move(*round_.challenger);
            save();
        } else if (fitted_ == 0 && !training_.weights && test_->verdict()) {
            // What suits the game that this one extends is of no use here.
            learner_.emplace(knowledge_, round_.champion, training_.threads, training_.seed);
        }
        round_.challenger.reset();
        trial_scores_.clear();
        if (trial_.trial.games() > 0) {
            result_.curve.push_back(trial_);
        }
    }

    void fit() {
        const auto fresh = static_cast<double>(examples_.added() - fitted_);
        if (fresh == 0 || is_cancelled()) {
            return;
        }
        const double draws = (draws_per_new * fresh) + (draws_per_old * static_cast<double>(examples_.size()));
        learner_->fit(examples_, static_cast<std::size_t>(std::max(draws, fewest_draws)), longest_fit * seconds_, [&] {
            tell();
            return !is_cancelled();
        });
        fitted_ = examples_.added();
        start_trial(learner_->weights());
    }

    /// A game that is under way is finished, if the whole time allows.
    void play_until(double until, bool only_trial) {
        while (elapsed() < until && !is_cancelled() && (round_.challenger || !only_trial)) {
            round_.seed = runtime::Random(training_.seed).next() + runtime::Random(result_.games).next();
            const auto is_wanted = [&] { return elapsed() < until && (!round_.challenger || is_on_trial()); };
            if (training_.dispatch) {
                dispatch(until);
            } else {
                play_here(is_wanted);
            }
            if (!is_on_trial()) {
                end_trial();
            }
        }
    }

    void play_here(const std::function<bool()>& is_wanted) {
        search::Signals signals;
        runtime::Workers workers(signals.stop);
        workers.start(training_.threads, SIZE_MAX, [&] {
            return [&, player = std::make_shared<SelfPlay>(knowledge_, start_, round_)](std::size_t number) {
                return player->play(number, signals);
            };
        });
        while (workers.are_busy()) {
            if (is_cancelled() || elapsed() >= seconds_) {
                workers.stop();
            } else if (!is_wanted()) {
                workers.finish();
            }
            for (const std::string& line : workers.take_records()) {
                take(line);
            }
            tell();
        }
    }

    void dispatch(double until) {
        const double began = elapsed();
        const auto openings =
            static_cast<std::size_t>(openings_a_second_ * std::min(until - began, dispatch_seconds)) + 1;
        training_.dispatch(round_, openings, [&](std::string_view line) {
            take(line);
            tell();
        });
        openings_a_second_ = static_cast<double>(openings) / (elapsed() - began);
    }

    const runtime::Variant& variant_;
    search::Clock::time_point started_ = search::Clock::now();
    const search::Knowledge& knowledge_;
    const Training& training_;
    const std::function<void(const Progress&)>& on_progress_;
    const std::atomic<bool>* cancel_;
    runtime::Record start_;
    double seconds_;
    /// The seconds that an earlier run spent.
    double resumed_ = 0;
    double openings_a_second_ = 10;

    std::optional<runtime::Journal> journal_;
    Examples examples_;
    std::optional<Learner> learner_;
    /// How many examples there had been at the last fit.
    std::size_t fitted_ = 0;
    Round round_;
    std::optional<stats::Sprt> test_;
    Generation trial_;
    std::vector<double> trial_scores_;
    Trained result_;
};

}  // namespace

stats::MatchScore Trained::trial() const {
    const auto kept = std::find_if(curve.rbegin(), curve.rend(), [](const Generation& one) { return one.kept; });
    return kept != curve.rend() ? kept->trial : curve.empty() ? stats::MatchScore{} : curve.back().trial;
}

bool Trained::has_improved() const { return std::ranges::any_of(curve, &Generation::kept); }

Trained train(const runtime::Variant& variant, const Training& training,
              const std::function<void(const Progress&)>& on_progress, const std::atomic<bool>* cancel) {
    if (!(training.minutes > 0 && training.minutes <= most_minutes)) {
        throw runtime::InputError(
            fmt::format("the minutes must be above 0 and at most {}, not {}", most_minutes, training.minutes));
    }
    return Trainer(variant, training, on_progress, cancel).run();
}

}  // namespace ferz::train
