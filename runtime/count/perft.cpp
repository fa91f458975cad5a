#include "runtime/count/perft.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "runtime/count/move_batch.h"
#include "runtime/count/perft_table.h"

namespace ferz::runtime {
namespace {

void add(std::uint64_t& total, std::uint64_t nodes) {
    if (__builtin_add_overflow(total, nodes, &total)) {
        throw std::overflow_error("the count does not fit in 64 bits");
    }
}

/// One thread's counting, with a move list and a position for each ply.
class Counter {
public:
    Counter(const Game& game, int depth, const PerftOptions& options, PerftTable* table)
        : game_(game.table()),
          bulk_(options.bulk),
          cancel_(options.cancel),
          table_(table),
          turn_(game.field(game.description().turn)),
          plies_(depth + 1, {.next = game.blank()}),
          batches_(game.description().players.size(), MoveBatch(game_)) {}

    PerftCount count(const PerftTask& task) {
        check_cancel();
        checksum_ = 0;
        std::uint64_t nodes = count(task.position.data(), task.depth);
        add(nodes, finish_batches());
        return {nodes, bulk_ ? 0 : checksum_};
    }

private:
    struct Ply {
        MoveList moves;
        Position next;
    };

    void check_cancel() const {
        if (cancel_ != nullptr && cancel_->load(std::memory_order_relaxed)) {
            throw Cancelled();
        }
    }

    /// What waits in a batch is counted by a later call, or by `finish_batches`.
    std::uint64_t count(const ferz_word* state, int depth) {
        if (table_ == nullptr || depth < 2) {
            return depth == 0 ? leaf(state) : expand(state, depth);
        }
        const PerftTable::Key key = table_->key({state, game_.identity_words}, depth);
        std::uint64_t nodes = 0;
        if (!table_->find(key, nodes)) {
            nodes = expand(state, depth);
            add(nodes, finish_batches());
            table_->insert(key, nodes);
        }
        return nodes;
    }

    std::uint64_t leaf(const ferz_word* state) {
        ferz_word sum = 0;
        for (std::size_t i = 0; i < game_.state_words; ++i) {
            sum += state[i];
        }
        checksum_ += sum;
        return 1;
    }

    /// Gives the leaves that are not yet counted.
    std::uint64_t finish_batches() {
        std::uint64_t nodes = 0;
        for (MoveBatch& batch : batches_) {
            nodes += batch.finish();
        }
        return nodes;
    }

    std::uint64_t expand(const ferz_word* state, int depth) {
        if (bulk_ && depth == 2) {
            MoveBatch& batch = batches_[turn_.read(state)];
            batch.add(state);
            return batch.full() ? batch.finish() : 0;
        }
        MoveList& moves = plies_[depth].moves;
        moves.fill(game_, state);
        if (depth == 1) {
            checksum_ += bulk_ ? 0 : game_.sum_after(game_.context, state, moves.begin(), moves.size());
            return moves.size();
        }
        check_cancel();
        ferz_word* next = plies_[depth].next.data();
        std::uint64_t nodes = 0;
        for (const Move move : moves) {
            game_.make(game_.context, state, move, next);
            add(nodes, count(next, depth - 1));
        }
        return nodes;
    }

    const ferz_game game_;
    bool bulk_;
    const std::atomic<bool>* cancel_;
    PerftTable* table_;
    NumberField turn_;
    std::vector<Ply> plies_;
    /// By the player to move.
    std::vector<MoveBatch> batches_;
    std::uint64_t checksum_ = 0;
};

/// The tasks of one count, which each thread takes from until none is left.
class Work {
public:
    Work(const Game& game, const std::vector<PerftTask>& tasks, const PerftOptions& options, const PerftSink& finished)
        : game_(game), tasks_(tasks), options_(options), finished_(finished) {
        if (options.hash_megabytes > 0) {
            table_.emplace(options.hash_megabytes);
        }
    }

