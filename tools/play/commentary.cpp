#include "tools/play/commentary.h"

#include <fmt/core.h>

#include "runtime/notation/move_text.h"
#include "runtime/secrets/view.h"

namespace ferz::play {

using namespace runtime;

std::vector<std::string> Commentary::news(const std::string& remark) {
    const Record& record = screen_.record();
    const bool has_moved = told_.size() < screen_.plies();
    told_.resize(screen_.plies());
    const std::optional<Record> open = screen_.open_record();
    const auto is_revealed = [&](std::size_t ply) { return record.game().action(record.moves()[ply]).reveal; };
    const auto is_out = [&](std::size_t ply) {
        return (open && ply < open->moves().size()) || (is_revealed(ply) && !is_hidden(ply));
    };
    std::vector<std::string> lines;
    const auto tell = [&](std::size_t ply) {
        if (!told_[ply] && is_out(ply)) {
            told_[ply] = true;
            lines.push_back(announcement(ply) + (ply + 1 == told_.size() ? remark : ""));
        }
    };
    if (has_moved) {
        const std::size_t last = told_.size() - 1;
        const PlayerId player = record.game().turn(record.positions()[last]);
        if (!is_out(last) && screen_.mover() != player) {
            // Once a turn, since even the number of its plies can tell.
            lines.push_back(record.game().description()[player].name + " has moved in secret");
        } else if (is_revealed(last)) {
            // Older plies that come out with it say how old they are.
            tell(last);
        }
    }
    for (std::size_t ply = 0; ply < told_.size(); ++ply) {
        tell(ply);
    }
    return lines;
}

bool Commentary::is_hidden(std::size_t ply) const {
    for (std::size_t seat = 0; seat < screen_.seats().size(); ++seat) {
        const auto player = static_cast<PlayerId>(seat);
        if (screen_.is_human(player) && !knows_ply(screen_.record(), ply, player)) {
            return screen_.outcome() == nullptr;
        }
    }
    return false;
}

std::string Commentary::announcement(std::size_t ply) const {
    const Game& game = screen_.game();
    const Position& before = screen_.record().positions()[ply];
    const Move move = screen_.record().moves()[ply];
    const std::string& name = game.description()[game.turn(before)].name;
    if (!game.action(move).reveal) {
        return fmt::format("{}: {}", name, san(game, before, move));
    }
    // SAN could tell of what is still hidden.
    const int turns = turns_since(screen_.record(), ply);
    const std::string age = turns == 0 ? "" : fmt::format(", {} turn{} ago", turns, turns == 1 ? "" : "s");
    return fmt::format("{}{}: {}", name, age, move_text(game, move));
}

}  // namespace ferz::play
