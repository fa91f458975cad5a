// The Python objects that stand for texts, moves, pieces and outcomes.

#include <fmt/core.h>

#include "runtime/notation/fen.h"
#include "runtime/notation/move_parts.h"
#include "runtime/notation/move_text.h"
#include "runtime/text/text.h"
#include "tools/python/native/game.h"

namespace ferz::python {
namespace {

using runtime::slot;

constexpr std::size_t most_remembered_moves = 200'000;
constexpr std::size_t most_remembered_sets = 10'000;

// The GIL guards these.
nb::handle move_class;
std::uint64_t last_serial = 0;
runtime::MoveList listed;

nb::object checked(PyObject* made) { return made != nullptr ? nb::steal(made) : throw nb::python_error(); }

nb::object number_of(std::optional<runtime::Square> square) {
    return square ? nb::object(nb::int_(slot(*square))) : nb::none();
}

Spelling spelling_of(const runtime::Description& description, const runtime::Action& action) {
    const runtime::Board& board = description.board;
    const auto is_no_square = [&](const std::string& given) {
        const std::string text = runtime::lower(given);
        std::string_view rest = text;
        return text.size() > 1 && !board.take_square(rest);
    };
    if (board.layers > 1 || !description.notations.empty() || !std::ranges::all_of(action.spellings, is_no_square) ||
        !(action.san.empty() || is_no_square(action.san))) {
        return {};
    }
    if (runtime::starts_with_two_squares(board, action)) {
        const bool ends_with_letter = action.text.size() == 3 && !action.text[2].choice &&
                                      action.text[2].literal.size() == 1 && board.names.empty();
        return {Spelling::Form::Squares, static_cast<std::uint8_t>(*action.text[0].choice),
                static_cast<std::uint8_t>(*action.text[1].choice), !action.san.empty(),
                action.text.size() > 2 && !ends_with_letter};
    }
    const bool has_prefix = !action.text.empty() && !action.text[0].unless && is_no_square(action.text[0].literal);
    return {has_prefix && board.names.empty() ? Spelling::Form::None : Spelling::Form::Any};
}

nb::handle handle_name() {
    static const nb::handle name = PyUnicode_InternFromString("_handle");
    return name;
}

// A search of a tuple compares every move in it, which is too often for a bound method.

PyObject* compare_moves(PyObject* self, PyObject* other, int operation) {
    const Move* move = as_move(other);
    if (move == nullptr || (operation != Py_EQ && operation != Py_NE) || !nb::inst_ready(self)) {
        Py_RETURN_NOTIMPLEMENTED;
    }
    return PyUnicode_RichCompare(nb::inst_ptr<Move>(self)->text.ptr(), move->text.ptr(), operation);
}

Py_hash_t hash_move(PyObject* self) {
    return nb::inst_ready(self) ? PyObject_Hash(nb::inst_ptr<Move>(self)->text.ptr()) : 0;
}

}  // namespace

nb::str to_python(std::string_view text) {
    return nb::steal<nb::str>(checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace")).release());
}

std::string to_text(nb::handle text) {
    if (!nb::isinstance<nb::bytes>(text) && !nb::isinstance<nb::str>(text)) {
        throw nb::type_error(fmt::format("expected text, not {}", nb::inst_name(text).c_str()).c_str());
    }
    const nb::object bytes = nb::isinstance<nb::bytes>(text)
                                 ? nb::borrow(text)
                                 : checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
    std::string result(PyBytes_AS_STRING(bytes.ptr()), PyBytes_GET_SIZE(bytes.ptr()));
    if (result.find('\0') != std::string::npos) {
        throw runtime::InputError("there is a NUL character in " + runtime::quote(result));
    }
    return result;
}

std::optional<std::string> to_optional_text(nb::handle text) {
    return text.is_none() ? std::nullopt : std::optional(to_text(text));
}

Game::Game(runtime::Variant loaded, std::shared_ptr<const Source> given)
    : variant(std::move(loaded)),
      source(std::move(given)),
      start(start_position(rules())),
      serial(++last_serial),
      pieces_(description().players.size() * description().kinds.size()) {
    for (const runtime::Player& player : description().players) {
        players.push_back(to_python(player.name));
    }
    for (const runtime::Action& action : description().actions) {
        spellings.push_back(spelling_of(description(), action));
    }
}

nb::object Game::move(runtime::Move code) {
    if (const auto found = moves_.find(code); found != moves_.end()) {
        return found->second;
    }
    const runtime::Action& action = rules().action(code);
    std::string text = move_text(rules(), code);
    nb::object made =
        nb::cast(Move{to_python(text), number_of(rules().from(code)), number_of(rules().to(code)),
                      action.piece ? nb::object(to_python(description()[*action.piece].name)) : nb::none(),
                      to_python(action.name), action.weight, serial, code});
    if (moves_.size() >= most_remembered_moves) {
        moves_.clear();
        codes_by_text.clear();
    }
    codes_by_text.emplace(std::move(text), code);
    return moves_[code] = made;
}

nb::list Game::moves(std::span<const runtime::Move> codes) {
    nb::list all;
    for (const runtime::Move code : codes) {
        all.append(move(code));
    }
    return all;
}

nb::object Game::piece(runtime::Piece piece) {
    nb::object& known = pieces_[(slot(piece.kind) * players.size()) + slot(piece.owner)];
    if (!known) {
        const runtime::Kind& kind = description()[piece.kind];
        known = from_package("_board", "Piece")(
            to_python(kind.name), kind.is_neutral ? nb::object(nb::str("neutral")) : players[slot(piece.owner)],
            to_python(piece_text(description(), piece)));
    }
    return known;
}

nb::object Game::outcome(const runtime::Outcome& found, bool is_claim) {
    nb::object& known = outcomes_[&found];
    if (!known) {
        nb::list winners;
        for (std::size_t player = 0; player < players.size(); ++player) {
            if (found.won_by(static_cast<runtime::PlayerId>(player))) {
                winners.append(players[player]);
            }
        }
        known = from_package("_board", "Outcome")(to_python(found.reason), nb::tuple(winners), is_claim,
                                                  to_python(description().result(&found)));
    }
    return known;
}

nb::object Game::set(const runtime::Squares& squares) {
    if (const auto found = sets_.find(squares); found != sets_.end()) {
        return found->second;
    }
    const nb::object made = checked(PyFrozenSet_New(nullptr));
    squares.for_each([&](runtime::Square square) {
        if (PySet_Add(made.ptr(), nb::int_(slot(square)).ptr()) != 0) {
            throw nb::python_error();
        }
    });
    if (sets_.size() >= most_remembered_sets) {
        sets_.clear();
    }
    return sets_[squares] = made;
}

runtime::PlayerId Game::player(nb::handle name) const {
    const auto found = std::ranges::find_if(players, [&](const nb::object& own) { return own.equal(name); });
    if (found == players.end()) {
        std::vector<std::string> names;
        for (const runtime::Player& one : description().players) {
            names.push_back(one.name);
        }
        throw runtime::InputError(
            fmt::format("the players are {}, not {}", runtime::join(names, ", "), nb::repr(name).c_str()));
    }
    return static_cast<runtime::PlayerId>(found - players.begin());
}

runtime::Square Game::square(nb::handle number) const {
    const Py_ssize_t value = PyNumber_AsSsize_t(number.ptr(), nullptr);
    if (value == -1 && PyErr_Occurred() != nullptr) {
        throw nb::python_error();
    }
    if (const int cells = description().board.cell_count(); value < 0 || value >= cells) {
        throw runtime::InputError(fmt::format("the square must be from 0 to {}, not {}", cells - 1, value));
    }
    return static_cast<runtime::Square>(value);
}

const Move* as_move(nb::handle object) {
    return object.type().is(move_class) && nb::inst_ready(object) ? nb::inst_ptr<Move>(object) : nullptr;
}

Board::Board(nb::object given)
    : variant(std::move(given)),
      handle(nb::getattr(variant, handle_name())),
      game(nb::cast<Game&>(handle)),
      record(game.rules(), game.start) {
    list_anew();
}

void Board::adopt(runtime::Record played) {
    record = std::move(played);
    list_anew();
    stack.clear();
    for (const runtime::Move code : record.moves()) {
        stack.push_back(game.move(code));
    }
}

void Board::play(runtime::Move move) {
    stack.push_back(game.move(move));
    record.play(move);
    legal_.swap(earlier_legal_);
    list();
}

void Board::undo() {
    stack.pop_back();
    record.undo();
    has_captures_ = false;
    legal_.swap(earlier_legal_);
    earlier_legal_.clear();
    if (legal_.empty()) {
        list();
    }
}

void Board::list_anew() {
    earlier_legal_.clear();
    list();
}

void Board::list() {
    rules().list(position(), listed);
    legal_.assign(listed.begin(), listed.end());
    has_captures_ = false;
}

std::span<const runtime::Move> Board::captures() const {
    if (!has_captures_) {
        rules().list_captures(position(), listed);
        captures_.assign(listed.begin(), listed.end());
        has_captures_ = true;
    }
    return captures_;
}

void bind_move(nb::module_& module) {
    static const std::array<PyType_Slot, 3> slots{{{Py_tp_richcompare, reinterpret_cast<void*>(compare_moves)},
                                                   {Py_tp_hash, reinterpret_cast<void*>(hash_move)},
                                                   {0, nullptr}}};
    const auto text = [](const Move& self) { return self.text; };
    move_class =
        nb::class_<Move>(module, "Move", nb::type_slots(slots.data()), nb::is_final(),
                         "Moves with one text are equal. Only a move that came from a board knows more than its text.")
            .def("__init__", [](Move* self, nb::str given) { new (self) Move{std::move(given)}; })
            .def_static(
                "from_uci", [](nb::str given) { return Move{std::move(given)}; }, "text"_a)
            .def("uci", text)
            .def("__str__", text)
            .def("__repr__", [](const Move& self) { return nb::str("Move.from_uci({!r})").format(self.text); })
            .def_ro("from_square", &Move::from_square)
            .def_ro("to_square", &Move::to_square)
            .def_ro("piece", &Move::piece, "The name of the piece that moves or is dropped.")
            .def_ro("action", &Move::action, "The action's name in the rules.")
            .def_ro("weight", &Move::weight, "How likely it is, beside the other moves, when the board awaits chance.")
            .def("__reduce__",
                 [](const Move& self) {
                     return nb::make_tuple(nb::module_::import_("copyreg").attr("__newobj__"),
                                           nb::make_tuple(move_class),
                                           nb::make_tuple(self.text, self.from_square, self.to_square, self.piece,
                                                          self.action, self.weight));
                 })
            .def("__setstate__", [](Move* self, const nb::sequence& state) {
                new (self)
                    Move{nb::cast<nb::str>(state[0]), state[1], state[2], state[3], state[4], nb::cast<int>(state[5])};
            });
}

}  // namespace ferz::python
