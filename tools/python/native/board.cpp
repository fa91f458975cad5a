// The calls that a program makes at every ply.

#include "runtime/game/chance.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_parts.h"
#include "runtime/notation/move_text.h"
#include "runtime/secrets/view.h"
#include "tools/python/native/game.h"
#include "tools/report/diagram.h"

namespace ferz::python {
namespace {

using runtime::slot;
using runtime::Square;
using runtime::Squares;
using Code = runtime::Move;

bool has(std::span<const Code> moves, Code code) { return std::find(moves.begin(), moves.end(), code) != moves.end(); }

bool is_own_and_legal(const Board& board, const Move* move) {
    return move != nullptr && move->serial == board.game.serial && has(board.legal(), move->code);
}

/// Reading text is slow, and needless for a move that the game has met.
std::optional<Code> recognise(const Board& board, nb::handle given) {
    const Move* move = as_move(given);
    if (is_own_and_legal(board, move)) {
        return move->code;
    }
    if (move == nullptr) {
        return std::nullopt;
    }
    const auto [first, last] = board.game.codes_by_text.equal_range(to_text(move->text));
    const auto found = std::find_if(first, last, [&](const auto& known) { return has(board.legal(), known.second); });
    return found != last ? std::optional(found->second) : std::nullopt;
}

Code read(const Board& board, const std::string& text) {
    return refusing_as("IllegalMoveError", [&] { return read_move(board.rules(), board.position(), text); });
}

Code legal(const Board& board, nb::handle move) {
    const std::optional<Code> known = recognise(board, move);
    return known ? *known : read(board, to_text(nb::str(move)));
}

/// Those that its text starts with.
std::optional<std::pair<Square, Square>> two_squares(const Board& board, nb::handle given) {
    const Move* move = as_move(given);
    if (move != nullptr && move->serial == board.game.serial) {
        const Spelling& spelling = board.game.spellings[runtime::action_index(move->code)];
        if (spelling.form == Spelling::Form::Squares) {
            return std::pair(runtime::chosen_square(move->code, spelling.from),
                             runtime::chosen_square(move->code, spelling.to));
        }
    }
    const nb::handle object = move != nullptr ? move->text.ptr() : given.ptr();
    if (!nb::isinstance<nb::str>(object) || !PyUnicode_IS_ASCII(object.ptr())) {
        return std::nullopt;
    }
    std::string_view text(static_cast<const char*>(PyUnicode_DATA(object.ptr())), PyUnicode_GET_LENGTH(object.ptr()));
    return text.find('\0') == std::string_view::npos
               ? runtime::take_two_squares(board.rules().description().board, text)
               : std::nullopt;
}

/// False only for two squares that no legal move joins. It spares working out why a move is illegal.
bool may_be_legal(const Board& board, nb::handle given) {
    const auto squares = two_squares(board, given);
    if (!squares) {
        return true;
    }
    return std::ranges::any_of(board.legal(), [&](Code code) {
        const Spelling& spelling = board.game.spellings[runtime::action_index(code)];
        if (spelling.form != Spelling::Form::Squares) {
            return spelling.form == Spelling::Form::Any;
        }
        const Square to = runtime::chosen_square(code, spelling.to);
        // In SAN, the first square may be a target and the second its suffix.
        return runtime::chosen_square(code, spelling.from) == squares->first
                   ? to == squares->second || spelling.is_named
                   : to == squares->first && spelling.has_suffix;
    });
}

bool is_legal(const Board& board, nb::handle move) {
    if (is_own_and_legal(board, as_move(move))) {
        return true;
    }
    if (!may_be_legal(board, move)) {
        return false;
    }
    const std::string text = to_text(nb::str(move));
    try {
        return recognise(board, move) || (read_move(board.rules(), board.position(), text), true);
    } catch (const runtime::InputError&) {
        return false;
    }
}

bool is_capture(const Board& board, nb::handle move) {
    const Code code = legal(board, move);
    // A plain move changes nothing but where its piece is, so it takes nothing if its target is empty.
    const std::optional<Square> to = board.rules().to(code);
    const bool is_quiet = board.rules().description().facts.actions[runtime::action_index(code)].plain && to &&
                          !board.rules().piece_at(board.position(), *to);
    return !is_quiet && has(board.captures(), code);
}

nb::object legal_moves(Board& board) {
    static const nb::handle type = from_package("_board", "LegalMoves").release();
    std::vector<Code> codes(board.legal().begin(), board.legal().end());
    std::ranges::sort(codes);
    auto* const tuple_type = reinterpret_cast<PyTypeObject*>(type.ptr());
    nb::object moves = nb::steal(tuple_type->tp_alloc(tuple_type, static_cast<Py_ssize_t>(codes.size())));
    if (!moves) {
        throw nb::python_error();
    }
    for (std::size_t index = 0; index < codes.size(); ++index) {
        PyTuple_SET_ITEM(moves.ptr(), index, board.game.move(codes[index]).release().ptr());
    }
    return moves;
}

nb::object push(Board& board, nb::handle given) {
    board.play(legal(board, given));
    return board.stack.back();
}

nb::list push_line(Board& board, nb::handle line) {
    const std::string text = to_text(line);
    const std::size_t before = board.stack.size();
    refusing_as("IllegalMoveError", [&] { play_line(board.record, text); });
    board.list_anew();
    nb::list moves = board.game.moves(std::span(board.record.moves()).subspan(before));
    for (const nb::handle move : moves) {
        board.stack.push_back(nb::borrow(move));
    }
    return moves;
}

constexpr const char* no_move_yet = "no move has been played";

/// It does so little that it is a plain method of Python's, which is called in half the time.
PyObject* peek(PyObject* self, PyObject* /*unused*/) {
    const Board* board = nb::inst_ptr<Board>(self);
    if (!nb::inst_ready(self) || board->stack.empty()) {
        PyErr_SetString(PyExc_IndexError, no_move_yet);
        return nullptr;
    }
    return board->stack.back().inc_ref().ptr();
}

nb::object pop(Board& board) {
    if (board.stack.empty()) {
        throw nb::index_error(no_move_yet);
    }
    nb::object move = std::move(board.stack.back());
    board.undo();
    return move;
}

void set_fen(Board& board, nb::handle fen) {
    const std::optional<std::string> text = to_optional_text(fen);
    board.adopt({board.rules(),
                 text ? refusing_as("FenError", [&] { return read_fen(board.rules(), *text); }) : board.game.start});
}

/// With what the rules hide from a player left out, unless that is None or the game is over.
runtime::Position position_seen(const Board& board, nb::handle player) {
    if (player.is_none()) {
        return board.position();
    }
    const runtime::Viewer viewer(board.rules(), runtime::start_position(board.rules()), board.game.player(player));
    return board.record.ending() != nullptr ? board.position() : viewer.seen(board.position());
}

/// An object of the same class, with only this position.
nb::object board_at(nb::pointer_and_handle<Board> self, const runtime::Position& position) {
    nb::object copy = nb::inst_alloc(self.h.type());
    const Board& board = *self.p;
    new (nb::inst_ptr<Board>(copy)) Board(board.variant);
    nb::inst_mark_ready(copy);
    nb::inst_ptr<Board>(copy)->adopt({board.rules(), position});
    return copy;
}

nb::object copy(nb::pointer_and_handle<Board> self, nb::handle stack) {
    if (!nb::bool_(stack)) {
        return board_at(self, self.p->position());
    }
    nb::object twin = nb::inst_alloc(self.h.type());
    new (nb::inst_ptr<Board>(twin)) Board(*self.p);
    nb::inst_mark_ready(twin);
    return twin;
}

/// Null while the game goes on. Tells whether it has to be claimed.
std::pair<const runtime::Outcome*, bool> outcome_of(const Board& board, nb::handle claim_draw) {
    {
        // The first proof for a material takes a while.
        const runtime::Game& rules = board.rules();
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): another thread may move meanwhile.
        const runtime::Position position = board.position();
        const nb::gil_scoped_release unlock;
        rules.dead(position);
    }
    const runtime::Outcome* found = board.record.outcome();
    const bool is_claim = found != nullptr && !found->is_declared && board.rules().ending(board.position()) == nullptr;
    return {is_claim && !nb::bool_(claim_draw) ? nullptr : found, is_claim};
}

bool is_repetition(const Board& board, std::int64_t count) {
    const runtime::Position& now = board.position();
    for (const runtime::Position& earlier : board.record.positions()) {
        count -= earlier.data()[0] == now.data()[0] && board.rules().same(earlier, now) ? 1 : 0;
    }
    return count <= 0;
}

Square square_of(const Board& board, nb::handle square) {
    return board.game.square(nb::isinstance<nb::str>(square) ? board.variant.attr("parse_square")(square) : square);
}

nb::dict piece_map(const Board& board) {
    nb::dict pieces;
    board.rules().occupied(board.position()).for_each([&](Square square) {
        pieces[nb::int_(slot(square))] = board.game.piece(*board.rules().piece_at(board.position(), square));
    });
    return pieces;
}

nb::dict pocket(const Board& board, nb::handle player) {
    const runtime::PlayerId owner = board.game.player(player);
    const std::vector<runtime::Kind>& kinds = board.rules().description().kinds;
    nb::dict held;
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        if (const int count = board.rules().in_hand(board.position(), {static_cast<runtime::KindId>(kind), owner})) {
            held[to_python(kinds[kind].name)] = count;
        }
    }
    return held;
}

