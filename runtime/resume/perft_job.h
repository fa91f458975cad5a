#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/count/perft.h"
#include "runtime/resume/job_text.h"

namespace ferz::runtime {

/// A perft cut into a few thousand numbered tasks, which are the same on every machine and back end.
/// Any process may count a task; one gathers their records.
class PerftJob {
public:
    /// `game` must outlive this. `bulk` overrides that of any PerftOptions.
    PerftJob(const Game& game, const Provenance& provenance, const Position& position, int depth, bool bulk = true);

    /// The number of tasks; 0 if there is nothing to count.
    std::size_t size() const { return tasks_.size(); }
    /// Counts these tasks, and gives a one-line record for each, in their order. Threads may call it at once.
    std::vector<std::string> count(const std::vector<std::size_t>& numbers, const PerftOptions& options = {}) const;

    /// Takes the records in this file, and saves there each one added later. Call it before any `add`.
    /// If the shipped rules have changed since it was begun, some of its tasks are counted again, and must agree.
    void keep_journal(const std::string& path, const PerftOptions& options = {});
    /// The tasks that came from such a journal, and were not counted again.
    std::size_t unchecked() const { return unchecked_; }
    /// False if the task was already done. Throws InputError for a record that is not this job's.
    bool add(std::string_view record);
    std::vector<std::size_t> missing() const;
    /// Counts and adds the missing tasks. If it throws, as when cancelled, the finished ones stay.
    void run(const PerftOptions& options);
    /// Throws InputError if a task is missing. `seconds` is the time spent in `run`.
    PerftResult result() const;

private:
    std::string record(std::size_t number, const PerftCount& count) const;
    void recount(PerftOptions options);
    void count_each(const std::vector<std::size_t>& numbers, PerftOptions options, const PerftSink& finished) const;

    const Game& game_;
    Position position_;
    int depth_;
    bool bulk_;
    Provenance provenance_;
    Identity identity_;
    std::string id_;
    std::vector<PerftTask> tasks_;
    std::vector<std::optional<PerftCount>> counts_;
    std::optional<Journal> journal_;
    /// What the journal has in place of `id_`.
    std::string journal_id_;
    std::size_t unchecked_ = 0;
    double seconds_ = 0;
};

}  // namespace ferz::runtime
