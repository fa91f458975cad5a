#include "runtime/compare/comparison.h"

#include <fmt/core.h>

#include <array>
#include <iterator>

#include "runtime/compare/random_play.h"
#include "runtime/count/lanes.h"
#include "runtime/count/move_batch.h"
#include "runtime/game/random.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/fen_extras.h"
#include "runtime/notation/move_text.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::runtime {
namespace {

using Fault = std::optional<std::string>;

/// A wrong move need not be one that the description knows.
std::string describe(const Game& game, Move move) {
    const bool known = action_index(move) < game.description().actions.size();
    return fmt::format("{} (action {})", known ? move_text(game, move) : "?", action_index(move));
}

std::string only_in(const Game& game, const MoveList& these, const MoveList& those) {
    std::vector<Move> moves;
    std::set_difference(these.begin(), these.end(), those.begin(), those.end(), std::back_inserter(moves));
    std::vector<std::string> texts;
    for (const Move move : moves) {
        texts.push_back(describe(game, move));
    }
    return texts.empty() ? "none" : join(texts, ", ");
}

Fault compare_lists(const Game& game, const char* what, MoveList got, MoveList wanted) {
    std::sort(got.begin(), got.end());
    std::sort(wanted.begin(), wanted.end());
    if (std::equal(got.begin(), got.end(), wanted.begin(), wanted.end())) {
        return std::nullopt;
    }
    return fmt::format("the {} differ; missing: {}; extra: {}", what, only_in(game, wanted, got),
                       only_in(game, got, wanted));
}

Fault compare_moves(const Game& tested, const Game& reference, const Position& position, const MoveList& moves) {
    if (Fault fault = compare_lists(reference, "moves", tested.moves(position), moves)) {
        return fault;
    }
    for (const Game* game : {&tested, &reference}) {
        const ferz_game& table = game->table();
        Move only = 0;
        for (const std::uint64_t count : {table.count(table.context, position.data()),
                                          std::uint64_t{table.list(table.context, position.data(), &only, 1)}}) {
            if (count != moves.size()) {
                return fmt::format("{} moves are counted, but there are {}", count, moves.size());
            }
        }
    }
    return std::nullopt;
}

/// The stages, and the moves from the square that one of them chooses first.
Fault compare_groups(const Game& tested, const Game& reference, const Position& position, const MoveList& moves) {
    const auto listed = [&](const Game& game, unsigned stages, int origin = FERZ_NONE) {
        MoveGroups groups;
        groups.fill(game.table(), position.data(), stages, origin);
        MoveList found;
        found.fill(groups);
        return found.size() == groups.move_count() ? found : MoveList();
    };
    Fault fault = compare_lists(reference, "grouped moves", listed(tested, FERZ_ALL_STAGES), moves);
    const std::uint64_t seed = reference.hash(position);
    // Interpreting is slow, so the other two stages take turns.
    for (const auto& [what, stages] :
         {std::pair("captures", FERZ_CAPTURES),
          seed % 2 == 0 ? std::pair("promotions", FERZ_PROMOTIONS) : std::pair("quiet moves", FERZ_QUIETS)}) {
        fault = fault ? fault : compare_lists(reference, what, listed(tested, stages), listed(reference, stages));
    }
    if (!fault && !moves.empty()) {
        const int origin = index(chosen_square(moves[(seed / 2) % moves.size()], 0));
        fault = compare_lists(reference, "moves from one square", listed(tested, FERZ_ALL_STAGES, origin),
                              listed(reference, FERZ_ALL_STAGES, origin));
    }
    return fault;
}

/// Leaves out, or lifts, about a quarter of the pieces.
Fault compare_attacks(const Game& tested, const Game& reference, const Position& position) {
    const Description& description = reference.description();
    const std::size_t words = description.board.word_count();
    Random random(reference.hash(position));
    const Squares some = Squares::each([&](int) { return random.next() & random.next(); }) & description.board.squares;
    const auto maps = [&](const ferz_game& game) {
        std::vector<ferz_word> attacks(words * description.players.size() * description.kinds.size());
        std::vector<ferz_word> targets(words * description.board.cell_count());
        game.attack_maps(game.context, position.data(), (description.board.squares - some).words.data(), attacks.data(),
                         targets.data());
        return std::pair(attacks, targets);
    };
    if (maps(tested.table()) != maps(reference.table())) {
        return "the attack maps differ";
    }
    const auto square = static_cast<Square>(random.below(description.board.cell_count()));
    for (std::uint32_t player = 0; player < description.players.size() && description.board.squares.contains(square);
         ++player) {
        const auto attackers = [&](const ferz_game& game) {
            Squares found;
            game.attackers(game.context, position.data(), player, index(square), some.words.data(), found.words.data());
            return found;
        };
        if (attackers(tested.table()) != attackers(reference.table())) {
            return "the attackers of " + description.board.name(square) + " differ";
        }
    }
    return std::nullopt;
}

/// What a move gives: the position, its key, what it does to sums of arbitrary scores, and the pieces that changed.
auto advance(const Game& game, const Position& before, Move move) {
    const Description& description = game.description();
    thread_local std::vector<std::int32_t> scores;
    const std::size_t pieces = description.players.size() * description.kinds.size();
    while (scores.size() < FERZ_SUMS * pieces * (description.board.cell_count() + 1)) {
        scores.push_back(static_cast<std::int32_t>(hash_words(std::array{ferz_word{scores.size()}})));
    }
    std::array<std::int32_t, FERZ_SUMS> sums{1, 2, 3, 4};
    Position after(before.words().size());
    const std::uint64_t key =
        game.table().advance(game.table().context, before.data(), move, after.data(), scores.data(), sums.data());
    std::vector<std::uint32_t> changes(2 * static_cast<std::size_t>(description.board.cell_count()));
    changes.resize(game.table().changes(game.table().context, before.data(), after.data(), changes.data()));
    std::ranges::sort(changes);
    return std::tuple(after, key, sums, changes);
}

Fault compare_successors(const Game& tested, const Game& reference, const Position& position, const MoveList& moves) {
    for (const Move move : moves) {
        const Position got = tested.after(position, move);
        const auto advanced = advance(reference, position, move);
        const Position& wanted = std::get<Position>(advanced);
        if (got != wanted || tested.hash(got) != reference.hash(wanted)) {
            return fmt::format("{} gives [{}], not [{}]", describe(reference, move),
                               join(write_extras(reference, wanted, got), " "),
                               join(write_extras(reference, got, wanted), " "));
        }
        const unsigned status = reference.table().status(reference.table().context, wanted.data());
        if (tested.table().status_after(tested.table().context, position.data(), move) !=
            (status & (FERZ_THREATENED | FERZ_OVER))) {
            return fmt::format("the status that is foreseen after {} differs", describe(reference, move));
        }
        if (advance(tested, position, move) != advanced) {
            return fmt::format("the key, the pieces' scores or the changes differ on advancing by {}",
                               describe(reference, move));
        }
    }
    return std::nullopt;
}

/// Every other lane plays one ply from the position, and the rest have none to play.
Fault compare_lanes(const Game& tested, const Game& reference, const Position& position, const MoveList& moves) {
    const int count = static_cast<int>(tested.table().playout_lanes);
    if (count == 0) {
        return std::nullopt;
    }
    Lanes lanes(tested);
    Random random(reference.hash(position));
    for (int lane = 0; lane < count; ++lane) {
        lanes.start(lane, position, random.next(), 1 - (lane % 2));
    }
    const unsigned stuck = lanes.play();
    const bool goes_on = !moves.empty() && reference.claim(position) == nullptr;
    Position reached = position;
    for (int lane = 0; lane < count; ++lane) {
        const int left = lanes.read(lane, reached);
        const bool is_right =
            goes_on && lane % 2 == 0
                ? left == 0 &&
                      std::ranges::any_of(moves, [&](Move move) { return tested.after(position, move) == reached; })
                : left == 1 - (lane % 2) && reached == position && ((stuck >> lane) & 1U) != 0;
        if (!is_right) {
            return fmt::format("the random ply in lane {} is wrong", lane);
        }
    }
    return std::nullopt;
}

/// Counting replies takes time in the square of the number of moves, so of very many it takes an even spread.
std::vector<Move> sample(const MoveList& moves, std::uint64_t seed) {
    constexpr std::size_t all_up_to = 150;
    constexpr std::size_t at_least = 9;
    const std::size_t wanted = std::max(at_least, all_up_to * all_up_to / std::max<std::size_t>(moves.size(), 1));
    const std::size_t stride = std::max<std::size_t>(moves.size() / wanted, 1);
    std::vector<Move> chosen;
    for (std::size_t i = seed % stride; i < moves.size(); i += stride) {
        chosen.push_back(moves[i]);
    }
    return chosen;
}

/// Some of a position's moves.
struct Family {
    const Position* position = nullptr;
    std::span<const Move> moves;
};

std::uint64_t count_replies(const ferz_game& game, std::span<const Family> families) {
    MoveBatch batch(game);
    std::uint64_t sum = 0;
    for (const Family& family : families) {
        batch.add(family.position->data(), family.moves);
        sum += batch.full() ? batch.finish() : 0;
    }
    return sum + batch.finish();
}

Fault compare_replies(const Game& tested, const Record& record, const std::vector<Move>& moves) {
    const Game& reference = record.game();
    const ferz_game& table = tested.table();
    std::vector<Family> families{{&record.position(), moves}};
    // The player's last two moves share the lanes, each in its own position.
    for (std::size_t ply = record.moves().size(); ply-- > 0 && families.size() < 3;) {
        if (reference.turn(record.positions()[ply]) == reference.turn(record.position())) {
            families.push_back({&record.positions()[ply], {&record.moves()[ply], 1}});
        }
    }
    std::uint64_t total = 0;
    for (const auto& [position, made] : families) {
        for (const Move& move : made) {
            const std::uint64_t replies =
                reference.table().count(reference.table().context, reference.after(*position, move).data());
            const std::uint64_t counted = count_replies(table, {{{position, {&move, 1}}}});
            if (counted != replies) {
                return fmt::format("{} replies to {} are counted, but there are {}", counted, describe(reference, move),
                                   replies);
            }
            total += replies;
        }
    }
    const std::uint64_t counted = count_replies(table, families);
    if (counted != total) {
        return fmt::format("{} replies to the moves together are counted, but there are {}", counted, total);
    }
    const auto sum = [&](const ferz_game& game) {
        return game.sum_after(game.context, record.position().data(), moves.data(), moves.size());
    };
    if (sum(table) != sum(reference.table())) {
        return "the positions made together differ";
    }
    return std::nullopt;
}

Fault compare_outcomes(const Game& tested, const Game& reference, const Position& position, bool has_moves) {
    const ferz_game& got = tested.table();
    const ferz_game& wanted = reference.table();
    if (has_moves != (reference.ending(position) == nullptr)) {
        return has_moves ? "a finished game has moves" : "there is no move, and no ending";
    }
    for (const auto& [what, function] :
         {std::pair("ending", &ferz_game::ending), std::pair("claim", &ferz_game::claim)}) {
        const int got_index = (got.*function)(got.context, position.data());
        const int wanted_index = (wanted.*function)(wanted.context, position.data());
        if (got_index != wanted_index) {
            return fmt::format("the {} is number {}, not {} (-1 is none)", what, got_index, wanted_index);
        }
    }
    if (tested.threatened(position) != reference.threatened(position)) {
        return reference.threatened(position) ? "the threat is missed" : "there is a false threat";
    }
    const unsigned got_status = got.status(got.context, position.data());
    if (const unsigned wanted_status = wanted.status(wanted.context, position.data()); got_status != wanted_status) {
        return fmt::format("the status is {}, not {}", got_status, wanted_status);
    }
    return std::nullopt;
}

Fault compare_repetition_claims(const Game& tested, const Record& reference) {
    if (reference.repetitions() == 1) {
        return std::nullopt;
    }
    Record replayed(tested, reference.positions().front());
    for (const Move move : reference.moves()) {
        replayed.play(move);
    }
    const auto text = [&](const Outcome* claim) {
        return tested.description().result(claim) + (claim != nullptr ? " by " + claim->reason : "");
    };
    const std::string got = text(replayed.outcome());
    const std::string wanted = text(reference.outcome());
    return got == wanted ? Fault() : fmt::format("the claim is {}, not {}", got, wanted);
}

}  // namespace

