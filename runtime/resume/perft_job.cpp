#include "runtime/resume/perft_job.h"

#include <fmt/core.h>

#include <charconv>
#include <chrono>

#include "runtime/game/random.h"
#include "runtime/resume/job_text.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::runtime {
namespace {

/// Journals number their tasks by this split, so neither it nor the order below may change within a format.
constexpr std::size_t wanted_tasks = 4096;

/// A journal of other shipped rules has at least this many tasks counted again, and more for as long as this.
constexpr std::size_t fewest_recounts = 32;
constexpr std::chrono::seconds recount_time{5};

/// Unlike their numbers, the moves' texts do not depend on the compiler.
MoveList moves_by_text(const Game& game, const Position& position) {
    MoveList moves = game.moves(position);
    std::vector<std::pair<std::string, Move>> named;
    for (const Move move : moves) {
        named.emplace_back(move_word(game, move), move);
    }
    std::ranges::sort(named);
    std::ranges::transform(named, moves.begin(), [](const auto& pair) { return pair.second; });
    return moves;
}

std::uint64_t number_or_zero(std::string_view word, int base) {
    std::uint64_t number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number, base);
    return number;
}

}  // namespace

PerftJob::PerftJob(const Game& game, const Provenance& provenance, const Position& position, int depth, bool bulk)
    : game_(game),
      position_(position),
      depth_(depth),
      bulk_(bulk),
      provenance_(provenance),
      identity_(identify(game, provenance, position)),
      tasks_(split_perft(game, position, depth, wanted_tasks,
                         [&](const Position& parent) { return moves_by_text(game, parent); })),
      counts_(tasks_.size()) {
    identity_.insert(identity_.begin(), {"job", "perft"});
    identity_.insert(identity_.end(), {{"depth", std::to_string(depth)}, {"bulk", bulk ? "yes" : "no"}});
    id_ = digest(identity_);
}

std::string PerftJob::record(std::size_t number, const PerftCount& count) const {
    return fmt::format("{} {} {} {:x} {}", id_, number, count.nodes, count.checksum,
                       move_words(game_, tasks_[number].path));
}

void PerftJob::count_each(const std::vector<std::size_t>& numbers, PerftOptions options,
                          const PerftSink& finished) const {
    std::vector<PerftTask> tasks;
    double others = 1;
    for (const std::size_t number : numbers) {
        if (number >= size()) {
            throw InputError(fmt::format("this count has {} tasks, and so none numbered {}", size(), number));
        }
        tasks.push_back(tasks_[number]);
        others -= tasks.back().share;
    }
    options.bulk = bulk_;
    if (options.progress) {
        options.progress = [others, tell = options.progress](double share) {
            tell(std::clamp(others + share, 0.0, 1.0));
        };
    }
    count_tasks(game_, tasks, options, finished);
}

std::vector<std::string> PerftJob::count(const std::vector<std::size_t>& numbers, const PerftOptions& options) const {
    std::vector<std::string> records(numbers.size());
    count_each(numbers, options,
               [&](std::size_t index, const PerftCount& count) { records[index] = record(numbers[index], count); });
    return records;
}

void PerftJob::keep_journal(const std::string& path, const PerftOptions& options) {
    journal_id_ = id_;
    journal_.emplace(
        path, identity_, Identity{{"own", provenance_.own}},
        [this](std::string_view saved) {
            try {
                add(relabelled(saved, journal_id_, id_));
            } catch (const InputError&) {
                if (journal_id_ == id_ || !saved.starts_with(journal_id_)) {
                    throw;
                }
                throw InputError(
                    "the shipped rules have changed since this journal was begun, and now give other moves; name "
                    "another journal");
            }
        },
        [this](Identity& heading) { journal_id_ = carry_over(heading, "", game_, provenance_); });
    if (journal_id_ != id_) {
        recount(options);
    }
}

void PerftJob::recount(PerftOptions options) {
    std::vector<std::size_t> saved;
    Random random(1);
    for (std::size_t number = 0; number < size(); ++number) {
        if (counts_[number]) {
            // Neighbouring tasks are alike, so the sample is drawn from all over.
            saved.push_back(number);
            std::swap(saved.back(), saved[random.next() % saved.size()]);
        }
    }
    options.progress = nullptr;
    const auto deadline = std::chrono::steady_clock::now() + recount_time;
    while (!saved.empty()) {
        const std::vector<std::size_t> batch(
            saved.end() - static_cast<std::ptrdiff_t>(std::min(saved.size(), fewest_recounts)), saved.end());
        saved.resize(saved.size() - batch.size());
        count_each(batch, options, [&](std::size_t index, const PerftCount& count) {
            std::optional<PerftCount>& known = counts_[batch[index]];
            if (known->nodes != count.nodes) {
                throw InputError(fmt::format("the shipped rules have changed since this journal was begun: after {} it "
                                             "has {} nodes, and there are now {}; name another journal",
                                             move_words(game_, tasks_[batch[index]].path), known->nodes, count.nodes),
                                 journal_->path());
            }
            known = count;
        });
        if (std::chrono::steady_clock::now() >= deadline) {
            break;
        }
    }
    unchecked_ = saved.size();
}

bool PerftJob::add(std::string_view text) {
    std::vector<std::string_view> words = split(text, ' ');
    words.resize(4);
    const std::size_t number = number_or_zero(words[1], 10);
    const PerftCount count{number_or_zero(words[2], 10), number_or_zero(words[3], 16)};
    if (number >= size() || text != record(number, count)) {
        throw InputError("this is not a record of this count: " + quote(text));
    }
    if (const std::optional<PerftCount>& known = counts_[number]) {
        if (known->nodes != count.nodes) {
            throw InputError(fmt::format("task {} was counted as both {} and {}", number, known->nodes, count.nodes));
        }
        return false;
    }
    if (journal_) {
        journal_->append(relabelled(text, id_, journal_id_));
    }
    counts_[number] = count;
    return true;
}

std::vector<std::size_t> PerftJob::missing() const {
    std::vector<std::size_t> numbers;
    for (std::size_t number = 0; number < size(); ++number) {
        if (!counts_[number]) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

void PerftJob::run(const PerftOptions& options) {
    const auto started = std::chrono::steady_clock::now();
    const std::vector<std::size_t> numbers = missing();
    count_each(numbers, options,
               [&](std::size_t index, const PerftCount& count) { add(record(numbers[index], count)); });
    seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

PerftResult PerftJob::result() const {
    std::vector<PerftCount> counts;
    for (const std::optional<PerftCount>& count : counts_) {
        if (!count) {
            throw InputError(fmt::format("{} of this count's {} tasks are not done", missing().size(), size()));
        }
        counts.push_back(*count);
    }
    PerftResult result = sum_tasks(game_, position_, depth_, tasks_, counts);
    result.seconds = seconds_;
    return result;
}

}  // namespace ferz::runtime
