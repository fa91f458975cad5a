#include "runtime/problems/solution_text.h"

#include <fmt/core.h>

#include "runtime/game/procedures.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/notation/pgn.h"
#include "runtime/notation/pgn_words.h"
#include "runtime/text/text.h"

namespace ferz::solve {
namespace {

/// A place in a tree, with its move number.
struct Cursor {
    const Game& game;
    Position position;
    std::int64_t number;
    /// The number has not been written yet.
    bool is_new = true;

    Cursor after(const Variation& variation) const {
        Position next =
            variation.move ? game.after(position, *variation.move) : runtime::after_null_move(game, position);
        const bool goes_round = game.turn(next) < game.turn(position);
        return {game, std::move(next), number + (goes_round ? 1 : 0), goes_round || (is_new && !variation.move)};
    }
    std::string label(bool always) const {
        return is_new || always ? fmt::format("{}{} ", number, slot(game.turn(position)) == 0 ? "." : "...") : "";
    }
    std::string duals(const Variation& variation) const {
        std::vector<std::string> names;
        names.reserve(variation.duals.size());
        for (const Move move : variation.duals) {
            names.push_back(runtime::san(game, position, move));
        }
        return "or " + runtime::join(names, ", ");
    }
};

std::string branches_text(const Cursor& at, const std::vector<Variation>& branches, int depth);

/// All that follows a move's own name, to the end of its last line.
std::string sequel_text(const Cursor& at, const Variation& variation, int depth) {
    const std::string text = variation.duals.empty() ? "" : " (" + at.duals(variation) + ")";
    const Cursor next = at.after(variation);
    if (variation.next.size() != 1) {
        return text + "\n" + branches_text(next, variation.next, depth + 1);
    }
    const Variation& only = variation.next[0];
    const std::string name =
        only.move ? " " + next.label(false) + runtime::san(at.game, next.position, *only.move) : "";
    return text + name + sequel_text(next, only, depth);
}

std::string branches_text(const Cursor& at, const std::vector<Variation>& branches, int depth) {
    std::vector<std::pair<std::string, std::string>> lines;
    std::string skipped;
    for (const Variation& branch : branches) {
        if (!branch.move) {
            skipped = branches_text(at.after(branch), branch.next, depth);
            continue;
        }
        const std::string name = runtime::san(at.game, at.position, *branch.move);
        const std::string sequel = sequel_text(at, branch, depth);
        const auto same = std::ranges::find(lines, sequel, &std::pair<std::string, std::string>::second);
        if (same != lines.end() && depth > 0) {
            same->first += ", " + name;
        } else {
            lines.emplace_back(name, sequel);
        }
    }
    std::string text;
    for (const auto& [names, sequel] : lines) {
        text += fmt::format("{:{}}{}{}{}", "", 4 * depth, at.label(true), names, sequel);
    }
    return text + skipped;
}

void add_pgn_words(const Cursor& at, std::span<const Variation> branches, bool is_numbered,
                   std::vector<std::string>& words) {
    if (branches.empty()) {
        return;
    }
    const Variation& main = branches[0];
    words.push_back(at.label(is_numbered) + (main.move ? pgn::move_word(at.game, at.position, *main.move) : "--"));
    if (!main.duals.empty()) {
        std::string comment = at.duals(main);
        std::ranges::replace(comment, '}', ')');
        words.push_back("{" + comment + "}");
    }
    for (std::size_t i = 1; i < branches.size(); ++i) {
        const std::size_t first = words.size();
        add_pgn_words(at, branches.subspan(i, 1), true, words);
        words[first].insert(0, "(");
        words.back() += ")";
    }
    Cursor next = at.after(main);
    next.is_new = next.number != at.number;
    add_pgn_words(next, main.next, branches.size() > 1 || !main.duals.empty(), words);
}

Cursor first_cursor(const Game& game, const Position& position) {
    return {game, position, pgn::first_move_number(runtime::Record(game, position))};
}

}  // namespace

std::vector<Variation> as_tree(std::span<const Move> line) {
    std::vector<Variation> tree;
    std::vector<Variation>* end = &tree;
    for (const Move move : line) {
        end = &end->emplace_back(Variation{.move = move}).next;
    }
    return tree;
}

std::string tree_text(const Game& game, const Position& position, const std::vector<Variation>& tree) {
    return branches_text({game, position, 1}, tree, 0);
}

std::string tree_pgn(const Game& game, const Position& position, const std::vector<Variation>& tree,
                     const std::string& event, const std::string& stipulation) {
    std::string text = pgn::tag_section(runtime::Record(game, position), {.event = event});
    if (!stipulation.empty()) {
        text += pgn::tag("Stipulation", stipulation);
    }
    std::vector<std::string> words;
    add_pgn_words(first_cursor(game, position), tree, true, words);
    words.emplace_back("*");
    return text + "\n" + pgn::wrapped(words) + "\n\n";
}

}  // namespace ferz::solve
