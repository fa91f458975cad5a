#include "tools/studio/table_view.h"

#include <fmt/chrono.h>

#include <ctime>
#include <set>

#include "compiler/driver/catalog.h"
#include "runtime/game/chance.h"
#include "runtime/game/ranking.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/notation/pgn.h"
#include "runtime/notation/pgn_words.h"
#include "runtime/play/umpire.h"
#include "runtime/secrets/view.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"
#include "tools/studio/drawing.h"

namespace ferz::studio {
namespace {

using namespace runtime;

template <typename T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json history_json(const Screen& screen) {
    Json history = Json::array();
    for (const Screen::Entry& entry : screen.history()) {
        history.push_back({{"player", slot(entry.player)}, {"text", or_null(entry.text)}, {"ply", or_null(entry.ply)}});
    }
    return history;
}

/// For each seat, the name that the game's record gives, or nothing.
std::vector<std::string> names_of(const SavedGame& game, const Description& description) {
    std::vector<std::string> names;
    for (std::size_t seat = 0; seat < description.players.size(); ++seat) {
        const auto found = game.tags.find(pgn::seat_tag(description, seat));
        names.push_back(found == game.tags.end() || found->second == "?" ? "" : found->second);
    }
    return names;
}

Json earlier_json(const Scorebook& book, const Description& description) {
    Json all = Json::array();
    for (const SavedGame& game : book.earlier) {
        all.push_back({{"changed", game.changed},
                       {"options", game.options},
                       {"plies", std::max(game.open, 0)},
                       {"names", names_of(game, description)}});
    }
    return all;
}

Json outcome_json(const Screen& screen) {
    const Outcome outcome = screen.outcome() != nullptr ? *screen.outcome() : Outcome{0, "move limit"};
    return screen.goes_on()
               ? Json()
               : Json::object({{"result", screen.game().description().result(screen.outcome())},
                               {"winners", outcome.winners},
                               {"reason", reason_text(screen.game(), screen.record().position(), outcome)}});
}

Json legal_json(const Screen& screen) {
    if (!screen.awaits_human()) {
        return Json::array();
    }
    const Position& position = screen.record().position();
    return moves_json(screen.game(), screen.offered(), screen.is_dark() ? nullptr : &position);
}

/// The last ply, which was a throw, and the kinds that it lets move.
Json throw_json(const Screen& screen, std::size_t ply) {
    const Game& game = screen.game();
    const Position& position = screen.record().positions()[ply];
    std::set<std::size_t> kinds;
    if (!screen.is_dark() && !awaits_chance(game, position)) {
        for (const Move move : game.moves(position)) {
            if (const std::optional<KindId> kind = game.action(move).piece) {
                kinds.insert(slot(*kind));
            }
        }
    }
    return {{"text", move_text(game, screen.record().moves()[ply - 1])}, {"kinds", kinds}};
}

/// What the rules say of the phase. A throw is over at once, so it has the words of the play that it serves.
std::string phase_sentence(const Game& game, const Position& seen) {
    const Description& description = game.description();
    const std::int64_t phase = awaits_chance(game, seen) ? 0 : game.number(seen, description.phase);
    return description.explanation(Sentence::Topic::Phase, description[description.phase].value_names[phase]);
}

/// The squares that look empty, but where another's piece would go unseen. None if that is so of all.
std::vector<std::size_t> veiled_squares(const Screen& screen, const Position& seen, bool is_present) {
    const Game& game = screen.game();
    const Description& description = game.description();
    const Viewer viewer(game, runtime::start_position(game), *screen.viewer());
    const auto would_hide = [&](Square square, const Player& owner, const Kind& kind) {
        Position supposed = seen;
        for (const VariableId id : {owner.army, kind.squares}) {
            Squares squares = game.squares(seen, id);
            squares.insert(square);
            game.set(supposed, id, squares);
        }
        return !game.occupied(viewer.seen(supposed)).contains(square);
    };
    Squares blank = description.board.squares - game.occupied(seen);
    const int blanks = blank.size();
    for (const Move move : is_present && !screen.is_umpired() ? screen.offered() : std::vector<Move>()) {
        if (game.from(move) && game.to(move)) {
            blank.erase(*game.to(move));
        }
    }
    std::vector<std::size_t> veiled;
    for (const Square square : blank) {
        if (std::ranges::any_of(description.players, [&](const Player& owner) {
                return &owner != &description[viewer.player()] &&
                       std::ranges::any_of(description.kinds,
                                           [&](const Kind& kind) { return would_hide(square, owner, kind); });
            })) {
            veiled.push_back(slot(square));
        }
    }
    return std::ssize(veiled) == blanks ? std::vector<std::size_t>() : veiled;
}

Json scene_json(const Screen& screen, std::optional<std::size_t> earlier) {
    const Game& game = screen.game();
    const Record& record = screen.record();
    const std::size_t ply = earlier.value_or(record.moves().size());
    const Position seen = screen.seen(record.positions()[ply]);
    std::vector<std::string> warnings = announcements(game, record.positions()[ply]);
    if (warnings.empty() && !screen.is_dark() && game.threatened(seen)) {
        warnings.push_back(game.description().threat_name);
    }
    const bool shows_last = ply > 0 && screen.shows_ply(ply - 1);
    const bool was_thrown = shows_last && runtime::awaits_chance(game, record.positions()[ply - 1]);
    return Json::object(
        {{"position", position_json(game, seen)},
         {"fen", write_fen(game, seen)},
         {"ply", earlier ? Json(ply) : Json()},
         {"lastMove", shows_last ? squares_named(game, record.moves()[ply - 1]) : std::vector<std::size_t>{}},
         {"thrown", was_thrown ? throw_json(screen, ply) : Json()},
         {"guidance", phase_sentence(game, seen)},
         {"veiled", screen.is_dark() ? veiled_squares(screen, seen, !earlier) : std::vector<std::size_t>()},
         {"firstMove", pgn::first_move_number(Record(game, screen.seen(record.positions().front())))},
         {"threat", warnings.empty() ? Json() : Json(join(warnings, "; "))},
         {"moves", earlier ? Json::array() : legal_json(screen)},
         {"history", history_json(screen)}});
}

}  // namespace

Json view_json(const Table& table, std::optional<std::size_t> ply) {
    const Screen& screen = table.screen();
    if (ply && *ply > screen.plies_shown()) {
        throw InputError("there is no such position in this game");
    }
    if (ply == screen.record().moves().size()) {
        ply.reset();
    }
    const char* awaits = !screen.goes_on()         ? "nobody"
                         : screen.awaits_human()   ? "human"
                         : screen.awaits_referee() ? "chance"
                                                   : "engine";
    const Description& description = screen.game().description();
    std::vector<bool> resigned;
    for (std::size_t seat = 0; seat < screen.seats().size(); ++seat) {
        resigned.push_back(screen.resigned_at(static_cast<PlayerId>(seat)).has_value());
    }
    return Json::object({{"seats", seat_names(screen.seats())},
                         {"seatsAreFixed", screen.viewer() && screen.has_secrets_now() && screen.plies() > 0},
                         {"names", names_of(table.book().game, description)},
                         {"resigned", resigned},
                         {"turn", slot(screen.mover())},
                         {"awaits", awaits},
                         {"viewer", number_or_null(screen.viewer())},
                         {"isDark", screen.is_dark()},
                         {"canUndo", screen.can_undo()},
                         {"outcome", outcome_json(screen)},
                         {"level", table.book().game.level},
                         {"isPaused", table.is_paused()},
                         {"notice", table.notice()},
                         {"earlier", earlier_json(table.book(), description)},
                         {"scene", screen.is_curtained() ? Json() : scene_json(screen, ply)}});
}

std::string table_pgn(const Table& table) {
    const Screen& screen = table.screen();
    const std::optional<Record> open = screen.open_record();
    if (!open) {
        throw InputError("this game began at a position with secrets, so it can be written only once they are out");
    }
    std::map<std::string, std::string> tags = table.book().game.tags;
    const auto take_tag = [&](const std::string& name, const std::string& usual) {
        const auto found = tags.extract(name);
        return found ? found.mapped() : usual;
    };
    const std::string today = fmt::format("{:%Y.%m.%d}", fmt::localtime(std::time(nullptr)));
    const std::string date = take_tag("Date", tags.empty() ? today : pgn::Heading().date);
    pgn::Heading heading{.event = take_tag("Event", "Casual game"),
                         .date = date,
                         .round = take_tag("Round", "-"),
                         .outcome = screen.outcome()};
    for (std::size_t seat = 0; seat < screen.seats().size(); ++seat) {
        heading.players.push_back(take_tag(pgn::seat_tag(screen.game().description(), seat),
                                           screen.seats()[seat] == Seat::Human ? "Human" : "Ferz"));
    }
    const std::string no_site = pgn::tag("Site", "?");
    const std::string site = pgn::tag("Site", take_tag("Site", "?"));
    std::string others;
    for (const auto& [name, value] : tags) {
        others += pgn::tag(name, value);
    }
    std::string text = pgn::write(*open, heading);
    text.insert(pgn::tag_section(*open, heading).size(), others);
    return text.replace(text.find(no_site), no_site.size(), site);
}

}  // namespace ferz::studio
