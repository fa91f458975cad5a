#include "tools/bench/benchmark.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <utility>

#include "runtime/agents/openings.h"
#include "runtime/count/perft.h"
#include "runtime/count/playouts.h"
#include "runtime/notation/fen.h"
#include "runtime/search/engine.h"

namespace ferz::bench {
namespace {

using namespace runtime;
using search::Clock;

constexpr int first_middle_ply = 24;
constexpr int plies_between_middles = 10;
/// For a game that hardly branches.
constexpr int deepest_choice = 40;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

double rate(std::uint64_t count, double seconds) { return static_cast<double>(count) / std::max(seconds, 1e-9); }

/// Linux keeps the peak of a process's resident memory, and lets it start again.
void reset_peak_memory() {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
}

std::optional<double> peak_megabytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (double kilobytes = 0; word == "VmHWM:" && status >> kilobytes) {
            return kilobytes / 1024;
        }
    }
    return std::nullopt;
}

class Benchmark {
public:
    Benchmark(const std::string& game, const BenchmarkPlan& plan, protocols::UciClient* peer)
        : source_(game),
          plan_(plan),
          peer_(peer),
          rules_(driver::load_rules(game, plan.settings)),
          loaded_(driver::load(rules_, options(true))) {
        const Game& ours = loaded_.game();
        result_ = {.name = ours.description().name, .backend = loaded_.backend(), .lanes = ours.table().lanes};
        for (const Option& option : ours.description().options) {
            if (option.value != option.default_value) {
                result_.options +=
                    fmt::format("{}{}={}", result_.options.empty() ? "" : " ", option.name, option.value);
            }
        }
        result_.has_peer = peer != nullptr && peer->select(plan.foreign_name(result_.name));
        lines_.push_back(plan.start(ours));
        for (int index = 0; index < plan.positions; ++index) {
            runtime::Random random(runtime::Random(plan.seed).next() + index);
            lines_.push_back(
                search::random_line(lines_[0], first_middle_ply + (plies_between_middles * (index % 4)), random));
        }
    }

    GameFigures run(const std::function<void(double)>& progress) && {
        double done = 0;
        for (const std::string& measure : measure_names()) {
            if (plan_.measures.contains(measure)) {
                take(measure);
                progress(++done / static_cast<double>(plan_.measures.size()));
            }
        }
        return std::move(result_);
    }

private:
    driver::Options options(bool use_cache) const {
        driver::Options options = plan_.options;
        options.use_cache = use_cache;
        return options;
    }

    void take(const std::string& measure) {
        if (measure == "perft" || measure == "no-bulk") {
            time_perft(measure, loaded_.game(), result_.has_peer ? peer_ : nullptr);
        } else if (measure == "interp") {
            time_perft(measure, driver::interpret(rules_).game(), nullptr);
        } else if (measure == "playouts") {
            time_playouts();
        } else if (measure == "search") {
            time_search();
        } else if (measure == "compile") {
            time_compiling("compile-cold", false);
            time_compiling("compile-cached", true);
        } else {
            measure_memory();
        }
    }

    Figure figure_at(const std::string& measure, std::size_t line, const std::string& unit) const {
        return {.measure = measure,
                .position = line == 0 ? "start" : fmt::format("middle-{}", line),
                .unit = unit,
                .fen = write_fen(loaded_.game(), lines_[line].position())};
    }

    template <typename Run>
    void add(Figure figure, const Run& run) {
        std::vector<double> values(plan_.runs);
        std::ranges::generate(values, run);
        figure.value = Spread::of(values);
        result_.figures.push_back(std::move(figure));
    }

    /// The greatest depth at which neither program should take more than a few times a run's length.
    int choose_depth(const Figure& figure, const Game& game, const Record& line, const PerftOptions& options,
                     protocols::UciClient* peer) const {
        if (peer != nullptr) {
            peer->perft(line, 1);
        }
        if (plan_.depth > 0) {
            return plan_.depth;
        }
        if (const auto given = plan_.depths.find({result_.name, figure.measure, figure.fen});
            given != plan_.depths.end()) {
            return given->second;
        }
        std::uint64_t earlier_nodes = 1;
        for (int depth = 1;; ++depth) {
            const PerftResult ours = perft(game, line.position(), depth, options);
            const double seconds = std::max(ours.seconds, peer != nullptr ? peer->perft(line, depth).seconds : 0);
            const double growth = static_cast<double>(ours.nodes) / static_cast<double>(earlier_nodes);
            // A shallow count is mostly overhead, which says nothing of the next.
            const bool telling = ours.nodes > 20000 || ours.seconds > plan_.seconds / 20;
            if ((telling && seconds * growth > 4 * plan_.seconds) || ours.nodes == 0 || depth == deepest_choice) {
                return depth;
            }
            earlier_nodes = ours.nodes;
        }
    }

