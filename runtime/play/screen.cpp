#include "runtime/play/screen.h"

#include <algorithm>
#include <utility>

#include "runtime/game/chance.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/play/umpire.h"
#include "runtime/secrets/sampling.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::runtime {
namespace {

Terms with_dice(Terms terms) {
    terms.seed = terms.seed.value_or(0);
    return terms;
}

/// Whether the player has since learnt something that was hidden after the plies of `earlier`.
bool has_learnt_secret(const Record& record, const Record& earlier, PlayerId player, bool is_over) {
    const Game& game = record.game();
    const std::span since = std::span(record.positions()).subspan(earlier.moves().size());
    for (const Secret& secret : game.description().secrets[slot(player)]) {
        const auto is_kept = [&](const Position& position) { return holds(game, position, secret); };
        if (is_kept(since.front()) && (is_over || !std::ranges::all_of(since, is_kept))) {
            return true;
        }
    }
    const std::vector<bool> known = known_plies(earlier, player);
    return !std::equal(known.begin(), known.end(), known_plies(record, player).begin());
}

/// Whether the ply is another's and was hidden from `player`, or is their own and brought hidden pieces into sight.
bool touches_secret(const Record& record, std::size_t ply, PlayerId player) {
    const Game& game = record.game();
    const Position& before = record.positions()[ply];
    const Position& after = record.positions()[ply + 1];
    if (game.turn(before) != player) {
        return conceals(game, after, player) && game.action(record.moves()[ply]).reveal != 0;
    }
    if (!conceals(game, before, player)) {
        return false;
    }
    const auto others_in_sight = [&, viewer = Viewer(game, start_position(game), player)](const Position& position) {
        const Position seen = viewer.seen(position);
        return game.occupied(seen) - game.squares(seen, game.description()[player].army);
    };
    return !(others_in_sight(after) - others_in_sight(before)).empty();
}

}  // namespace

Screen::Screen(Record record, std::vector<Seat> seats, Terms terms)
    : Referee(std::move(record), with_dice(terms)), seats_(std::move(seats)) {
    // In a game that is under way, the screen was left with the human who chose last.
    for (const Position& before : std::span(Referee::record().positions()).first(plies())) {
        if (is_human(game().turn(before)) && !awaits_chance(game(), before)) {
            viewer_ = game().turn(before);
        }
    }
    Screen::settle();
    // Either of them may have opened a game that was under way.
    is_curtained_ = awaits_human() && plies() > 0 && has_secrets_now() && std::ranges::count(seats_, Seat::Human) > 1;
}

void Screen::settle() {
    Referee::settle();
    refused_ = std::make_shared<std::set<std::string>>();
    sans_.resize(std::min(sans_.size(), plies()));
    if (awaits_human() && (!viewer_ || !has_secrets_now())) {
        viewer_ = mover();
    } else if (const auto human = std::ranges::find(seats_, Seat::Human); !viewer_ && human != seats_.end()) {
        viewer_ = static_cast<PlayerId>(human - seats_.begin());
    }
    is_curtained_ = awaits_human() && has_secrets_now() && (is_curtained_ || viewer_ != mover());
}

bool Screen::has_secrets_now() const {
    return outcome() == nullptr && conceals_from_anyone(game(), record().position());
}

void Screen::lift_curtain() {
    if (std::exchange(is_curtained_, false)) {
        viewer_ = mover();
    }
}

bool Screen::is_dark() const {
    return viewer_ && outcome() == nullptr && conceals(game(), record().position(), *viewer_);
}

Position Screen::seen(const Position& position) const {
    return is_dark() ? Viewer(game(), start_position(game()), *viewer_).seen(position) : position;
}

std::size_t Screen::plies_shown() const { return is_dark() ? plies_known(record(), *viewer_) : plies(); }

bool Screen::shows_ply(std::size_t ply) const { return !is_dark() || knows_ply(record(), ply, *viewer_); }

std::optional<Record> Screen::open_record() const {
    std::size_t open = plies();
    for (std::size_t seat = 0; seat < seats_.size() && outcome() == nullptr; ++seat) {
        const auto player = static_cast<PlayerId>(seat);
        if (is_human(player) && conceals(game(), record().position(), player)) {
            const View view(record(), start_position(game()), player);
            if (!view.known || view.known->positions().front() != record().positions().front()) {
                return std::nullopt;
            }
            open = std::min(open, view.known->moves().size());
        }
    }
    return first_plies(record(), open);
}

std::vector<Screen::Entry> Screen::history() const {
    const bool dark = is_dark();
    const std::size_t shown = plies_shown();
    const std::vector<bool> known = dark ? known_plies(record(), *viewer_) : std::vector(plies(), true);
    std::vector<Entry> entries;
    for (std::size_t ply = 0; ply < plies(); ++ply) {
        const Position& before = record().positions()[ply];
        const Move move = record().moves()[ply];
        Entry entry{.player = game().turn(before)};
        if (ply < shown) {
            if (sans_.size() == ply) {
                sans_.push_back(san(game(), before, move));
            }
            const bool is_plain = dark && conceals(game(), record().positions()[ply + 1], *viewer_);
            entry.text = is_plain ? move_text(game(), move) : sans_[ply];
            entry.ply = ply + 1;
        } else if (known[ply]) {
            entry.text = move_text(game(), move);
        }
        if (entry.text || entries.empty() || entries.back() != entry) {
            entries.push_back(std::move(entry));
        }
    }
    return entries;
}