Squares attacks(const Board& board, Square square) {
    const std::optional<runtime::Piece> piece = board.rules().piece_at(board.position(), square);
    if (!piece) {
        return {};
    }
    const runtime::Description& description = board.rules().description();
    const int words = description.board.word_count();
    const std::size_t maps = description.players.size() * description.kinds.size() * words;
    static std::vector<ferz_word> sets;
    sets.resize(maps + (std::size_t{runtime::max_squares} * words));
    const ferz_game& table = board.rules().table();
    table.attack_maps(table.context, board.position().data(), Squares(square).words.data(), sets.data(), &sets[maps]);
    return Squares::load(&sets[((slot(piece->owner) * description.kinds.size()) + slot(piece->kind)) * words], words);
}

Squares attackers(const Board& board, nb::handle player, nb::handle square) {
    const ferz_game& table = board.rules().table();
    const runtime::PlayerId owner = board.game.player(player);
    const Square target = square_of(board, square);
    Squares found;
    if (board.rules().description().board.squares.contains(target)) {
        table.attackers(table.context, board.position().data(), slot(owner), slot(target), Squares().words.data(),
                        found.words.data());
    }
    for (const runtime::Kind& kind : board.rules().description().kinds) {
        if (kind.is_neutral) {
            found -= board.rules().squares(board.position(), kind.squares);
        }
    }
    return found;
}

