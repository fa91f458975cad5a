#include "tools/check/check.h"

#include <fmt/core.h>

#include <utility>

#include "compiler/interp/effort.h"
#include "runtime/compare/random_play.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "tools/check/subject.h"

namespace ferz::check {
namespace {

using driver::locate;
using runtime::Record;

constexpr int random_games = 8;
constexpr int random_plies = 150;
/// The games, and then each search of them, stop early after so many squares have been tried in choices.
constexpr std::int64_t most_tries = 5'000'000;
constexpr std::int64_t most_tries_in_a_position = 500'000;

/// Fills in the subject's games. They stop at two moves with one text, as no record of them could be read.
Diagnostics play_games(Subject& subject, const Record& start) {
    const runtime::Game& game = subject.game;
    const interp::LimitedTries limit(most_tries_in_a_position);
    std::optional<std::pair<runtime::Move, runtime::Move>> twins;
    std::int64_t tried = 0;
    const runtime::Inspection inspect = [&](const Record& record) -> std::optional<std::string> {
        Record& kept = subject.games.back();
        if (record.moves().size() > kept.moves().size()) {
            kept.play(record.moves().back());
        }
        tried += most_tries_in_a_position - std::exchange(interp::tries_left, most_tries_in_a_position);
        twins = find_twin_texts(game, record.position());
        return twins || tried > most_tries ? std::optional("") : std::nullopt;
    };
    for (int seed = 1; seed <= random_games && tried <= most_tries && !twins; ++seed) {
        subject.games.push_back(start);
        inspect_random_game(start, seed, random_plies, inspect);
    }
    if (!twins) {
        return {};
    }
    const runtime::Action& first = game.action(twins->first);
    const bool names_run_together =
        !game.description().board.names.empty() && game.from(twins->first) != game.from(twins->second);
    return {
        {.location = locate(game.action(twins->second).place),
         .message = fmt::format(
             "two moves have the text {}; {}", move_text(game, twins->first),
             names_run_together
                 ? R"(if the names in 'squares ... named' run together, part them: on any move { text from, "-", to })"
                 : "give one of them a 'suffix' or another 'text', or forbid it"),
         .notes = {{locate(first.place), "the other is a move of " + first.name}, shown_by(subject.games.back())}}};
}

void examine_game(sema::Program& program, const runtime::Game& game, const Opening& opening, Diagnostics& all) {
    const auto add = [&](const Diagnostics& more) { all.insert(all.end(), more.begin(), more.end()); };
    const interp::LimitedTries limit(most_tries_in_a_position);
    Subject subject{program, game, start_position(game)};
    const Record start = opening ? opening(game) : Record(game, subject.start);
    if (const runtime::Outcome* ending = game.ending(subject.start)) {
        all.push_back(
            warning(locate(program.game.start_place), "the game is over in its start position: " + ending->reason));
    }
    add(play_games(subject, start));
    for (const auto find :
         {find_hidden_endings, find_stranded_pieces, find_refused_position, find_leak, find_banned_threat}) {
        // A game near a limit is within its rights, so a search that passes one only stops.
        try {
            const interp::LimitedTries effort(most_tries);
            program.reporter.attempt([&] { add(find(subject)); });
        } catch (const interp::OutOfTries&) {
            continue;
        } catch (const sema::Abandoned&) {
            continue;
        }
    }
}

}  // namespace

Diagnostics examine(const std::string& game, const driver::Settings& settings, const driver::Options& options,
                    const Opening& opening) {
    sema::Program program(settings);
    return examine(game, program, sema::compile_in(program, game), options, opening);
}

Diagnostics examine(const std::string& game, sema::Program& program, sema::Compilation compilation,
                    const driver::Options& options, const Opening& opening) {
    Diagnostics all = std::move(compilation.diagnostics);
    if (!compilation.game) {
        return all;
    }
    try {
        const runtime::Variant variant =
            driver::load(std::make_shared<const ir::Game>(std::move(*compilation.game)), options);
        examine_game(program, variant.game(), opening, all);
    } catch (const interp::OutOfTries& action) {
        all.push_back(warning(locate(action.what()),
                              fmt::format("checking one position's moves takes more than {} tries, so the game will "
                                          "be very slow and is not checked further; narrow what is chosen here",
                                          most_tries_in_a_position)));
    } catch (const std::exception& error) {
        Diagnostics more = driver::diagnose(error);
        if (more[0].message.starts_with("bad start") &&
            program.game.start_place == (*program.declared_game.item)[0].span.place()) {
            more[0].notes.push_back({.message = game + " inherits this position; give it a 'start' of its own"});
        }
        all.insert(all.end(), more.begin(), more.end());
    }
    return all;
}

}  // namespace ferz::check
