#include <set>

#include "runtime/game/chance.h"
#include "runtime/notation/fen.h"
#include "runtime/secrets/view.h"
#include "tools/capi/core/handles.h"
#include "tools/report/diagram.h"

using namespace ferz;
using namespace ferz::capi;
using namespace ferz::runtime;

namespace {

PlayerId player_of(const Game& game, int player) {
    return static_cast<PlayerId>(within(player, 0, game.description().players.size() - 1, "the player"));
}

/// There are few results, so each text is kept for good.
const char* lasting(const std::string& result) {
    static std::mutex mutex;
    static auto* const results = new std::set<std::string>;
    const std::lock_guard lock(mutex);
    return results->insert(result).first->c_str();
}

}  // namespace

ferz_board* ferz_board_new(const ferz_variant* variant, const char* fen) {
    return guard(FERZ_ERROR_POSITION, [&] {
        const Game& game = need(variant, "the variant")->variant.game();
        return new ferz_board{variant->variant, {game, fen == nullptr ? variant->start : read_fen(game, fen)}};
    });
}

ferz_board* ferz_board_copy(const ferz_board* board) {
    return with_board(board, [&] { return new ferz_board{board->variant, board->record}; });
}

void ferz_board_free(ferz_board* board) { delete board; }

char* ferz_board_fen(const ferz_board* board) {
    return with_board(board, [&] { return give(write_fen(board->game(), board->position())); });
}

char* ferz_board_fen_seen_by(const ferz_board* board, int player) {
    return with_board(board, [&] {
        const Viewer viewer(board->game(), start_position(board->game()), player_of(board->game(), player));
        const bool is_over = board->record.ending() != nullptr;
        return give(write_fen(board->game(), is_over ? board->position() : viewer.seen(board->position())));
    });
}

char* ferz_board_diagram(const ferz_board* board) {
    return with_board(board, [&] { return give(report::diagram(board->game(), board->position())); });
}

int ferz_board_turn(const ferz_board* board) {
    return with_board(board, [&] { return static_cast<int>(board->game().turn(board->position())); });
}

int ferz_board_is_threatened(const ferz_board* board) {
    return with_board(board, [&]() -> int { return board->game().threatened(board->position()); });
}

int ferz_board_awaits_chance(const ferz_board* board) {
    return with_board(board, [&]() -> int {
        return runtime::awaits_chance(board->game(), board->position()) && board->record.ending() == nullptr;
    });
}

int ferz_board_repetitions(const ferz_board* board) {
    return with_board(board, [&] { return board->record.repetitions(); });
}

int ferz_board_hash(const ferz_board* board, uint64_t* hash) {
    return with_board(board, [&]() -> int {
        *need(hash, "the hash") = board->game().hash(board->position());
        return FERZ_OK;
    });
}

int ferz_board_piece_at(const ferz_board* board, int square, int* piece, int* player) {
    return with_board(board, [&]() -> int {
        within(square, 0, board->game().description().board.cell_count() - 1, "the square");
        const std::optional<Piece> found = board->game().piece_at(board->position(), static_cast<Square>(square));
        if (found && piece != nullptr) {
            *piece = static_cast<int>(found->kind);
        }
        if (found && player != nullptr) {
            *player = board->game().description()[found->kind].is_neutral ? -1 : static_cast<int>(found->owner);
        }
        return found.has_value();
    });
}

int ferz_board_in_hand(const ferz_board* board, int piece, int player) {
    return with_board(board, [&] {
        const Game& game = board->game();
        within(piece, 0, game.description().kinds.size() - 1, "the piece");
        return game.in_hand(board->position(), {static_cast<KindId>(piece), player_of(game, player)});
    });
}

int ferz_board_outcome(const ferz_board* board, ferz_outcome* outcome) {
    return with_board(board, [&]() -> int {
        const Outcome* ending = board->record.ending();
        const Outcome* found = ending != nullptr ? ending : board->record.claim();
        write_struct(outcome,
                     {.result = lasting(board->game().description().result(found)),
                      .reason = found != nullptr ? found->reason.c_str() : "",
                      .winners = found != nullptr ? found->winners : 0},
                     "the outcome");
        return ending != nullptr ? FERZ_ENDED : found != nullptr ? FERZ_CLAIMABLE : FERZ_ONGOING;
    });
}
