#include <fmt/core.h>

#include <map>

#include "runtime/game/procedures.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_style.h"
#include "runtime/notation/pgn.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::pgn {
namespace {

using namespace runtime;

/// Runs `step`, and gives any InputError the place of `token`.
template <typename Step>
auto placed(const Token& token, const Step& step) {
    try {
        return step();
    } catch (const InputError& error) {
        throw InputError(error.what(), token.place);
    }
}

/// BPGN gives a two-player FEN for each board, with `|` between. The first board's seats have the letters A and a.
std::string joined_boards(const Description& description, const Notation& seats, std::string_view text) {
    std::vector<std::string> boards;
    std::string hands;
    std::string side;
    std::string rights;
    for (const std::string_view fen : split(text, '|')) {
        const auto owner = [&](bool is_first) {
            const std::string letter(1, static_cast<char>((is_first ? 'A' : 'a') + boards.size()));
            const std::size_t seat = std::ranges::find(seats.letters, letter) - seats.letters.begin();
            return seat < seats.letters.size() ? description.players[seat].letter : "?";
        };
        const auto owned = [&](std::string_view letters) {
            std::string result;
            for (const char c : letters) {
                result += is_upper(c) || is_lower(c) ? owner(is_upper(c)) + upper({&c, 1}) : std::string(1, c);
            }
            return result;
        };
        const std::vector<std::string> words = split_words(fen);
        if (words.size() < 3 || (words.size() > 3 && words[3] != "-")) {
            throw InputError("bad FEN: each board needs its side to move and its rights, and no other square");
        }
        const std::string_view all = words[0];
        const bool has_extra_rank = std::ranges::count(all, '/') == description.board.ranks;
        const std::size_t end = std::min(has_extra_rank ? all.rfind('/') : all.find('['), all.size());
        hands += owned(trim(all.substr(end), "/[-]"));
        rights += owned(trim(words[2], "-"));
        side = boards.empty() ? owner(words[1] != "b") : side;
        boards.push_back(owned(all.substr(0, end)));
    }
    return fmt::format("{}[{}] {} {}", join(boards, "/"), hands, side, rights);
}

/// Plays a record's moves in one style.
class Replayer {
public:
    Replayer(const Game& game, const Position& start, Style style)
        : game_(game), style_(style), replay_{.record = {game, start}} {}

    void play(const Token& word) {
        if (!word.seat.empty()) {
            give_turn(word.seat);
        }
        const Position before = replay_.record.position();
        try {
            const Move move = read_move_in_style(game_, before, word.text, style_);
            replay_.plies.push_back({before, move});
            replay_.record.play(move);
        } catch (const InputError&) {
            if ((word.text != "--" && word.text != "Z0") || game_.ending(before) != nullptr) {
                throw;
            }
            replay_.plies.push_back({before});
            skip_turn();
        }
    }

    Replay finish() && { return std::move(replay_); }

private:
    void skip_turn() {
        try {
            replay_.record = {game_, after_null_move(game_, replay_.record.position())};
        } catch (const InputError& error) {
            throw InputError(std::string("a null move is impossible here, as then ") + error.what());
        }
    }

    /// Boards that are played side by side keep no common order. The seats at one board have its letter in the two
    /// cases, and take turns, whichever case the record gives.
    void give_turn(const std::string& letter) {
        const Description& description = game_.description();
        const Notation* notation = seat_notation(description);
        if (notation == nullptr) {
            throw InputError(
                fmt::format("the move's number ends in {}, which {} gives no seat", quote(letter), description.name));
        }
        const std::string other = letter == lower(letter) ? upper(letter) : lower(letter);
        std::string& last = last_at_board_[lower(letter)];
        last = last == letter && std::ranges::count(notation->letters, other) > 0 ? other : letter;
        const auto seat = std::ranges::find(notation->letters, last) - notation->letters.begin();
        if (seat == std::ssize(notation->letters)) {
            throw InputError(fmt::format("the move's number ends in {}, but a seat is {}", quote(letter),
                                         alternatives(notation->letters)));
        }
        if (Position position = replay_.record.position(); game_.number(position, description.turn) != seat) {
            game_.set(position, description.turn, seat);
            replay_.record = {game_, position};
        }
    }

    const Game& game_;
    Style style_;
    Replay replay_;
    std::map<std::string, std::string> last_at_board_;
};

}  // namespace

const Notation* seat_notation(const Description& description) {
    const auto found = std::ranges::find_if(description.notations, [](const Notation& notation) {
        return !notation.letters.empty() && notation.fields.empty();
    });
    return found == description.notations.end() ? nullptr : &*found;
}

Position first_position(const Game& game, const Entry& entry) {
    const Token* fen = entry.tag("FEN");
    if (fen == nullptr || trim(fen->text).empty()) {
        return start_position(game);
    }
    const Notation* seats = seat_notation(game.description());
    const bool is_joined = seats != nullptr && fen->text.find(" | ") != std::string::npos;
    return placed(*fen, [&] {
        return read_fen(game, is_joined ? joined_boards(game.description(), *seats, fen->text) : fen->text);
    });
}

Replay replay_freely(const Game& game, const Entry& entry) {
    if (entry.fault) {
        throw InputError(entry.fault->text, entry.fault->place);
    }
    const Position start = first_position(game, entry);
    std::vector<std::string> words;
    for (const Token& move : entry.moves) {
        words.push_back(move.text);
    }
    const Notation* named = game.description().notation(entry.tag_text("Format"));
    Replay replay{.record = {game, start}};
    in_first_style(styles_of(game, words, named, true), [&](Style style, std::size_t& done) {
        Replayer replayer(game, start, style);
        for (; done < entry.moves.size(); ++done) {
            placed(entry.moves[done], [&] { replayer.play(entry.moves[done]); });
        }
        replay = std::move(replayer).finish();
    });
    return replay;
}

Record replay(const Game& game, const Entry& entry) {
    Replay replay = replay_freely(game, entry);
    if (replay.plies.size() != replay.record.moves().size()) {
        throw InputError(
            "this record leaves the rules' order of turns, so it can be replayed but not played on; it ends in " +
                write_fen(game, replay.record.position()),
            entry.place);
    }
    return std::move(replay.record);
}

}  // namespace ferz::pgn
