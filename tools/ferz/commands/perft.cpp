#include "runtime/count/perft.h"

#include <fmt/core.h>

#include <chrono>
#include <map>

#include "compiler/driver/provenance.h"
#include "compiler/ir/game.h"
#include "runtime/jobs/cores.h"
#include "runtime/notation/move_text.h"
#include "runtime/resume/perft_job.h"
#include "tools/ferz/cluster.h"
#include "tools/ferz/command.h"
#include "tools/ferz/game_arguments.h"
#include "tools/ferz/terminal.h"

namespace ferz::cli {
namespace {

using namespace runtime;

constexpr int max_threads = 4096;

class Perft : public Command {
public:
    void declare(Parser& parser) override {
        arguments_.declare(parser);
        parser.add({"DEPTH", &depth_, "In plies", "", {0, max_perft_depth}}).require();
        parser.add({"--divide", &divide_, "Give the count under each legal move"});
        parser.add({"--threads", &threads_, "Default: all cores", "N", {1, max_threads}});
        parser.add({"--hash", &hash_megabytes_, "Remember counts in a table of this size (default: none)", "MB"});
        parser.add({"--no-bulk", &no_bulk_, "List and make every leaf move"});
        parser.add({"--journal", &journal_file_, "Save the count's parts here, and resume from those saved", "FILE"});
        cluster_.declare(parser);
    }

    Exit run() override {
        const Rules rules = arguments_.rules();
        const Variant variant = driver::load(rules, arguments_.options());
        const Game& game = variant.game();
        const PerftResult result = count(*rules, variant, arguments_.record(game));
        std::map<std::string, std::uint64_t> divide;
        for (const auto& [move, nodes] : result.divide) {
            divide[move_text(game, move)] += nodes;
        }
        if (arguments_.json()) {
            print_json(to_json(variant, result, divide));
        } else {
            print(variant, result, divide);
        }
        return Exit::Done;
    }

private:
    using Divide = std::map<std::string, std::uint64_t>;

    PerftResult count(const ir::Game& rules, const Variant& variant, const Record& record) {
        const Position& position = record.position();
        ProgressBar bar(fmt::format("perft {}", depth_));
        const PerftOptions options{.threads = threads_,
                                   .hash_megabytes = static_cast<std::size_t>(hash_megabytes_),
                                   .bulk = !no_bulk_,
                                   .progress = [&bar](double share) { bar.update(share); }};
        if (journal_file_.empty() && !cluster_.is_wanted()) {
            return perft(variant.game(), position, depth_, options);
        }
        PerftJob job(variant.game(), driver::provenance(variant.sources()), position, depth_, options.bulk);
        if (!journal_file_.empty()) {
            job.keep_journal(journal_file_, options);
        }
        resumed_tasks_ = job.size() - job.missing().size();
        if (resumed_tasks_ > 0) {
            fmt::print(stderr, "{}: {} of the {} tasks are already counted\n", journal_file_, resumed_tasks_,
                       job.size());
        }
        if ((unchecked_tasks_ = job.unchecked()) > 0) {
            fmt::print(stderr,
                       "{}: the shipped rules have changed since it was begun; {} tasks were counted again and agree, "
                       "and the other {} are taken as saved\n",
                       journal_file_, resumed_tasks_ - unchecked_tasks_, unchecked_tasks_);
        }
        if (cluster_.is_wanted()) {
            cluster_.add_start(arguments_.name(), rules, variant.backend(), record);
            return count_on_cluster(job, bar);
        }
        job.run(options);
        return job.result();
    }

    PerftResult count_on_cluster(PerftJob& job, ProgressBar& bar) const {
        const auto started = std::chrono::steady_clock::now();
        const Json plan = Json::object({{"no_bulk", no_bulk_}});
        cluster_.run(
            Json::object({{"depth", depth_}, {"hash_megabytes", hash_megabytes_}, {"plan", plan}}), job.missing(),
            [&](std::string_view record) { job.add(record); }, &bar);
        PerftResult result = job.result();
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
        return result;
    }

    Json to_json(const Variant& variant, const PerftResult& result, const Divide& divide) const {
        Json json = Json::object({{"game", variant.game().description().name},
                                  {"depth", depth_},
                                  {"nodes", result.nodes},
                                  {"seconds", result.seconds},
                                  {"compile_seconds", variant.compile_seconds()},
                                  {"cached", variant.from_cache()},
                                  {"backend", variant.backend()},
                                  {"lanes", variant.game().table().lanes},
                                  {"threads", threads_}});
        if (cluster_.is_wanted()) {
            json["scheduler"] = cluster_.address();
        }
        if (!journal_file_.empty()) {
            json["resumed_tasks"] = resumed_tasks_;
            json["unchecked_tasks"] = unchecked_tasks_;
        }
        // Other rules may lay a position out in other words.
        if (no_bulk_ && unchecked_tasks_ == 0) {
            json["checksum"] = fmt::format("{:016x}", result.checksum);
        }
        if (divide_) {
            json["divide"] = divide;
        }
        return json;
    }

    /// Standard output has the counts alone, for scripts.
    void print(const Variant& variant, const PerftResult& result, const Divide& divide) const {
        for (const auto& [move, nodes] : divide_ ? divide : Divide()) {
            fmt::print("{}: {}\n", move, nodes);
        }
        fmt::print("{}\n", result.nodes);
        std::fflush(stdout);
        // Much of a resumed count was made in other time, so it has no speed.
        const std::string speed =
            resumed_tasks_ > 0 ? " since it resumed"
                               : fmt::format(", {:.1f} million nodes a second",
                                             static_cast<double>(result.nodes) / std::max(result.seconds, 1e-6) / 1e6);
        if (cluster_.is_wanted()) {
            fmt::print(stderr, "{:.3f} s{}; on the cluster at {}\n", result.seconds, speed, cluster_.address());
            return;
        }
        const unsigned lanes = variant.game().table().lanes;
        fmt::print(stderr, "{:.3f} s{}; {}, {} lane{}, {} thread{}; {} in {:.3f} s\n", result.seconds, speed,
                   variant.backend(), lanes, lanes == 1 ? "" : "s", threads_, threads_ == 1 ? "" : "s",
                   variant.is_interpreted() || variant.from_cache() ? "loaded" : "compiled", variant.compile_seconds());
    }

    GameArguments arguments_{Backend::Jit, Purpose::Perft};
    int depth_ = 0;
    bool divide_ = false;
    int threads_ = runtime::usable_cores();
    int hash_megabytes_ = 0;
    bool no_bulk_ = false;
    std::string journal_file_;
    Cluster cluster_;
    std::size_t resumed_tasks_ = 0;
    std::size_t unchecked_tasks_ = 0;
};

const Registration<Perft> perft_command("perft", "Count the sequences of moves to a depth");

}  // namespace
}  // namespace ferz::cli