nb::object equals(const Board& board, nb::handle object) {
    const Board* other = nullptr;
    if (object.is_none() || !nb::try_cast(object, other, false)) {
        return nb::borrow(Py_NotImplemented);
    }
    if (&board.game == &other->game) {
        return nb::bool_(board.position() == other->position());
    }
    return nb::bool_(board.variant.attr("__getstate__")().equal(other->variant.attr("__getstate__")()) &&
                     write_fen(board.rules(), board.position()) == write_fen(other->rules(), other->position()));
}

void bind_position(nb::class_<Board>& board) {
    board
        .def(
            "fen",
            [](const Board& self, nb::handle player) {
                return to_python(write_fen(self.rules(), position_seen(self, player)));
            },
            nb::kw_only(), "seen_by"_a = nb::none(),
            "With `seen_by`, it leaves out what the rules hide from that player.")
        .def("set_fen", set_fen, "fen"_a.none())
        .def("reset", [](Board& self) { self.adopt({self.rules(), self.game.start}); })
        .def_prop_ro(
            "turn", [](const Board& self) { return self.game.players[slot(self.rules().turn(self.position()))]; },
            "The name of the player to move.")
        .def(
            "piece_at",
            [](const Board& self, nb::handle square) {
                const auto piece = self.rules().piece_at(self.position(), square_of(self, square));
                return piece ? self.game.piece(*piece) : nb::none();
            },
            "square"_a)
        .def("piece_map", piece_map)
        .def("pocket", pocket, "player"_a, "The pieces in a player's hand, by name.")
        .def(
            "is_check", [](const Board& self) { return self.rules().threatened(self.position()); },
            "Whether the game's threat holds, whatever it is called.")
        .def(
            "awaits_chance",
            [](const Board& self) {
                return awaits_chance(self.rules(), self.position()) && self.record.ending() == nullptr;
            },
            "Whether the next move is drawn by lot, each as likely as its weight.")
        .def("is_repetition", is_repetition, "count"_a = 3)
        .def(
            "position_hash", [](const Board& self) { return self.rules().hash(self.position()); },
            "Equal for positions that count as repeated. It may differ between releases.")
        .def(
            "attacks",
            [](const Board& self, nb::handle square) { return self.game.set(attacks(self, square_of(self, square))); },
            "square"_a, "The squares that the piece on this one attacks, even if it is pinned.")
        .def(
            "attackers",
            [](const Board& self, nb::handle player, nb::handle square) {
                return self.game.set(attackers(self, player, square));
            },
            "player"_a, "square"_a, "The squares of the player's pieces that attack this one.")
        .def(
            "is_attacked_by",
            [](const Board& self, nb::handle player, nb::handle square) {
                return !attackers(self, player, square).empty();
            },
            "player"_a, "square"_a)
        .def("_seen_by", [](nb::pointer_and_handle<Board> self,
                            nb::handle player) { return board_at(self, position_seen(*self.p, player)); })
        .def("__str__", [](const Board& self) {
            std::string text = report::diagram(self.rules(), self.position());
            return to_python(text.erase(text.find_last_not_of('\n') + 1));
        });
}