    void time_perft(const std::string& measure, const Game& game, protocols::UciClient* peer) {
        const PerftOptions options{.threads = plan_.threads, .bulk = measure != "no-bulk"};
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            const Record& line = lines_[index];
            Figure figure = figure_at(measure, index, "nodes/s");
            figure.depth = choose_depth(figure, game, line, options, peer);
            const auto ours = [&] {
                return sustained_rate([&] {
                    const PerftResult result = perft(game, line.position(), figure.depth, options);
                    figure.nodes = result.nodes;
                    return std::pair(result.nodes, result.seconds);
                });
            };
            const auto theirs = [&] {
                return sustained_rate([&] {
                    const auto count = peer->perft(line, figure.depth);
                    figure.peer_nodes = figure.counts_differ() ? figure.peer_nodes : count.nodes;
                    return std::pair(count.nodes, count.seconds);
                });
            };
            take_turns(figure, ours, peer != nullptr ? std::function<double()>(theirs) : nullptr);
            result_.figures.push_back(std::move(figure));
        }
    }

    /// Each gives a rate. `theirs` may be empty.
    void take_turns(Figure& figure, const std::function<double()>& ours, const std::function<double()>& theirs) const {
        std::vector<double> our_rates;
        std::vector<double> their_rates;
        std::vector<double> ratios;
        for (int run = 0; run < plan_.runs; ++run) {
            our_rates.push_back(ours());
            if (theirs) {
                their_rates.push_back(theirs());
                ratios.push_back(our_rates.back() / their_rates.back());
            }
        }
        figure.value = Spread::of(our_rates);
        if (theirs) {
            figure.peer = Spread::of(their_rates);
            if (!figure.counts_differ() && figure.value.least > 0 && figure.peer->least > 0) {
                figure.ratio = Spread::of(ratios);
            }
        }
    }

    /// Repeats `work`, which gives a count and its seconds, for the length of a run.
    template <typename Work>
    double sustained_rate(const Work& work) const {
        std::uint64_t total = 0;
        double seconds = 0;
        const Clock::time_point started = Clock::now();
        do {
            const auto [count, taken] = work();
            total += count;
            seconds += taken;
        } while (seconds_since(started) < plan_.seconds);
        return rate(total, seconds);
    }

    void time_playouts() {
        driver::Options playing = options(true);
        playing.purpose = driver::Purpose::Play;
        playing.playouts = true;
        const Variant variant = driver::load(rules_, playing);
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            PlayoutOptions batch{.games = 8, .seed = plan_.seed};
            const auto play = [&] {
                const Playouts played = play_out(variant.game(), lines_[index].position(), batch);
                ++batch.seed;
                batch.games *= played.seconds < plan_.seconds / 20 ? 2 : 1;
                return std::pair(played.plies, played.seconds);
            };
            add(figure_at("playouts", index, "plies/s"), [&] { return sustained_rate(play); });
        }
    }

    void time_search() {
        search::Engine engine(playable().knowledge(), playable().weights(), {.threads = plan_.threads});
        const auto move_time = std::chrono::ceil<search::Milliseconds>(std::chrono::duration<double>(plan_.seconds));
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            const auto ours = [&] {
                engine.clear();
                const search::Limits limits{.move_time = move_time};
                const std::uint64_t nodes =
                    engine.search(Record(playable().game(), lines_[index].position()), limits).nodes;
                return rate(nodes, seconds_since(limits.started));
            };
            const auto theirs = [&] {
                const auto count = peer_->search(lines_[index], move_time);
                return rate(count.nodes, count.seconds);
            };
            Figure figure = figure_at("search", index, "nodes/s");
            take_turns(figure, ours, result_.has_peer ? std::function<double()>(theirs) : nullptr);
            result_.figures.push_back(std::move(figure));
        }
    }

    /// From the text to code that counts.
    void time_compiling(const std::string& measure, bool use_cache) {
        add({.measure = measure, .unit = "s"}, [&] {
            const Clock::time_point started = Clock::now();
            const Variant variant = compile(use_cache);
            return seconds_since(started);
        });
    }

    void measure_memory() {
        playable_.reset();
        if (!peak_megabytes()) {
            return;
        }
        const PerftOptions counting{.threads = plan_.threads};
        const int depth = choose_depth({.measure = "memory"}, loaded_.game(), lines_[0], counting, nullptr);
        add({.measure = "memory", .unit = "MB", .depth = depth}, [&] {
            reset_peak_memory();
            const Variant variant = compile(false);
            perft(variant.game(), lines_[0].position(), depth, counting);
            return peak_megabytes().value_or(0);
        });
    }

    Variant compile(bool use_cache) const {
        return driver::load(driver::rules_of(sema::compile(source_, plan_.settings)), options(use_cache));
    }

    const Variant& playable() {
        driver::Options playing = options(true);
        playing.purpose = driver::Purpose::Play;
        return playable_ ? *playable_ : playable_.emplace(driver::load(rules_, playing));
    }

    const std::string& source_;
    const BenchmarkPlan& plan_;
    protocols::UciClient* peer_;
    driver::Rules rules_;
    Variant loaded_;
    std::optional<Variant> playable_;
    /// The moves to each position.
    std::vector<Record> lines_;
    GameFigures result_;
};

}  // namespace

Spread Spread::of(std::vector<double> values) {
    std::ranges::sort(values);
    return {(values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2, values.front(), values.back()};
}

std::optional<double> GameFigures::ratio(const std::string& measure) const {
    double log_sum = 0;
    int count = 0;
    for (const Figure& figure : figures) {
        if (figure.measure == measure && figure.ratio) {
            log_sum += std::log(figure.ratio->median);
            ++count;
        }
    }
    return count > 0 ? std::optional(std::exp(log_sum / count)) : std::nullopt;
}

const std::vector<std::string>& measure_names() {
    static const std::vector<std::string> names = {"perft",  "no-bulk", "playouts", "search",
                                                   "interp", "compile", "memory"};
    return names;
}

GameFigures run_benchmark(const std::string& game, const BenchmarkPlan& plan, protocols::UciClient* peer,
                          const std::function<void(double)>& progress) {
    return Benchmark(game, plan, peer).run(progress);
}

}  // namespace ferz::bench
