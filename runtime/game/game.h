#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "runtime/game/description.h"
#include "runtime/game/game_interface.h"
#include "runtime/game/move.h"
#include "runtime/game/position.h"

namespace ferz::runtime {

struct Piece {
    KindId kind{};
    PlayerId owner{};

    friend bool operator==(const Piece&, const Piece&) = default;
};

/// Where a number lives in a position, for loops that cannot afford to look that up.
struct NumberField {
    int word = 0;
    int shift = 0;
    ferz_word mask = 0;
    std::int64_t least = 0;

    std::int64_t read(const ferz_word* state) const {
        return least + static_cast<std::int64_t>((state[word] >> shift) & mask);
    }
    std::int64_t read(const Position& position) const { return read(position.data()); }
};

/// The C interface to a game, with types. Threads may share one.
class Game {
public:
    /// The back end behind `table` must outlive this.
    explicit Game(const ferz_game& table);

    const ferz_game& table() const { return table_; }
    const Description& description() const { return description_; }

    /// An empty board, with every variable at its initial value. `start_position` is in fen.h.
    Position blank() const;

    // Moves. A finished game has none.

    void list(const Position& position, MoveList& moves) const { moves.fill(table_, position.data()); }
    void list_captures(const Position& position, MoveList& moves) const;
    /// The legal moves in increasing order, which is the same on both back ends.
    MoveList moves(const Position& position) const;
    /// `next` is another position of this game.
    void make(const Position& position, Move move, Position& next) const {
        table_.make(table_.context, position.data(), move, next.data());
    }
    Position after(const Position& position, Move move) const;

    const Action& action(Move move) const { return description_.actions[action_index(move)]; }
    std::optional<Square> from(Move move) const { return chosen(move, action(move).from); }
    std::optional<Square> to(Move move) const { return chosen(move, action(move).to); }
    /// The moves that the rules give a reason against.
    std::vector<ferz_refusal> refused_moves(const Position& position) const;

    // Outcomes: null where none holds.

    const Outcome* ending(const Position& position) const {
        return outcome(description_.endings, position, table_.ending(table_.context, position.data()));
    }
    /// For a position that has not stood before, and is not known to be dead.
    const Outcome* claim(const Position& position) const {
        return outcome(description_.claims, position, table_.claim(table_.context, position.data()));
    }
    /// `history` is the words of each position from the first occurrence of the last one.
    const Outcome* repetition_claim(std::span<const ferz_word> history, int repetitions, bool dead) const;
    /// Whether it is proved that nobody can win. Without `wait`, a proof that takes time comes too late to count.
    bool dead(const Position& position, bool wait = true) const {
        return table_.dead(table_.context, position.data(), wait ? 1 : 0) != 0;
    }
    bool threatened(const Position& position) const { return table_.threatened(table_.context, position.data()) != 0; }

    // Identity: all that can affect a move or an ending.

    std::uint64_t hash(const Position& position) const { return hash_words({position.data(), table_.identity_words}); }
    bool same(const Position& a, const Position& b) const {
        return std::equal(a.data(), a.data() + table_.identity_words, b.data());
    }
    /// Not so for what only claims, the threat and notation read, such as a clock.
    bool is_in_identity(VariableId id) const {
        return description_.place(id).word < static_cast<int>(table_.identity_words);
    }

    // State.

    NumberField field(VariableId id) const {
        const auto [word, shift, bits] = description_.place(id);
        return {word, shift, bits == 0 ? 0 : ~ferz_word{0} >> (64 - bits), description_[id].least};
    }
    std::int64_t number(const Position& position, VariableId id) const { return field(id).read(position); }
    Squares squares(const Position& position, VariableId id) const {
        return Squares::load(position.data() + description_.place(id).word, description_.board.word_count());
    }
    /// `value` is in the variable's range.
    void set(Position& position, VariableId id, std::int64_t value) const;
    void set(Position& position, VariableId id, const Squares& value) const;

    PlayerId turn(const Position& position) const { return static_cast<PlayerId>(number(position, description_.turn)); }
    Squares occupied(const Position& position) const;
    std::optional<Piece> piece_at(const Position& position, Square square) const;
    int in_hand(const Position& position, Piece piece) const;

    // What the description refers to.

    /// A number or a condition is in the first word.
    Squares evaluate(const Position& position, ExprId expression, Move choices = 0) const;
    /// Gives null, or why the position is refused.
    const char* run(Position& position, ProcedureId procedure, const Squares& argument = {}) const;

private:
    static std::optional<Square> chosen(Move move, std::optional<int> choice) {
        return choice ? std::optional(chosen_square(move, *choice)) : std::nullopt;
    }
    const Outcome* outcome(const PerPlayer<std::vector<Outcome>>& all, const Position& position, int index) const {
        return index == FERZ_NONE ? nullptr : &all[slot(turn(position))][index];
    }

    ferz_game table_;
    Description description_;
};

}  // namespace ferz::runtime
