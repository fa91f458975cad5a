#include "runtime/resume/perft_job.h"

#include "compiler/driver/provenance.h"
#include "runtime/notation/move_text.h"
#include "tools/jobs/job.h"
#include "tools/report/json.h"

namespace ferz::jobs {
namespace {

class Counting : public Job {
public:
    Counting(const Start& start, int depth, bool bulk, const std::optional<std::string>& journal)
        : variant_(start.variant),
          job_(variant_.counting_game(), driver::provenance(variant_.sources()), start.record.position(), depth, bulk) {
        if (journal) {
            job_.keep_journal(*journal);
        }
    }

    std::size_t size() const override { return job_.size(); }
    std::vector<std::size_t> missing() const override { return job_.missing(); }
    void run(const RunOptions& options) override { job_.run(options); }
    bool add(std::string_view record) override { return job_.add(record); }

    std::vector<std::string> work(const std::vector<std::size_t>& tasks, const RunOptions& options) const override {
        return job_.count(tasks, options);
    }

    std::optional<std::string> report(Format format) const override {
        if (format != Format::Json || !job_.missing().empty()) {
            return std::nullopt;
        }
        const runtime::PerftResult result = job_.result();
        std::map<std::string, std::uint64_t> by_text;
        for (const auto& [move, nodes] : result.divide) {
            by_text[runtime::move_text(variant_.game(), move)] += nodes;
        }
        return report::json_text({{"nodes", result.nodes}, {"divide", by_text}});
    }

private:
    runtime::Variant variant_;
    runtime::PerftJob job_;
};

}  // namespace

std::unique_ptr<Job> perft_job(const Start& start, int depth, bool bulk, const std::optional<std::string>& journal) {
    return std::make_unique<Counting>(start, depth, bulk, journal);
}

}  // namespace ferz::jobs
