#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/action.h"

namespace ferz::ir {

inline constexpr std::size_t max_players = 4;
/// The distinct letters: A to Z, with or without `+` before, and with `'`, `!` or nothing after.
inline constexpr std::size_t max_kinds = 156;

/// One entry for each player to move, who is `mover` in it.
template <typename T>
using PerPlayer = std::vector<T>;

struct Player {
    std::string name;
    std::string letter;
    int quarter_turns = 0;
    /// The squares of this player's pieces.
    VariableId army{};
    /// The legal moves, before endings are judged.
    MoveSetId moves{};
    /// Also read as the side to move.
    std::vector<std::string> other_letters;
    /// The side to move in SFEN, or empty if the game does not read it.
    std::string sfen_letter;
    /// A bit for this player and for each partner.
    unsigned team = 0;
};

struct Kind {
    std::string name;
    std::string letter;
    std::vector<std::string> other_letters;
    std::string san;
    std::string glyph;
    std::optional<int> value;
    /// The squares of such pieces, whoever owns them.
    VariableId squares{};
    /// By owner: the path to the squares that it attacks, written at moment 0; or none.
    PerPlayer<ExprId> attacks;
    /// By owner: the number in hand, where the rules can have one.
    PerPlayer<std::optional<VariableId>> hand;
};

struct Variable {
    enum class Role : std::uint8_t { Army, Kind, Mark, Squares, Hand, Number };

    /// Unique; a player's own is `name.player`.
    std::string name;
    Role role = Role::Number;
    std::int64_t least = 0;
    std::int64_t most = 0;
    /// Before a FEN says otherwise.
    std::int64_t initial = 0;
    Squares initial_squares;
    /// The names of 0, 1, ... for a flag, `turn`, `phase` or a list of values.
    std::vector<std::string> value_names;
    /// A mark that its piece loses by moving.
    bool until_moved = false;
    /// A mark's sign after a piece in FEN.
    std::string sign;

    bool is_set() const { return role <= Role::Squares; }
    bool follows_pieces() const { return role <= Role::Mark; }
};

struct Ending {
    ExprId condition = ExprId::none;
    /// A bit for each winner; 0 is a draw.
    unsigned winners = 0;
    std::string reason;
};

/// Statements with no choice, run outside a move. A failed Require refuses the position with its message.
using Procedure = std::vector<Statement>;

struct FieldItem {
    enum class Kind : std::uint8_t { Flag, Number, Squares, Sign };

    Kind kind = Kind::Sign;
    std::string text;
    /// Whether it is written.
    ExprId condition = ExprId::none;
    ExprId value = ExprId::none;
    Procedure read;
};

struct Field {
    std::string name;
    std::string description;
    bool written = true;
    PerPlayer<std::vector<FieldItem>> items;
};

struct Invariant {
    /// The position is impossible if this holds.
    ExprId broken = ExprId::none;
    std::string message;
};

/// While `condition` holds, a player sees neither the pieces on `squares` nor `variables`.
struct Secret {
    ExprId condition = ExprId::none;
    ExprId squares = ExprId::none;
    std::vector<VariableId> variables;
};

struct Option {
    std::string name;
    /// Empty for a range of numbers.
    std::vector<std::string> values;
    std::int64_t least = 0;
    std::int64_t most = 0;
    std::string default_value;
    std::string value;
};

struct Zone {
    std::string name;
    PerPlayer<Squares> squares;
};

struct TestLine {
    std::string word;
    /// Strings and numbers, as text.
    std::vector<std::string> arguments;
    /// FILE:LINE:COLUMN.
    std::string place;
};

struct Test {
    std::string name;
    std::vector<std::pair<std::string, std::string>> options;
    std::vector<TestLine> lines;
};

/// A game with its options set: all that a back end is given.
struct Game {
    std::string name;
    std::string title;
    std::string origin;
    std::vector<std::string> rulings;
    std::vector<Option> options;
    /// The text of every file that went into it.
    std::vector<std::string> sources;

    Board board;
    std::vector<Zone> zones;
    std::vector<Player> players;
    std::vector<Kind> kinds;
    std::vector<Variable> variables;
    VariableId turn{};
    /// 0 is `play`.
    VariableId phase{};
    /// The phases whose moves are drawn, not chosen.
    std::vector<int> chance_phases;

    Expressions exprs;
    std::vector<Action> actions;
    std::vector<MoveSet> move_sets;
    /// In the order judged. The last always holds when there is no move.
    PerPlayer<std::vector<Ending>> endings;
    PerPlayer<std::vector<Ending>> claims;
    /// A constant false if the game declares none.
    PerPlayer<ExprId> threat;
    std::string threat_name;
    /// By the player who may not see them.
    PerPlayer<std::vector<Secret>> secrets;

    std::string start;
    /// FILE:LINE:COLUMN of `start`.
    std::string start_place;
    PerPlayer<Procedure> on_start;
    PerPlayer<Procedure> on_load;
    std::vector<Field> fields;
    PerPlayer<std::vector<Invariant>> invariants;
    std::vector<Test> tests;

    const Player& operator[](PlayerId id) const { return players[slot(id)]; }
    const Kind& operator[](KindId id) const { return kinds[slot(id)]; }
    const Variable& operator[](VariableId id) const { return variables[slot(id)]; }
    const Action& operator[](ActionId id) const { return actions[slot(id)]; }
    const MoveSet& operator[](MoveSetId id) const { return move_sets[slot(id)]; }
    const Expr& operator[](ExprId id) const { return exprs[id]; }
};

}  // namespace ferz::ir
