#include "tools/studio/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <utility>

#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/secrets/view.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::studio {

using namespace runtime;

namespace {

/// Up to the first that is not legal.
void play_while_legal(Record& record, const std::vector<std::string>& texts) {
    const Game& game = record.game();
    check_move_count(game, record.position());
    for (const std::string& text : texts) {
        const MoveList moves = game.moves(record.position());
        const Move* found = std::ranges::find_if(moves, [&](Move move) { return move_text(game, move) == text; });
        if (found == moves.end() || record.moves().size() == Table::most_plies) {
            return;
        }
        record.play(*found);
        check_move_count(game, record.position());
    }
}

/// With more than two teams, a game goes on after a resignation.
Screen screen_after(const Record& record, const SavedGame& saved) {
    const int plies = static_cast<int>(record.moves().size());
    int first = plies;
    for (const int ply : saved.resigned) {
        first = ply < 0 ? first : std::min(first, ply);
    }
    Screen screen(first_plies(record, first), seats_named(saved.seats, record.game().description()),
                  {.seed = saved.seed, .ply_limit = static_cast<std::size_t>(Table::most_plies - first)});
    for (int ply = first; ply <= plies; ++ply) {
        for (std::size_t seat = 0; seat < std::min(saved.resigned.size(), screen.seats().size()); ++seat) {
            if (saved.resigned[seat] == ply) {
                screen.resign(static_cast<PlayerId>(seat));
            }
        }
        if (ply < plies) {
            screen.play(record.moves()[ply]);
        }
    }
    if (!saved.verdict.empty()) {
        screen.adjudicate({saved.winners, saved.verdict});
    }
    return screen;
}

}  // namespace

std::uint64_t fresh_seed() {
    std::random_device device;
    return (std::uint64_t{device()} << 32U) | device();
}

std::string fresh_id() { return fmt::format("{:016x}{:016x}", fresh_seed(), fresh_seed()); }

std::vector<Seat> seats_named(const std::vector<std::string>& names, const Description& description) {
    std::vector<Seat> seats(description.players.size(), Seat::Engine);
    seats.front() = Seat::Human;
    // An edit may have changed the number of players.
    for (std::size_t seat = 0; seat < std::min(names.size(), seats.size()); ++seat) {
        if (names[seat] != "human" && names[seat] != "engine") {
            throw InputError("a seat is 'human' or 'engine', not " + quote(names[seat]));
        }
        seats[seat] = names[seat] == "human" ? Seat::Human : Seat::Engine;
    }
    return seats;
}

std::vector<std::string> seat_names(const std::vector<Seat>& seats) {
    std::vector<std::string> names;
    for (const Seat seat : seats) {
        names.emplace_back(seat == Seat::Human ? "human" : "engine");
    }
    return names;
}

Table::Table(std::shared_ptr<Ruleset> ruleset, Scorebook book, const Store& store, std::string route)
    : ruleset_(std::move(ruleset)), book_(std::move(book)), store_(store), route_(std::move(route)), screen_(replay()) {
    note();
}

Screen Table::replay() {
    SavedGame saved = book_.game;
    const Game& game = ruleset_->game();
    // Other rules might show what these plies hide.
    if (saved.rules != ruleset_->digest() && std::ssize(saved.moves) > saved.open) {
        saved.moves.resize(std::max(saved.open, 0));
        saved.fen = saved.open < 0 ? "" : saved.fen;
        notice_ = "The rules have changed, so what was secret is played afresh.";
    }
    Record record(game, ruleset_->start());
    try {
        record = Record(game, saved.fen.empty() ? ruleset_->start() : read_fen(game, saved.fen));
        play_while_legal(record, saved.moves);
        if (const auto plies = std::ssize(record.moves()); plies < std::ssize(saved.moves)) {
            notice_ = "These rules do not allow " + (plies < saved.open ? saved.moves[plies] : "a secret move") +
                      ", so the game goes on from before it.";
        }
    } catch (const InputError& error) {
        record = Record(game, ruleset_->start());
        notice_ = std::string("The game starts afresh, as it does not fit these rules: ") + error.what() + ".";
    }
    if (!notice_.empty()) {
        notice_ += " It is kept whole among the earlier games.";
        saved.resigned.clear();
        saved.verdict.clear();
        book_.replace(saved);
    }
    return screen_after(record, saved);
}

void Table::note() {
    SavedGame& saved = book_.game;
    const Record& record = screen_.record();
    const Position& first = record.positions().front();
    const std::optional<Record> open = screen_.open_record();
    const Outcome verdict = screen_.verdict().value_or(Outcome());
    saved.rules = ruleset_->digest();
    saved.seats = seat_names(screen_.seats());
    saved.fen = first == ruleset_->start() ? "" : write_fen(record.game(), first);
    saved.moves = move_texts(record);
    saved.open = open ? static_cast<int>(open->moves().size()) : -1;
    saved.verdict = verdict.reason;
    saved.winners = verdict.winners;
    saved.resigned.clear();
    for (std::size_t seat = 0; seat < saved.seats.size(); ++seat) {
        const std::optional<std::size_t> ply = screen_.resigned_at(static_cast<PlayerId>(seat));
        saved.resigned.push_back(ply ? static_cast<int>(*ply) : -1);
    }
}

std::vector<std::string> move_texts(const Record& record) {
    std::vector<std::string> texts;
    for (const Move move : record.moves()) {
        texts.push_back(move_text(record.game(), move));
    }
    return texts;
}

void Table::check_is_current() const {
    try {
        if (!route_.empty()) {
            store_.check_revision(route_, book_);
        }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the game goes on, and saving it tells the cause.
    }
}

void Table::change(const std::function<void(Screen&, SavedGame&)>& edit) {
    Screen screen = screen_;
    SavedGame saved = book_.game;
    edit(screen, saved);
    check_move_count(screen.game(), screen.record().position());
    screen_ = screen;
    book_.game = std::move(saved);
    note();
    notice_.clear();
    save();
}

void Table::save() {
    book_.game.changed = milliseconds_now();
    try {
        if (!route_.empty()) {
            store_.save_scorebook(route_, book_);
        }
    } catch (const InputError& error) {
        notice_ = std::string("This game is not being saved: ") + error.what();
    }
}

}  // namespace ferz::studio