std::optional<std::string> find_difference(const Game& tested, const Record& reference) {
    const Game& game = reference.game();
    const Position& position = reference.position();
    const MoveList moves = game.moves(position);
    Fault fault = compare_moves(tested, game, position, moves);
    fault = fault ? fault : compare_groups(tested, game, position, moves);
    fault = fault ? fault : compare_attacks(tested, game, position);
    fault = fault ? fault : compare_outcomes(tested, game, position, !moves.empty());
    fault = fault ? fault : compare_successors(tested, game, position, moves);
    fault = fault ? fault : compare_lanes(tested, game, position, moves);
    fault = fault ? fault : compare_replies(tested, reference, sample(moves, game.hash(position)));
    return fault ? fault : compare_repetition_claims(tested, reference);
}

std::optional<std::string> find_notation_fault(const Record& record) {
    const Game& game = record.game();
    if (const auto twins = find_twin_texts(game, record.position())) {
        return "two moves have the text " + move_text(game, twins->first);
    }
    try {
        if (read_fen(game, write_fen(game, record.position())) != record.position()) {
            return "the FEN reads back as another position";
        }
        if (!record.moves().empty()) {
            const Position& before = record.positions()[record.moves().size() - 1];
            const Move move = record.moves().back();
            for (const std::string& text : {san(game, before, move), long_algebraic(game, before, move)}) {
                if (read_move(game, before, text) != move) {
                    return fmt::format("{} is written {}, which reads back as another move", move_text(game, move),
                                       text);
                }
            }
        }
    } catch (const InputError& error) {
        return std::string("the game's own notation is refused: ") + error.what();
    }
    return std::nullopt;
}

}  // namespace ferz::runtime