    void run() {
        {
            std::vector<std::jthread> helpers;
            try {
                while (helpers.size() + 1 < std::min<std::size_t>(options_.threads, tasks_.size())) {
                    helpers.emplace_back([this] { take_tasks(); });
                }
            } catch (const std::system_error& error) {
                fail(
                    std::make_exception_ptr(std::runtime_error(std::string("cannot start a thread: ") + error.what())));
            }
            take_tasks();
        }
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    void take_tasks() {
        try {
            Counter counter(game_, std::ranges::max(tasks_, {}, &PerftTask::depth).depth, options_,
                            table_ ? &*table_ : nullptr);
            for (std::size_t i = next_++; i < tasks_.size(); i = next_++) {
                finish(i, counter.count(tasks_[i]));
            }
        } catch (...) {
            fail(std::current_exception());
        }
    }

    void finish(std::size_t index, const PerftCount& count) {
        const std::lock_guard lock(mutex_);
        finished_(index, count);
        done_ += tasks_[index].share;
        if (options_.progress) {
            options_.progress(std::min(done_, 1.0));
        }
    }

    void fail(std::exception_ptr failure) {
        const std::lock_guard lock(mutex_);
        failure_ = std::move(failure);
        next_ = tasks_.size();
    }

    const Game& game_;
    const std::vector<PerftTask>& tasks_;
    const PerftOptions& options_;
    std::optional<PerftTable> table_;
    std::atomic<std::size_t> next_ = 0;

    std::mutex mutex_;
    const PerftSink& finished_;
    double done_ = 0;
    std::exception_ptr failure_;
};

}  // namespace

std::vector<PerftTask> split_perft(const Game& game, const Position& position, int depth, std::size_t wanted,
                                   const MoveOrder& order) {
    if (depth < 0 || depth > max_perft_depth) {
        throw std::invalid_argument("the depth must be from 0 to " + std::to_string(max_perft_depth));
    }
    if (depth == 0) {
        return {};
    }
    std::deque<PerftTask> tasks{{.position = position, .depth = depth, .share = 1}};
    do {
        const PerftTask parent = std::move(tasks.front());
        tasks.pop_front();
        const MoveList moves = order(parent.position);
        for (const Move move : moves) {
            tasks.push_back({parent.path, game.after(parent.position, move), parent.depth - 1,
                             parent.share / static_cast<double>(moves.size())});
            tasks.back().path.push_back(move);
        }
    } while (!tasks.empty() && tasks.size() < wanted && tasks.front().depth > 2);
    return {std::make_move_iterator(tasks.begin()), std::make_move_iterator(tasks.end())};
}

void count_tasks(const Game& game, const std::vector<PerftTask>& tasks, const PerftOptions& options,
                 const PerftSink& finished) {
    if (!tasks.empty()) {
        Work(game, tasks, options, finished).run();
    }
}

PerftResult sum_tasks(const Game& game, const Position& position, int depth, const std::vector<PerftTask>& tasks,
                      const std::vector<PerftCount>& counts) {
    if (depth == 0) {
        return {.nodes = 1};
    }
    PerftResult result;
    const MoveList roots = game.moves(position);
    for (const Move move : roots) {
        result.divide.emplace_back(move, 0);
    }
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        add(result.nodes, counts[i].nodes);
        result.divide[std::ranges::lower_bound(roots, tasks[i].path.front()) - roots.begin()].second += counts[i].nodes;
        result.checksum += counts[i].checksum;
    }
    return result;
}

PerftResult perft(const Game& game, const Position& position, int depth, const PerftOptions& options) {
    const auto started = std::chrono::steady_clock::now();
    // Enough tasks for the threads to finish together.
    const std::size_t wanted = 256 + (128 * static_cast<std::size_t>(options.threads));
    const std::vector<PerftTask> tasks =
        split_perft(game, position, depth, wanted, [&](const Position& parent) { return game.moves(parent); });
    std::vector<PerftCount> counts(tasks.size());
    count_tasks(game, tasks, options, [&](std::size_t index, const PerftCount& count) { counts[index] = count; });
    PerftResult result = sum_tasks(game, position, depth, tasks, counts);
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    return result;
}

}  // namespace ferz::runtime
