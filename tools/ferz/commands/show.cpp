#include <fmt/core.h>

#include "runtime/game/ranking.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/play/umpire.h"
#include "runtime/secrets/view.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"
#include "tools/ferz/command.h"
#include "tools/ferz/game_arguments.h"
#include "tools/ferz/terminal.h"
#include "tools/report/diagram.h"

namespace ferz::cli {
namespace {

using namespace runtime;

std::string wrapped(std::string heading, const std::vector<std::string>& words) {
    constexpr std::size_t width = 80;
    std::string text;
    std::string line = std::move(heading);
    for (const std::string& word : words) {
        if (line.size() + 1 + word.size() > width) {
            text += line + '\n';
            line = " ";
        }
        line += ' ' + word;
    }
    return text + line;
}

PlayerId player_named(const Description& description, const std::string& name) {
    std::vector<std::string> names;
    for (const Player& player : description.players) {
        if (player.name == name) {
            return static_cast<PlayerId>(names.size());
        }
        names.push_back(player.name);
    }
    throw InputError("--as takes " + alternatives(names) + ", not " + quote(name));
}

/// All that is shown of a game.
struct Shown {
    Position position;
    std::vector<std::string> moves;
    const Outcome* ending = nullptr;
    const Outcome* claim = nullptr;
    bool threatened = false;
    int repetitions = 1;
    std::vector<std::string> announced;
};

class Show : public Command {
public:
    void declare(Parser& parser) override {
        arguments_.declare(parser);
        parser.add({"--san", &in_san_, "Write the moves in standard algebraic notation"});
        parser.add({"--as", &viewer_, "Show only what this player may see", "PLAYER"});
    }

    Exit run() override {
        driver::Options options = arguments_.options();
        // One position is not worth optimising for.
        options.effort = jit::Effort::Quick;
        const Variant variant = driver::load(arguments_.rules(), options);
        const Shown shown = look_at(record_of(variant.game()));
        if (arguments_.json()) {
            print_json(to_json(variant, shown));
        } else {
            print(variant.game(), shown);
        }
        return Exit::Done;
    }

private:
    Record record_of(const Game& game) const {
        try {
            return arguments_.record(game);
        } catch (const InputError&) {
            if (viewer_.empty() || !game.description().has_secrets()) {
                throw;
            }
            throw InputError(
                "the position or a move is refused; the reason could tell a secret, so run this without --as to see "
                "it");
        }
    }

    Shown look_at(const Record& record) const {
        const Game& game = record.game();
        const Position& position = record.position();
        if (!viewer_.empty()) {
            const PlayerId viewer = player_named(game.description(), viewer_);
            // SAN, a claim, a threat and another player's moves could each tell of what is hidden.
            if (conceals(game, position, viewer) && record.ending() == nullptr) {
                const bool is_to_move = game.turn(position) == viewer;
                return {.position = Viewer(game, runtime::start_position(game), viewer).seen(position),
                        .moves = sorted_texts(game, is_to_move ? offered_moves(game, position) : std::vector<Move>{}),
                        .announced = announcements(game, position)};
            }
        }
        return {.position = position,
                .moves = in_san_ ? legal_move_sans(game, position) : legal_move_texts(game, position),
                .ending = record.ending(),
                .claim = record.claim(),
                .threatened = game.threatened(position),
                .repetitions = record.repetitions(),
                .announced = announcements(game, position)};
    }

    static Json to_json(const Variant& variant, const Shown& shown) {
        const Game& game = variant.game();
        const Description& description = game.description();
        const Outcome* outcome = shown.ending != nullptr ? shown.ending : shown.claim;
        Json json = Json::object({{"game", description.name},
                                  {"fen", write_fen(game, shown.position)},
                                  {"to_move", description[game.turn(shown.position)].name},
                                  {"moves", shown.moves},
                                  {"result", description.result(shown.ending)},
                                  {"reason", outcome != nullptr ? Json(outcome->reason) : Json()},
                                  {"claim", shown.claim != nullptr ? Json(description.result(shown.claim)) : Json()},
                                  {"threat", shown.threatened ? Json(description.threat_name) : Json()},
                                  {"repetitions", shown.repetitions},
                                  {"backend", variant.backend()}});
        for (const Standing& standing : ranking(game, shown.position, outcome)) {
            json["ranking"].push_back({{"player", description[standing.player].name}, {"points", standing.points}});
        }
        if (!description.announcements.empty()) {
            json["announced"] = shown.announced;
        }
        return json;
    }

    static void print(const Game& game, const Shown& shown) {
        const Description& description = game.description();
        const Position& position = shown.position;
        fmt::print("{}\nFEN: {}\n", report::diagram(game, position, {.colour = is_fancy(stdout)}),
                   write_fen(game, position));
        if (shown.ending != nullptr) {
            fmt::print("Result: {} ({})\n", description.result(shown.ending),
                       reason_text(game, position, *shown.ending));
            return;
        }
        fmt::print("To move: {}{}\n", description[game.turn(position)].name,
                   shown.threatened ? " (" + description.threat_name + ")" : "");
        if (!shown.announced.empty()) {
            fmt::print("Announced: {}\n", join(shown.announced, "; "));
        }
        if (!shown.moves.empty()) {
            fmt::print("{}\n", wrapped(fmt::format("Moves ({}):", shown.moves.size()), shown.moves));
        }
        if (shown.claim != nullptr) {
            fmt::print("Claim: {} ({})\n", description.result(shown.claim), reason_text(game, position, *shown.claim));
        }
    }

    GameArguments arguments_{Backend::Interpreter, Purpose::Play};
    bool in_san_ = false;
    std::string viewer_;
};

const Registration<Show> show_command("show", "Print a position, its legal moves and its result");

}  // namespace
}  // namespace ferz::cli
