#include "tools/describe/sheet.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/interp/interpreter.h"
#include "compiler/ir/facts.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "tools/describe/examples.h"
#include "tools/describe/parts.h"
#include "tools/describe/piece.h"
#include "tools/describe/probe.h"
#include "tools/describe/wording.h"

namespace ferz::describe {
namespace {

using namespace runtime;

Diagram empty_diagram(const Board& board, int layer) {
    Diagram diagram(board.ranks, std::vector<Cell>(board.files));
    for (const Square square : board.squares) {
        if (board.layer(square) == layer) {
            diagram[board.rank(square)][board.file(square)].square = board.name(square);
        }
    }
    return diagram;
}

void put(Diagram& diagram, const Description& description, Square square, Piece piece) {
    Cell& cell = diagram[description.board.rank(square)][description.board.file(square)];
    cell.piece = piece_text(description, piece);
    cell.glyph = description[piece.kind].glyph.empty() ? description[piece.kind].letter : description[piece.kind].glyph;
    cell.owner = piece.owner;
    cell.is_neutral = description[piece.kind].is_neutral;
}

char sign_at(const Reach& reach, Square square) {
    const bool hops_to_capture = reach.screened_captures.contains(square);
    if (reach.quiet.contains(square)) {
        return reach.captures.contains(square)          ? '*'
               : hops_to_capture                        ? '&'
               : reach.remote_captures.contains(square) ? '%'
                                                        : 'o';
    }
    if (reach.captures.contains(square)) {
        return 'x';
    }
    if (reach.screened_quiet.contains(square)) {
        return hops_to_capture ? '^' : '~';
    }
    return hops_to_capture                          ? '!'
           : reach.first_moves.contains(square)     ? '1'
           : reach.remote_captures.contains(square) ? '-'
                                                    : 0;
}

PieceEntry describe_piece(const ir::Game& rules, const Description& description, const Reach& reach) {
    const Board& board = description.board;
    const Kind& kind = description[reach.piece.kind];
    PieceEntry entry{kind.name, kind.letter, empty_diagram(board, board.layer(reach.origin)), {}};
    bool moves = false;
    for (const Square square : board.squares) {
        if (const char sign = sign_at(reach, square); sign != 0 && square != reach.origin) {
            entry.diagram[board.rank(square)][board.file(square)].sign = sign;
            moves = true;
        }
    }
    put(entry.diagram, description, reach.origin, reach.piece);
    entry.rules = moves_in_words(rules, reach.piece);
    const std::string told = description.explanation(Sentence::Topic::Piece, kind.name);
    if (moves && entry.rules.empty() && told.empty()) {
        entry.notes.emplace_back("It moves as the diagram shows.");
    }
    if (kind.is_neutral) {
        entry.rules.emplace_back(moves ? "It belongs to nobody, and any player may move it." : "It belongs to nobody.");
    }
    if (!moves) {
        entry.rules.emplace_back("It has no move by itself.");
    } else if (!entry.rules.empty() || !board.cells.empty()) {
        // The words say what blocks it. Where cells are not squares, the grid does not tell a leap from a step.
    } else if (!reach.leaps.empty() && !reach.blockable.empty()) {
        Lines squares;
        for (const Square square : reach.leaps) {
            squares.push_back(board.name(square));
        }
        entry.notes.push_back("It leaps to " + listed(squares) + "; a piece in the way blocks its other long moves.");
    } else if (!reach.leaps.empty() || !reach.blockable.empty()) {
        entry.notes.emplace_back(reach.leaps.empty() ? "A piece in the way blocks it." : "It leaps over other pieces.");
    }
    if (moves && (reach.captures | reach.screened_captures | reach.remote_captures).empty()) {
        entry.rules.emplace_back("It makes no capture by itself.");
    }
    Lines becomes;
    for (const KindId other : reach.becomes) {
        becomes.push_back(description[other].name);
    }
    if (!told.empty()) {
        entry.rules.push_back(told);
    } else if (!becomes.empty()) {
        entry.rules.push_back("It can become " + listed(becomes, "or") + ".");
    }
    if (kind.value && !kind.is_neutral) {
        entry.rules.push_back(fmt::format("Its value is {}.", *kind.value));
    }
    entry.notes.insert(entry.notes.begin(), entry.rules.begin(), entry.rules.end());
    if (!kind.is_neutral) {
        entry.notes.push_back(
            fmt::format("Shown for {} on {}.", description[reach.piece.owner].name, board.name(reach.origin)));
    }
    return entry;
}

bool asks_for_greatest(const ir::Game& rules, ir::ExprId condition) {
    bool found = false;
    ir::visit(rules, condition, [&](ir::ExprId id) {
        found = found || (rules[id].op == ir::Op::Fold && rules[id].type == ir::Type::Int);
        return !found;
    });
    return found;
}

std::vector<PieceEntry> describe_pieces(const ir::Game& rules, const Position& start, std::optional<KindId> only = {}) {
    ir::Game endless = rules;
    for (std::vector<ir::Ending>& endings : endless.endings) {
        endings.erase(endings.begin(), endings.end() - 1);
    }
    // A ban on all but the best of a position's moves says nothing of how a piece moves.
    for (ir::Action& action : endless.actions) {
        std::erase_if(action.statements, [&](const ir::Statement& statement) {
            return statement.kind == ir::Statement::Kind::Require && asks_for_greatest(rules, statement.condition);
        });
    }
    const interp::Interpreter interpreter(endless);
    const Game game(interpreter.table());
    std::vector<PieceEntry> entries;
    for (std::size_t kind = 0; kind < rules.kinds.size(); ++kind) {
        if (!only || slot(*only) == kind) {
            entries.push_back(describe_piece(rules, game.description(), probe(game, start, static_cast<KindId>(kind))));
        }
    }
    return entries;
}

std::string size_of(const Board& board) {
    using enum Board::Cell::Shape;
    const int count = board.squares.size();
    const std::string layers = board.layers > 1 ? fmt::format(", in {} layers", board.layers) : "";
    int hexagons = 0;
    int triangles = 0;
    for (const runtime::Square square : board.cells.empty() ? Squares() : board.squares) {
        const Board::Cell::Shape shape = board.cells[slot(square) % board.cells.size()].shape;
        hexagons += shape == Hexagon ? 1 : 0;
        triangles += shape == TriangleUp || shape == TriangleDown ? 1 : 0;
    }
    if (hexagons + triangles > 0) {
        return fmt::format("{} {}{}", count,
                           hexagons == count    ? "hexagons"
                           : triangles == count ? "triangles"
                                                : "cells",
                           layers);
    }
    return fmt::format("{}{} by {}{}", count < board.cell_count() ? fmt::format("{} squares, within ", count) : "",
                       board.files, board.ranks, layers);
}

Lines facts_of(const Game& game, const Position& shown) {
    const Description& description = game.description();
    Lines facts = {"Board: " + size_of(description.board)};
    Lines players;
    for (std::size_t seat = 0; seat < description.players.size(); ++seat) {
        players.push_back(description.players[seat].name);
        Lines held;
        for (std::size_t kind = 0; kind < description.kinds.size(); ++kind) {
            if (const int count = game.in_hand(shown, {static_cast<KindId>(kind), static_cast<PlayerId>(seat)});
                count > 0) {
                held.push_back(fmt::format("{} {}", count, description.kinds[kind].name));
            }
        }
        if (!held.empty()) {
            facts.push_back(fmt::format("In {}'s hand: {}", players.back(), listed(held)));
        }
    }
    facts.insert(facts.begin() + 1,
                 fmt::format("Players: {}, with {} to move", listed(players), description[game.turn(shown)].name));
    return facts;
}

Lines marks_of(const Board& board, const sema::Look& look) {
    const auto names = [&](const Squares& squares) {
        Lines all;
        for (const Square square : squares) {
            add_once(all, board.name(square));
        }
        return all;
    };
    Lines facts;
    if (look.cells != "chequered") {
        facts.emplace_back(look.cells == "points" ? "The pieces stand where the lines meet"
                                                  : "The board is not chequered");
    }
    if (look.wraps) {
        facts.emplace_back("The first and last files are neighbours");
    }
    Lines lines;
    for (const auto& [from, to] : look.marks.lines) {
        lines.push_back(board.name(from) + " to " + board.name(to));
    }
    for (const auto& [what, all] :
         {std::pair("Lines", lines), {"Shaded", names(look.marks.shaded)}, {"Crossed", names(look.marks.crossed)}}) {
        if (!all.empty()) {
            facts.push_back(fmt::format(
                "{}: {}", what,
                all.size() >= board.squares.size() / 2U ? fmt::format("{} squares", all.size()) : listed(all)));
        }
    }
    return facts;
}

std::vector<Diagram> layers_of(const Game& game, const Position& position) {
    const Description& description = game.description();
    std::vector<Diagram> layers;
    for (int layer = 0; layer < description.board.layers; ++layer) {
        layers.push_back(empty_diagram(description.board, layer));
    }
    for (const Square square : game.occupied(position)) {
        put(layers[description.board.layer(square)], description, square, *game.piece_at(position, square));
    }
    return layers;
}

bool uses(const Sheet& sheet, char sign) {
    return std::ranges::any_of(sheet.pieces, [&](const PieceEntry& piece) {
        return std::ranges::any_of(piece.diagram,
                                   [&](const auto& rank) { return std::ranges::count(rank, sign, &Cell::sign) > 0; });
    });
}

}  // namespace

const std::vector<Sign>& signs() {
    static const std::vector<Sign> all = {{'*', "moves or captures"},
                                          {'o', "moves, but does not capture"},
                                          {'x', "only captures"},
                                          {'&', "moves; captures only over another piece"},
                                          {'^', "moves or captures, only over another piece"},
                                          {'~', "moves, only over another piece"},
                                          {'!', "captures, only over another piece"},
                                          {'%', "moves; takes an enemy here by moving elsewhere"},
                                          {'-', "takes an enemy here by moving elsewhere"},
                                          {'1', "only with the rights that it starts the game with"}};
    return all;
}

PieceEntry piece_entry(const ir::Game& rules, const Position& start, KindId kind) {
    return describe_pieces(rules, start, kind).at(0);
}

Sheet make_sheet(const ir::Game& rules, const Game& game, const Position& shown) {
    const Description& description = game.description();
    Sheet sheet{.title = description.title.empty() ? description.name : description.title,
                .origin = description.origin,
                .aim = aim_of(rules),
                .facts = facts_of(game, shown),
                .board = description.board,
                .layers = layers_of(game, shown),
                .fen = write_fen(game, shown),
                .pieces = describe_pieces(rules, start_position(game)),
                .parts = parts_of(rules)};
    std::ranges::copy_if(signs(), std::back_inserter(sheet.legend),
                         [&](const Sign& sign) { return uses(sheet, sign.letter); });
    return sheet;
}

void illustrate(Sheet& sheet, const ir::Game& rules, const Game& game, const sema::Look& look) {
    sheet.look = look;
    const Lines marks = marks_of(sheet.board, look);
    sheet.facts.insert(sheet.facts.begin() + 1, marks.begin(), marks.end());
    for (const auto& [name, instance] : find_instances(rules, game)) {
        sheet.examples[special_move_text(rules, name)] = {
            fmt::format("Before and after {} plays {}", rules[game.turn(instance.before)].name,
                        move_text(game, instance.move)),
            layers_of(game, instance.before), layers_of(game, game.after(instance.before, instance.move))};
    }
}

}  // namespace ferz::describe