void bind_moves(nb::class_<Board>& board) {
    board.def_prop_ro("legal_moves", legal_moves)
        .def("is_legal", is_legal, "move"_a)
        .def(
            "parse_san", [](Board& self, nb::handle text) { return self.game.move(read(self, to_text(text))); },
            "text"_a, "Reads any notation.")
        .def(
            "san",
            [](const Board& self, nb::handle move) {
                return to_python(san(self.rules(), self.position(), legal(self, move)));
            },
            "move"_a)
        .def(
            "lan",
            [](const Board& self, nb::handle move) {
                return to_python(long_algebraic(self.rules(), self.position(), legal(self, move)));
            },
            "move"_a)
        .def(
            "uci", [](Board& self, nb::handle move) { return as_move(self.game.move(legal(self, move)))->text; },
            "move"_a)
        .def("is_capture", is_capture, "move"_a)
        .def(
            "gives_check",
            [](const Board& self, nb::handle move) {
                return self.rules().threatened(self.rules().after(self.position(), legal(self, move)));
            },
            "move"_a)
        .def("push", push, "move"_a, "Unlike python-chess, it refuses an illegal move.")
        .def("push_line", push_line, "line"_a, R"(Plays all of a line such as "1. e4 e5 2. g1f3", or none of it.)")
        .def("pop", pop)
        .def_prop_ro("move_stack", [](const Board& self) {
            nb::object moves = nb::steal(PyList_New(std::ssize(self.stack)));
            for (std::size_t index = 0; moves && index < self.stack.size(); ++index) {
                PyList_SET_ITEM(moves.ptr(), index, self.stack[index].inc_ref().ptr());
            }
            return moves;
        });
    board.attr("parse_uci") = board.attr("parse_san");
    board.attr("push_san") = board.attr("push");
    board.attr("push_uci") = board.attr("push");
}

void bind_outcomes(nb::class_<Board>& board) {
    board
        .def(
            "outcome",
            [](Board& self, nb::handle claim_draw) {
                const auto [found, is_claim] = outcome_of(self, claim_draw);
                return found != nullptr ? self.game.outcome(*found, is_claim) : nb::none();
            },
            nb::kw_only(), "claim_draw"_a.none() = false,
            "With `claim_draw`, also any result that can be claimed. In some games that may be a win.")
        .def(
            "result",
            [](const Board& self, nb::handle claim_draw) {
                return to_python(self.rules().description().result(outcome_of(self, claim_draw).first));
            },
            nb::kw_only(), "claim_draw"_a.none() = false)
        .def(
            "is_game_over",
            [](const Board& self, nb::handle claim_draw) { return outcome_of(self, claim_draw).first != nullptr; },
            nb::kw_only(), "claim_draw"_a.none() = false);
}

}  // namespace

void bind_board(nb::module_& module) {
    nb::class_<Board> board(module, "Board");
    // Python's quickest call needs a method of the object's very class.
    module.def("add_peek", [](const nb::type_object_t<Board>& type) {
        static PyMethodDef method{"peek", peek, METH_NOARGS, nullptr};
        type.attr("peek") = nb::steal(PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(type.ptr()), &method));
    });
    board
        .def(
            "__init__",
            [](Board* self, nb::handle variant, nb::handle fen) {
                static const nb::handle as_variant = from_package("_variant", "as_variant").release();
                Board made(as_variant(variant));
                if (!fen.is_none()) {
                    set_fen(made, fen);
                }
                new (self) Board(std::move(made));
            },
            "variant"_a = "chess", "fen"_a = nb::none())
        .def_ro("variant", &Board::variant)
        .def("copy", copy, nb::kw_only(), "stack"_a.none() = true)
        .def(
            "root",
            [](nb::pointer_and_handle<Board> self) { return board_at(self, self.p->record.positions().front()); },
            "The position before the first move.")
        .def("__eq__", equals, "other"_a.none());
    board.attr("__hash__") = nb::none();
    bind_position(board);
    bind_moves(board);
    bind_outcomes(board);
}

}  // namespace ferz::python
