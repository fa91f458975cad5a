#include "runtime/problems/problem_file.h"

#include <fmt/core.h>

#include "runtime/files/files.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/pgn.h"
#include "runtime/text/text.h"

namespace ferz::solve {
namespace {

/// An EPD line's words. A string is one word, with its opening quote, and so is each `;`.
std::vector<std::string> epd_words(std::string_view line) {
    std::vector<std::string> words;
    while (!(line = runtime::trim(line)).empty()) {
        const bool is_string = line[0] == '"';
        const std::size_t end =
            line[0] == ';' ? 1 : std::min(line.find_first_of(is_string ? "\"" : " ;", 1), line.size());
        words.emplace_back(line.substr(0, end));
        line.remove_prefix(std::min(end + (is_string ? 1 : 0), line.size()));
    }
    return words;
}

void read_operation(const std::string& code, const std::vector<std::string>& operands, Problem& problem) {
    const std::string text = runtime::join(operands, " ");
    if (code == "id") {
        problem.name = text;
    } else if (code == "dm" || (code == "bm" && text.starts_with('#'))) {
        const std::string_view number = runtime::trim(text, "#+");
        if (!runtime::is_number(number)) {
            throw runtime::InputError(fmt::format(
                "{} takes the number of moves in which the player to move mates, not {}", code, runtime::quote(text)));
        }
        problem.stipulation = find_stipulation("#" + std::string(number));
    } else if (code == "bm") {
        problem.intended = operands;
    } else if (code == "stip" && !(problem.stipulation = find_stipulation(text))) {
        throw runtime::InputError("a stipulation is written as #2, s#2, h#2 or ser-h#5, not " + runtime::quote(text));
    }
}

void read_epd_line(const Game& game, std::string_view line, Problem& problem) {
    const std::vector<std::string> words = epd_words(line);
    const auto is_code = [](const std::string& word) {
        const std::string code = runtime::lower(word);
        return code == "dm" || code == "bm" || code == "id" || code == "stip";
    };
    // The FEN's reader knows the other operations, and takes the clocks from them.
    std::string fen;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (!is_code(*word)) {
            fen += word->starts_with('"') && word != words.begin() ? "" : " " + std::string(runtime::trim(*word, "\""));
            continue;
        }
        const std::string code = runtime::lower(*word);
        std::vector<std::string> operands;
        for (; word + 1 != words.end() && word[1] != ";" && (operands.empty() || !is_code(word[1])); ++word) {
            operands.emplace_back(runtime::trim(word[1], "\","));
        }
        read_operation(code, operands, problem);
    }
    problem.position = runtime::read_fen(game, fen);
}

void read_pgn_entry(const Game& game, const pgn::Entry& entry, Problem& problem) {
    if (entry.fault) {
        throw runtime::InputError(entry.fault->text, entry.fault->place);
    }
    problem.name = entry.tag_text("Event") == "?" ? "" : entry.tag_text("Event");
    if (const pgn::Token* tag = entry.tag("Stipulation")) {
        problem.stipulation = find_stipulation(tag->text);
        if (!problem.stipulation) {
            throw runtime::InputError(
                "a stipulation is written as #2, s#2, h#2 or ser-h#5, not " + runtime::quote(tag->text), tag->place);
        }
        if (const std::size_t by = tag->text.find(", by "); by != std::string::npos) {
            problem.stipulation->aim = tag->text.substr(by + std::string_view(", by ").size());
        }
    }
    for (const std::string_view name : {"Event", "White", "Black"}) {
        // Within a title, `#12` is more likely the problem's number.
        std::string text = entry.tag_text(name);
        if (text.find(' ') != std::string::npos) {
            std::erase(text, '#');
        }
        problem.stipulation = problem.stipulation ? problem.stipulation : find_stipulation(text);
    }
    if (entry.tag("FEN") == nullptr) {
        problem.position = pgn::replay_freely(game, entry).record.position();
        return;
    }
    problem.position = pgn::first_position(game, entry);
    if (!entry.moves.empty()) {
        problem.intended = {entry.moves[0].text};
    }
    if (!problem.stipulation && !entry.moves.empty()) {
        const runtime::Record record = pgn::replay(game, entry);
        const PlayerId mover = game.turn(problem.position);
        const auto moves =
            std::ranges::count(record.moves(), mover, [&](Move move) { return game.action(move).player; });
        if (const Outcome* ending = game.ending(record.position()); ending != nullptr && ending->won_by(mover)) {
            problem.stipulation = find_stipulation(fmt::format("#{}", moves));
        }
    }
}

void add_problem(std::vector<Problem>& problems, std::string place, const std::function<void(Problem&)>& read) {
    Problem& problem = problems.emplace_back(Problem{.place = std::move(place)});
    try {
        read(problem);
    } catch (const runtime::InputError& error) {
        problem.fault.emplace(error.what(), error.place().empty() ? problem.place : error.place());
    }
}

}  // namespace

std::vector<Problem> read_problems(const Game& game, std::string_view text, const std::string& file) {
    const std::string plain = runtime::plain_typography(text);
    const std::vector<std::string_view> lines = runtime::split(plain, '\n');
    std::vector<Problem> problems;
    if (runtime::lower(file).ends_with(".pgn") ||
        std::ranges::any_of(lines, [](std::string_view line) { return runtime::is_tag_line(runtime::trim(line)); })) {
        for (const pgn::Entry& entry : pgn::read(text, file)) {
            add_problem(problems, entry.place, [&](Problem& problem) { read_pgn_entry(game, entry, problem); });
        }
    } else {
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const std::string_view line = runtime::trim(lines[i]);
            if (!line.empty() && line.find_first_of("#%;") != 0 && !line.starts_with("//")) {
                add_problem(problems, fmt::format("{}:{}:1", file, i + 1),
                            [&](Problem& problem) { read_epd_line(game, line, problem); });
            }
        }
    }
    if (problems.empty()) {
        throw runtime::InputError("there is no problem in this file", file);
    }
    return problems;
}

}  // namespace ferz::solve
