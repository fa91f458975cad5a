#pragma once

#include <unordered_map>

#include "runtime/game/record.h"
#include "runtime/variant/variant.h"
#include "tools/python/native/module.h"

namespace ferz::python {

/// In source.h, which needs the compiler's headers.
struct Source;

/// Which texts that start with two squares could name an action's moves.
struct Spelling {
    enum class Form : std::uint8_t { None, Squares, Any };

    Form form = Form::Any;
    /// The choices that its own text starts with.
    std::uint8_t from = 0;
    std::uint8_t to = 0;
    /// It has a name, as castling has, and so may be written with another target.
    bool is_named = false;
    /// Its suffix may be a square.
    bool has_suffix = false;
};

/// A variant, and the Python objects that stand for its parts. Those are made once, and used only under the GIL.
struct Game {
    Game(runtime::Variant loaded, std::shared_ptr<const Source> given);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    const runtime::Game& rules() const { return *running; }
    const runtime::Description& description() const { return rules().description(); }

    nb::object move(runtime::Move code);
    nb::list moves(std::span<const runtime::Move> codes);
    nb::object piece(runtime::Piece piece);
    nb::object outcome(const runtime::Outcome& found, bool is_claim);
    /// A frozenset.
    nb::object set(const runtime::Squares& squares);
    /// Both throw InputError.
    runtime::PlayerId player(nb::handle name) const;
    runtime::Square square(nb::handle number) const;

    const runtime::Variant variant;
    const runtime::Game* const running = &variant.game();
    const std::shared_ptr<const Source> source;
    const runtime::Position start;
    /// Unlike an address, it is never that of a later game.
    const std::uint64_t serial;
    std::vector<nb::object> players;
    /// By action.
    std::vector<Spelling> spellings;
    /// The moves met so far. Several actions may have one text.
    std::unordered_multimap<std::string, runtime::Move> codes_by_text;

private:
    std::unordered_map<runtime::Move, nb::object> moves_;
    struct SquaresHash {
        std::size_t operator()(const runtime::Squares& squares) const { return runtime::hash_words(squares.words); }
    };
    std::unordered_map<runtime::Squares, nb::object, SquaresHash> sets_;
    std::vector<nb::object> pieces_;
    std::unordered_map<const runtime::Outcome*, nb::object> outcomes_;
};

struct Move {
    nb::str text;
    nb::object from_square = nb::none();
    nb::object to_square = nb::none();
    nb::object piece = nb::none();
    nb::object action = nb::none();
    int weight = 1;
    /// The serial number of the game in which `code` is this move, or 0.
    std::uint64_t serial = 0;
    runtime::Move code = 0;
};

/// Null for anything else.
const Move* as_move(nb::handle object);

struct Board {
    /// `given` is a `ferz.Variant`.
    explicit Board(nb::object given);

    const runtime::Game& rules() const { return record.game(); }
    const runtime::Position& position() const { return record.position(); }
    void adopt(runtime::Record played);
    /// `move` is legal, or there is one to take back.
    void play(runtime::Move move);
    void undo();
    /// Follows a change to `record`.
    void list_anew();
    /// In no order.
    std::span<const runtime::Move> legal() const { return legal_; }
    std::span<const runtime::Move> captures() const;

    nb::object variant;
    nb::object handle;
    Game& game;
    runtime::Record record;
    /// The record's moves.
    std::vector<nb::object> stack;

private:
    void list();

    /// Listed on arrival, since nearly every call needs them. Those of the position before are kept for `undo`.
    std::vector<runtime::Move> legal_;
    std::vector<runtime::Move> earlier_legal_;
    mutable std::vector<runtime::Move> captures_;
    mutable bool has_captures_ = false;
};

}  // namespace ferz::python
