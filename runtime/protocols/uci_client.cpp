#include "runtime/protocols/uci_client.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/notation/move_text.h"
#include "runtime/text/input_error.h"

namespace ferz::protocols {

using namespace std::chrono_literals;

UciClient::UciClient(const std::string& command) : process_(command), command_(command), name_(command) { greet(); }

void UciClient::greet() {
    has_set_option_ = false;
    process_.send("uci");
    for (const Process::Deadline deadline = deadline_in(10s);;) {
        const std::optional<std::string> line = process_.receive(deadline);
        // The second and third are how an engine for XBoard refuses the word.
        if (!line || line->starts_with("Error") || line->starts_with("Illegal move")) {
            throw PeerError(fmt::format("'{}' does not speak UCI", command_));
        }
        const Words words = words_of(*line);
        if (words.size() == 1 && words[0] == "uciok") {
            return;
        }
        if (words.size() > 2 && words[0] == "id" && words[1] == "name") {
            name_ = line_of(std::span(words).subspan(2));
        } else if (words.size() > 2 && words[0] == "option") {
            options_.push_back(
                runtime::lower(line_of({words.begin() + 2, std::find(words.begin() + 2, words.end(), "type")})));
            for (std::size_t at = 1; options_.back() == "uci_variant" && at < words.size(); ++at) {
                if (words[at - 1] == "var") {
                    variants_.push_back(words[at]);
                }
            }
        }
    }
}

bool UciClient::announces(const ForeignName& game) const {
    return (variants_.empty() ? game.uci == usual_uci_game : contains(variants_, game.uci)) &&
           (!game.uci_shuffled || has_option("UCI_Chess960"));
}

bool UciClient::select(const ForeignName& game) {
    if (!announces(game) && has_set_option_) {
        greet();
    }
    if (!announces(game)) {
        return false;
    }
    if (!variants_.empty()) {
        set_option("UCI_Variant", game.uci);
    }
    if (has_option("UCI_Chess960")) {
        set_option("UCI_Chess960", game.uci_shuffled ? "true" : "false");
    }
    return true;
}

void UciClient::set_option(const std::string& name, const std::string& value) {
    if (!has_option(name)) {
        throw PeerError(fmt::format("{} has no option '{}'", name_, name));
    }
    process_.send(fmt::format("setoption name {} value {}", name, value));
    has_set_option_ = true;
}

Words UciClient::await(std::string_view word, std::chrono::milliseconds wait,
                       const std::function<void(const Words&)>& other) {
    for (const Process::Deadline deadline = deadline_in(wait);;) {
        const std::optional<std::string> line = process_.receive(deadline);
        if (!line) {
            throw PeerError(fmt::format("{} did not answer with '{}' in time", name_, word));
        }
        Words words = words_of(*line);
        if (!words.empty() && words[0] == word) {
            return words;
        }
        if (other) {
            other(words);
        }
    }
}

void UciClient::synchronise() {
    process_.send("isready");
    await("readyok", 60s);
}

void UciClient::send_position(const runtime::Record& record) {
    std::string line = has_usual_start(record)
                           ? "position startpos"
                           : "position fen " + foreign_fen(record.game(), record.positions().front());
    line += record.moves().empty() ? "" : " moves";
    for (const runtime::Move move : record.moves()) {
        line += " " + runtime::move_text(record.game(), move);
    }
    process_.send(line);
}

UciClient::Count UciClient::perft(const runtime::Record& record, int depth) {
    send_position(record);
    synchronise();
    const auto started = std::chrono::steady_clock::now();
    process_.send(fmt::format("go perft {}", depth));
    // An engine without `go perft` searches for ever, and is found out by the first and shallowest count.
    const Words words = await("Nodes", depth == 1 ? 20s : 1h);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
    const auto nodes = runtime::parse_integer(words.back());
    if (!nodes) {
        throw PeerError(fmt::format("{} gave no count in '{}'", name_, line_of(words)));
    }
    return {static_cast<std::uint64_t>(*nodes), taken.count()};
}

UciClient::Count UciClient::search(const runtime::Record& record, std::chrono::milliseconds time) {
    process_.send("ucinewgame");
    send_position(record);
    synchronise();
    process_.send(fmt::format("go movetime {}", time.count()));
    Count count;
    await("bestmove", time + patience, [&](const Words& info) {
        const auto number = [&](std::string_view name) {
            const auto found = std::ranges::find(info, name);
            return info.end() - found > 1 ? runtime::parse_integer(found[1]).value_or(0) : 0;
        };
        if (number("nodes") > 0) {
            count = {static_cast<std::uint64_t>(number("nodes")),
                     static_cast<double>(std::max<std::int64_t>(number("time"), 1)) / 1000};
        }
    });
    return count;
}

void UciClient::start_game(const runtime::Record& /*opening*/, const runtime::Clocks& /*clocks*/) {
    process_.send("ucinewgame");
    synchronise();
}

std::optional<runtime::Move> UciClient::choose(const runtime::Record& record, const runtime::Clocks& clocks) {
    send_position(record);
    process_.send(fmt::format("go wtime {} btime {} movestogo {}", clocks.left[0].count(), clocks.left[1].count(),
                              clocks.moves_to_go));
    const Words words = await("bestmove", clocks.left[slot(record.game().turn(record.position()))] + patience);
    const std::string text = words.size() > 1 ? words[1] : "";
    if (text == "resign") {
        return std::nullopt;
    }
    try {
        return runtime::read_move(record.game(), record.position(), text);
    } catch (const runtime::InputError& error) {
        throw PeerError(fmt::format("{} played '{}': {}", name_, text, error.what()));
    }
}

}  // namespace ferz::protocols
