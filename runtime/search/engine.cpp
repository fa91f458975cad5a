#include "runtime/search/engine.h"

#include <thread>
#include <utility>

#include "runtime/game/chance.h"
#include "runtime/search/unseen.h"
#include "runtime/search/worker.h"

namespace ferz::search {
namespace {

solve::Endgames::Request table_request(const Knowledge& knowledge, const Position& root, const Limits& limits,
                                       const Signals* signals) {
    constexpr std::int64_t nodes_per_millisecond = 1000;
    constexpr std::chrono::milliseconds long_search{1000};
    // A search of this many nodes is in earnest, and to hunt down a lone piece it gets the tables of the longest.
    constexpr std::uint64_t earnest_nodes = 15'000;
    constexpr int most_hunting_pieces = 4;
    constexpr int most_depth = 20;

    solve::Endgames::Request request{.cancel = signals != nullptr ? &signals->stop : nullptr};
    const Milliseconds time = time_budget(limits).most;
    const std::uint64_t most = long_search.count() * nodes_per_millisecond;
    request.nodes = std::min({limits.nodes.value_or(most),
                              static_cast<std::uint64_t>(std::min(time, long_search).count() * nodes_per_millisecond),
                              std::uint64_t{4} << std::min(limits.depth.value_or(most_depth), most_depth)});
    if (time != Milliseconds::max() || (!limits.nodes && !limits.depth)) {
        request.wait = std::min(time, long_search) / 4;
    }
    const auto is_lone = [&](PlayerId player) { return knowledge.pieces.count(root, player) == 1; };
    if (request.nodes >= earnest_nodes && knowledge.game.occupied(root).size() <= most_hunting_pieces &&
        std::ranges::any_of(knowledge.pieces.players(), is_lone)) {
        request.nodes = most;
    }
    return request;
}

}  // namespace

Engine::Engine(const Knowledge& knowledge, Weights weights, const EngineOptions& options)
    : knowledge_(knowledge),
      knows_endgames_(options.knows_endgames),
      table_(std::make_unique<TranspositionTable>(options.hash_megabytes)) {
    for (int thread = 1; thread < options.threads; ++thread) {
        workers_.push_back(std::make_unique<Worker>(knowledge, weights, *table_));
    }
    workers_.push_back(std::make_unique<Worker>(knowledge, std::move(weights), *table_));
}

Engine::~Engine() = default;

void Engine::clear() {
    table_->clear();
    for (const auto& worker : workers_) {
        worker->clear();
    }
}

Analysis Engine::search(const runtime::Record& record, const Limits& limits, const Observer& observer,
                        const Signals* signals) {
    const Position& position = record.position();
    Analysis analysis;
    if (awaits_chance(record.game(), position) && record.game().ending(position) == nullptr) {
        Random random(runtime::hash_words(position.words(), limits.seed + record.moves().size()));
        analysis.lines = {{0, {draw(record.game(), position, random)}}};
    } else if (moves_in_the_dark(record)) {
        // The table may hold what a search for another player saw. To clear a large one would take the move's time.
        constexpr std::size_t unseen_megabytes = 2;
        table_->clear(unseen_megabytes);
        workers_.front()->clear();
        // Each search is too short to share, and one thread keeps it repeatable.
        const auto open = [this, signals](const runtime::Record& world, const Limits& brief) {
            Job job{world, brief, time_budget(brief), signals, knows_endgames_};
            return workers_.front()->lead(job, {});
        };
        analysis =
            search_unseen(runtime::View(record, knowledge_.start, record.game().turn(position)), limits, signals, open);
    } else {
        return search_open(record, limits, observer, signals);
    }
    if (observer && !analysis.lines.empty()) {
        observer(analysis);
    }
    return analysis;
}

Analysis Engine::search_open(const runtime::Record& record, const Limits& limits, const Observer& observer,
                             const Signals* signals) {
    table_->start_search();
    Job job{record, limits, time_budget(limits), signals, knows_endgames_};
    // A player who is meant to err must not be perfect in the ending.
    if (knows_endgames_ && knowledge_.endgames != nullptr && limits.noise == 0) {
        const Position& root = record.position();
        job.tables = knowledge_.endgames->prepare(root, table_request(knowledge_, root, limits, signals));
    }
    // The helpers search the same tree, and help only through the table.
    std::vector<std::jthread> helpers;
    struct Finisher {
        Job& job;
        ~Finisher() { job.finished = true; }
    } const finisher{job};
    for (std::size_t index = 1; index < workers_.size(); ++index) {
        helpers.emplace_back([&, index] { workers_[index]->help(job, static_cast<int>(index)); });
    }
    return workers_.front()->lead(job, observer);
}

}  // namespace ferz::search
