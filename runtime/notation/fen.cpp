#include "runtime/notation/fen.h"

#include "runtime/game/procedures.h"
#include "runtime/notation/fen_board.h"
#include "runtime/notation/fen_extras.h"
#include "runtime/notation/fen_fields.h"
#include "runtime/notation/fen_words.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::runtime {
namespace {

Position read_state(const Game& game, const FenWords& fen, bool is_start = false) {
    Position position = game.blank();
    read_board(game, fen.board, position);
    read_hands(game, fen.hands, position);
    game.set(position, game.description().turn, static_cast<std::int64_t>(fen.turn));
    run_procedure(game, game.description().on_load, position);
    read_fields(game, fen, is_start, position);
    read_extras(game, fen.extras, position);
    return position;
}

std::string text_of(const Description& description, const FenWords& fen) {
    const bool has_brackets = description.has_hands() && fen.notation == nullptr;
    std::vector<std::string> words{
        fen.board + (has_brackets ? "[" + fen.hands + "]" : ""),
        fen.notation != nullptr ? fen.notation->letters[slot(fen.turn)] : description[fen.turn].letter};
    words.insert(words.end(), fen.fields.begin(), fen.fields.end());
    words.insert(words.end(), fen.extras.begin(), fen.extras.end());
    return join(words, " ");
}

std::optional<Position> read_back(const Game& game, const FenWords& fen) {
    try {
        const FenWords again = split_fen(game.description(), text_of(game.description(), fen));
        return again.fields == fen.fields ? std::optional(read_state(game, fen)) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

}  // namespace

Position start_position(const Game& game) {
    const Description& description = game.description();
    try {
        Position position = read_state(game, split_fen(description, description.start), true);
        run_procedure(game, description.on_start, position);
        check_invariants(game, position);
        return position;
    } catch (const InputError& error) {
        throw InputError(std::string("bad start position: ") + error.what(), description.start_place);
    }
}

Position read_fen(const Game& game, std::string_view fen) {
    try {
        Position position = read_state(game, split_fen(game.description(), fen));
        check_invariants(game, position);
        return position;
    } catch (const InputError& error) {
        throw InputError(std::string("bad FEN: ") + error.what());
    }
}

std::string write_fen(const Game& game, const Position& position, const Notation* notation) {
    FenWords fen{.board = write_board(game, position),
                 .hands = write_hands(game, position),
                 .turn = game.turn(position),
                 .notation = notation != nullptr && notation->writes_positions() ? notation : nullptr};
    fen.fields = write_fields(game, position, fen.notation);
    if (fen.notation == nullptr) {
        std::optional<Position> restored = read_back(game, fen);
        if (!restored) {
            // The game refuses its own fields here, so their state goes by name.
            fen.fields.assign(fen.fields.size(), "-");
            restored = read_back(game, fen);
        }
        fen.extras = write_extras(game, restored.value_or(game.blank()), position);
    }
    return text_of(game.description(), fen);
}

}  // namespace ferz::runtime