std::string Screen::spell(Move move) const {
    return is_dark() ? move_text(game(), move) : san(game(), record().position(), move);
}

bool Screen::is_umpired() const { return awaits_human() && is_dark() && game().description().tries_phase; }

std::vector<Move> Screen::offered() const {
    if (!awaits_human() || is_curtained_) {
        return {};
    }
    std::vector<Move> moves = offered_moves(game(), record().position());
    std::erase_if(moves, [&](Move move) { return refused_->contains(move_text(game(), move)); });
    return moves;
}

std::vector<std::string> Screen::legal_moves() const {
    if (awaits_human() && !is_curtained_ && !is_dark()) {
        return legal_move_sans(game(), record().position());
    }
    return sorted_texts(game(), offered());
}

Move Screen::read_try(std::string_view text) const {
    const std::string tried = move_text(game(), read_move(game(), tries_position(game(), record().position()), text));
    for (const Move move : game().moves(record().position())) {
        if (move_text(game(), move) == tried) {
            return move;
        }
    }
    refused_->insert(tried);
    throw InputError("the umpire refuses " + tried + "; try another move");
}

Move Screen::read(std::string_view text) const {
    if (!awaits_human() || is_curtained_) {
        throw InputError(goes_on() ? "it is not your turn" : "the game is over");
    }
    if (!is_dark()) {
        return read_move(game(), record().position(), text);
    }
    for (const Move move : game().moves(record().position())) {
        if (move_text(game(), move) == trim(text)) {
            return move;
        }
    }
    if (is_umpired()) {
        return read_try(text);
    }
    // Which SAN is right, and why a move is refused, could tell of what is hidden.
    Random random(0);
    const std::optional<Record> world = imagine(View(record(), start_position(game()), mover()), random);
    if (world) {
        const Move move = read_move(game(), world->position(), text);
        if (std::ranges::binary_search(game().moves(record().position()), move)) {
            return move;
        }
    }
    throw InputError(quote(text) + " is not one of your moves; write it by its squares");
}

void Screen::resign() {
    if (!viewer_ || !goes_on() || is_curtained_ || resigned_at(*viewer_)) {
        throw InputError("there is nobody who could resign");
    }
    resign(*viewer_);
}

bool Screen::may_go_back_to(std::size_t plies_left) const {
    if (!viewer_ || !game().description().has_secrets()) {
        return true;
    }
    // At the curtain nobody knows whose hand it is.
    if (is_curtained_) {
        return false;
    }
    for (std::size_t ply = plies_left; ply < plies(); ++ply) {
        // The ply of another player may be a secret only from a third.
        const bool is_own = game().turn(record().positions()[ply]) == viewer_;
        for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
            const auto player = static_cast<PlayerId>(seat);
            if ((!is_own || player == viewer_) && touches_secret(record(), ply, player)) {
                return false;
            }
        }
    }
    const Record earlier = first_plies(record(), plies_left);
    for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
        if (has_learnt_secret(record(), earlier, static_cast<PlayerId>(seat), outcome() != nullptr)) {
            return false;
        }
    }
    return true;
}

std::optional<std::size_t> Screen::ply_to_undo() const {
    const auto is_choice = [&](std::size_t ply) {
        const Position& before = record().positions()[ply];
        const PlayerId player = game().turn(before);
        return (!viewer_ || is_human(player)) && !awaits_chance(game(), before) &&
               resigned_at(player).value_or(ply) >= ply;
    };
    for (std::size_t ply = plies() + 1; ply-- > 0;) {
        if ((viewer_ && resigned_at(*viewer_) == ply) || (ply == plies() ? verdict().has_value() : is_choice(ply))) {
            return may_go_back_to(ply) ? std::optional(ply) : std::nullopt;
        }
    }
    return std::nullopt;
}

void Screen::undo() {
    const std::optional<std::size_t> ply = ply_to_undo();
    if (!ply) {
        throw InputError(
            game().description().has_secrets()
                ? "you have no move to take back without undoing another's secret, or one that has come out"
                : "you have no move to take back");
    }
    take_back(*ply);
}

void Screen::go_back_to(std::size_t plies_left) {
    // All are refused alike, so that trying numbers cannot count the secret plies.
    if (plies_left > plies_shown() || !may_go_back_to(plies_left)) {
        throw InputError("the game cannot be taken back to there");
    }
    take_back(plies_left);
}

void Screen::reseat(std::vector<Seat> seats) {
    if (seats == seats_) {
        return;
    }
    if (viewer_ && has_secrets_now() && plies() > 0) {
        throw InputError("nobody may change seats while there are secrets; start a new game");
    }
    seats_ = std::move(seats);
    viewer_.reset();
    settle();
}

}  // namespace ferz::runtime
