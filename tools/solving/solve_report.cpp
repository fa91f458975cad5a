#include "tools/solving/solve_report.h"

#include <fmt/core.h>

#include "runtime/game/procedures.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/problems/solution_text.h"
#include "runtime/text/text.h"

namespace ferz::solving {
namespace {

using report::Json;
using solve::Variation;

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

runtime::Position position_after(const runtime::Game& game, const runtime::Position& position, const Variation& step) {
    return step.move ? game.after(position, *step.move) : runtime::after_null_move(game, position);
}

std::vector<std::string> texts_of(const runtime::Game& game, std::span<const runtime::Move> moves) {
    std::vector<std::string> texts;
    for (const runtime::Move move : moves) {
        texts.push_back(runtime::move_text(game, move));
    }
    return texts;
}

std::vector<std::string> sorted_texts(const runtime::Game& game, std::span<const runtime::Move> moves) {
    std::vector<std::string> texts = texts_of(game, moves);
    std::ranges::sort(texts);
    return texts;
}

std::string sans_of(const runtime::Game& game, const runtime::Position& position,
                    std::span<const runtime::Move> moves) {
    std::vector<std::string> sans;
    for (const runtime::Move move : moves) {
        sans.push_back(runtime::san(game, position, move));
    }
    return runtime::join(sans, ", ");
}

/// The turns that a series skips are left out.
void add_branches(const runtime::Game& game, const runtime::Position& position, const std::vector<Variation>& tree,
                  Json& branches) {
    for (const Variation& step : tree) {
        if (!step.move) {
            add_branches(game, position_after(game, position, step), step.next, branches);
            continue;
        }
        Json next = Json::array();
        add_branches(game, position_after(game, position, step), step.next, next);
        branches.push_back(Json::object({{"move", runtime::move_text(game, *step.move)},
                                         {"san", runtime::san(game, position, *step.move)},
                                         {"duals", texts_of(game, step.duals)},
                                         {"next", std::move(next)}}));
    }
}

Json line_json(const runtime::Game& game, runtime::Position position, const std::vector<const Variation*>& line) {
    std::vector<std::string> moves;
    std::vector<std::string> sans;
    for (const Variation* step : line) {
        if (step->move) {
            moves.push_back(runtime::move_text(game, *step->move));
            sans.push_back(runtime::san(game, position, *step->move));
        }
        position = position_after(game, position, *step);
    }
    return Json::object({{"key", moves.at(0)}, {"length", line[0]->length}, {"moves", moves}, {"san", sans}});
}

void add_spoiler(const runtime::Game& game, const runtime::Position& position, std::span<const runtime::Move> line,
                 Answer& answer) {
    answer.json["spoiled"] = Json();
    if (const std::optional<solve::Spoiler> spoiler = solve::find_spoiler(game, position, line)) {
        answer.json["spoiled"] = Json::object({{"reason", spoiler->reason}, {"ply", spoiler->ply}});
        answer.text += fmt::format("In play, a draw ({}) comes after {} of this line's {} plies.\n", spoiler->reason,
                                   spoiler->ply, line.size());
    }
}

/// Those of the file's keys that are none.
std::vector<std::string> failing_keys(const runtime::Game& game, const solve::Problem& problem,
                                      const std::vector<runtime::Move>& keys) {
    std::vector<std::string> failing = problem.intended;
    std::erase_if(failing, [&](const std::string& text) {
        try {
            return std::ranges::count(keys, runtime::read_move(game, problem.position, text)) > 0;
        } catch (const runtime::InputError&) {
            return false;
        }
    });
    return failing;
}

}  // namespace

Answer present(const runtime::Game& game, const solve::Problem& problem, const solve::Solution& solution,
               AnswerForms forms) {
    const solve::Stipulation& stipulation = *problem.stipulation;
    const runtime::Position& position = problem.position;
    const auto lines = solve::solution_lines(solution);
    std::vector<runtime::Move> keys;
    keys.reserve(solution.keys.size());
    for (const Variation& key : solution.keys) {
        keys.push_back(*key.move);
    }

    Answer answer;
    answer.text = stipulation.text() + ": ";
    if (!keys.empty()) {
        answer.text += fmt::format("{}{}, {}", solution.proved ? "" : "at least ", counted(keys.size(), "key"),
                                   sans_of(game, position, keys));
    } else if (const runtime::Outcome* ending = game.ending(position)) {
        answer.text += fmt::format("no solution, as the game is over ({})", ending->reason);
    } else {
        answer.text += solution.proved ? "no solution" : "unknown, as the search met its limit";
    }
    if (solution.is_cooperative && !keys.empty()) {
        answer.text += fmt::format("; {}{}", solution.is_whole && solution.proved ? "" : "at least ",
                                   counted(lines.size(), "solution"));
    }
    answer.text += "\n";
    for (int length = 0; length < stipulation.moves; ++length) {
        std::vector<runtime::Move> quick;
        for (const Variation& key : solution.keys) {
            if (key.length == length) {
                quick.push_back(*key.move);
            }
        }
        if (!quick.empty()) {
            answer.text +=
                fmt::format("Shorter: {} with {}\n", stipulation.in(length).text(), sans_of(game, position, quick));
        }
    }
    const std::vector<std::string> failing =
        solution.proved ? failing_keys(game, problem, keys) : std::vector<std::string>();
    if (!failing.empty()) {
        answer.text += fmt::format("Not a key, though the file gives it: {}\n", runtime::join(failing, ", "));
    }
    answer.text += forms.json ? "" : solve::tree_text(game, position, solution.keys);
    if (!solution.is_whole && !solution.is_cooperative && !keys.empty()) {
        answer.text += "Further on, only the longest defence is shown.\n";
    }
    if (forms.pgn) {
        answer.pgn = solve::tree_pgn(game, position, solution.keys, problem.name.empty() ? "?" : problem.name,
                                     stipulation.text());
    }

    Json solutions = Json::array();
    Json tree = Json::array();
    if (forms.json) {
        for (const auto& line : lines) {
            solutions.push_back(line_json(game, position, line));
        }
        add_branches(game, position, solution.keys, tree);
    }
    answer.json = Json::object({{"fen", runtime::write_fen(game, position)},
                                {"stipulation", stipulation.text()},
                                {"proved", solution.proved},
                                {"keys", sorted_texts(game, keys)},
                                {"failing_keys", failing},
                                {"solutions", std::move(solutions)},
                                {"tree", std::move(tree)},
                                {"whole_tree", solution.is_whole},
                                {"nodes", solution.nodes}});
    std::vector<runtime::Move> main_line;
    for (std::size_t i = 0; !lines.empty() && !stipulation.is_series && i < lines[0].size(); ++i) {
        main_line.push_back(*lines[0][i]->move);
    }
    add_spoiler(game, position, main_line, answer);
    return answer;
}

Answer present(const runtime::Game& game, const solve::Problem& problem, const solve::Verdict& verdict) {
    using enum solve::Verdict::Result;
    const runtime::Position& position = problem.position;
    const runtime::PlayerId winner = verdict.result == Win ? game.turn(position) : solve::other(game.turn(position));
    const runtime::Outcome outcome{.winners = verdict.result == Draw ? 0 : 1U << runtime::slot(winner),
                                   .share = verdict.share.parts,
                                   .whole = verdict.share.whole};
    const std::string result = game.description().result(verdict.result == Unknown ? nullptr : &outcome);
    const std::vector<Variation> tree = solve::as_tree(verdict.line);

    Answer answer;
    if (verdict.result == Unknown) {
        answer.text = "unknown: " + verdict.basis + "\n";
    } else if (verdict.plies == 0) {
        answer.text = fmt::format("{}: the game is over ({})\n", result, verdict.basis);
    } else if (verdict.result == Draw) {
        answer.text = fmt::format("{}: a draw ({})\n", result, verdict.basis);
    } else if (!verdict.plies && outcome.share != outcome.whole) {
        answer.text = fmt::format("{}: {} wins {}/{} of the point ({})\n", result, game.description()[winner].name,
                                  outcome.share, outcome.whole, verdict.basis);
    } else {
        const auto moves =
            std::ranges::count(verdict.line, winner, [&](runtime::Move move) { return game.action(move).player; });
        answer.text = fmt::format("{}: {} wins{} ({})\n", result, game.description()[winner].name,
                                  verdict.plies ? fmt::format(" in {}, {} {}", counted(moves, "move"), *verdict.plies,
                                                              verdict.plies == 1 ? "ply" : "plies")
                                                : ", at a distance that is not known",
                                  verdict.basis);
    }
    if (!verdict.keys.empty()) {
        answer.text +=
            fmt::format("{}: {}\n", verdict.plies ? "Best" : "Enough", sans_of(game, position, verdict.keys));
    }
    answer.text += solve::tree_text(game, position, tree);
    answer.pgn = solve::tree_pgn(game, position, tree, problem.name.empty() ? "?" : problem.name, "");
    answer.json = Json::object({{"fen", runtime::write_fen(game, position)},
                                {"proved", verdict.result != Unknown},
                                {"result", result},
                                {"plies", verdict.plies ? Json(*verdict.plies) : Json()},
                                {"keys", sorted_texts(game, verdict.keys)},
                                {"line", texts_of(game, verdict.line)},
                                {"basis", verdict.basis},
                                {"nodes", verdict.nodes}});
    add_spoiler(game, position, verdict.line, answer);
    return answer;
}

std::string table_text(const solve::Tablebase& tablebase, const solve::Material& material,
                       const solve::TableSummary& summary) {
    const runtime::Game& game = tablebase.rules().game;
    const std::vector<runtime::Player>& players = game.description().players;
    const std::uint64_t positions = (summary.tallies[0] + summary.tallies[1]).positions();
    std::string text = fmt::format("{} in {}: {} positions\n", solve::material_title(tablebase.census(), material),
                                   game.description().name, positions);
    for (std::size_t turn = 0; turn < players.size(); ++turn) {
        const solve::Tally& tally = summary.tallies[turn];
        const auto share = [&](std::uint64_t count) {
            return fmt::format(
                "{} ({:.1f}%)", count,
                100.0 * static_cast<double>(count) / std::max(1.0, static_cast<double>(tally.positions())));
        };
        text += fmt::format("{} to move: {} wins {}, draws {}, loses {}\n", players[turn].name, players[0].name,
                            share(tally.wins), share(tally.draws), share(tally.losses));
    }
    if (tablebase.rules().facts.repetition_decides) {
        text += "A draw means that nobody can force an ending; in this game a repetition may still lose.\n";
    }
    if (const std::vector<solve::Share>& shares = tablebase.rules().facts.shares; shares.size() > 1) {
        text += fmt::format("A win of only {}/{} of the point is among the draws; 'ferz solve' tells them apart.\n",
                            shares[1].parts, shares[1].whole);
    }
    for (std::size_t winner = 0; winner < players.size(); ++winner) {
        const std::optional<solve::LongestWin>& win = summary.longest[winner];
        if (!win) {
            continue;
        }
        text += fmt::format("\nThe longest win for {} takes {}: {}\n{}", players[winner].name,
                            counted(win->moves, "move"), runtime::write_fen(game, win->position),
                            solve::tree_text(game, win->position, solve::as_tree(win->line)));
        if (win->spoiler) {
            text +=
                fmt::format("On this line a draw ({}) comes after {} of the {} plies; {} wins last longer than that.\n",
                            win->spoiler->reason, win->spoiler->ply, win->plies, win->at_risk);
        }
    }
    return text;
}

}  // namespace ferz::solving
