#include "runtime/play/umpire.h"

#include <algorithm>
#include <set>

#include "runtime/notation/fen.h"
#include "runtime/notation/fen_fields.h"
#include "runtime/notation/move_text.h"
#include "runtime/secrets/view.h"

namespace ferz::runtime {

Position tries_position(const Game& game, const Position& position) {
    Position seen = Viewer(game, start_position(game), game.turn(position)).seen(position);
    game.set(seen, game.description().phase, game.description().tries_phase.value_or(0));
    return seen;
}

std::vector<Move> offered_moves(const Game& game, const Position& position) {
    const MoveList legal = game.moves(position);
    if (!game.description().tries_phase || legal.empty() || !conceals(game, position, game.turn(position))) {
        return {legal.begin(), legal.end()};
    }
    // Rules whose tries miss a legal move give it away, but stay playable.
    std::vector<Move> offered;
    std::set<std::string> texts;
    for (const MoveList& moves : {game.moves(tries_position(game, position)), legal}) {
        std::ranges::copy_if(moves, std::back_inserter(offered),
                             [&](Move move) { return texts.insert(move_text(game, move)).second; });
    }
    return offered;
}

std::vector<std::string> sorted_texts(const Game& game, const std::vector<Move>& moves) {
    std::vector<std::string> texts;
    for (const Move move : moves) {
        texts.push_back(move_text(game, move));
    }
    std::ranges::sort(texts);
    return texts;
}

std::vector<std::string> announcements(const Game& game, const Position& position) {
    std::vector<std::string> said;
    for (const Field& announcement : game.description().announcements) {
        std::string& line = said.emplace_back();
        for (const FieldItem& item : announcement.items[slot(game.turn(position))]) {
            line += write_item(game, position, item);
        }
    }
    std::erase(said, "");
    return said;
}

}  // namespace ferz::runtime
