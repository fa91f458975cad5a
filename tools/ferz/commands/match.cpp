#include "runtime/protocols/match.h"

#include <fmt/core.h>

#include <sstream>

#include "compiler/driver/catalog.h"
#include "runtime/agents/engine_agent.h"
#include "runtime/files/pgn_log.h"
#include "runtime/notation/pgn.h"
#include "runtime/protocols/uci_client.h"
#include "runtime/protocols/xboard_client.h"
#include "runtime/text/input_error.h"
#include "tools/ferz/command.h"
#include "tools/ferz/engine_arguments.h"
#include "tools/ferz/game_arguments.h"
#include "tools/ferz/game_library.h"

namespace ferz::cli {
namespace {

using namespace runtime;

stats::Sprt parse_sprt(const std::string& text) {
    constexpr double most_elo = 1000;
    std::string words = plain_typography(text);
    std::ranges::replace(words, ',', ' ');
    std::istringstream numbers(words);
    double elo0 = 0;
    double elo1 = 0;
    if (!(numbers >> elo0 >> elo1) || numbers >> words || elo0 >= elo1 || elo0 < -most_elo || elo1 > most_elo) {
        throw UsageError(
            fmt::format("--sprt takes two ratings from -{0} to {0}, the lower first, such as 0,10; not {1}", most_elo,
                        quote(text)));
    }
    return {elo0, elo1};
}

/// The hypothesis that the test accepts, if either.
const char* verdict_word(const stats::Sprt& sprt) { return !sprt.verdict() ? "none" : *sprt.verdict() ? "H1" : "H0"; }

class Match : public Command {
public:
    void declare(Parser& parser) override {
        arguments_.declare(parser);
        parser.add({"--engine", &command_, "The other engine's command, or 'random' for a random mover", "CMD"})
            .require();
        parser.add({"--protocol", &protocol_, "Default: UCI, or else XBoard's"}).one_of({"uci", "xboard"});
        parser.add({"--option", &options_, "Set one of the other engine's options; may be repeated", "NAME=VALUE"});
        parser.add({"--games", &games_, "Default: 10; with --sprt, no limit", "N", {1}});
        parser.add(
            {"--sprt", &sprt_, "Play until it is clear which of these is Ferz's lead, such as 0,10", "ELO0,ELO1"});
        parser.add({"--movetime",
                    &plan_.move_milliseconds,
                    "Each side has 40 times this for every 40 moves (default: 100)",
                    "MS",
                    {1}});
        engine_.declare(parser);
        parser.add({"--opening-plies",
                    &plan_.opening_plies,
                    "Random plies that start each pair of games (default: 4)",
                    "N",
                    {0, usual_ply_limit}});
        parser.add({"--max-plies", &plan_.ply_limit, "Leave a game unfinished after this many (default: 1000)", "N"});
        parser.add({"--resign",
                    &hopeless_,
                    "Ferz resigns after three moves this far behind, where a pawn is 100",
                    "SCORE",
                    {1}});
        parser.add({"--seed", &plan_.seed, "For the openings (default: 1)", "N"});
        parser.add({"--pgn", &pgn_file_, "Add the games to this file", "FILE"});
    }

    Exit run() override {
        plan_.sprt = sprt_ ? std::optional(parse_sprt(*sprt_)) : std::nullopt;
        plan_.games = games_ > 0 ? games_ : sprt_ ? INT32_MAX : plan_.games;
        const Variant variant = arguments_.load(engine_.weights_file);
        const Description& description = variant.game().description();
        if (description.players.size() != 2) {
            throw InputError(
                fmt::format("a match needs two players, and {} has {}", description.name, description.players.size()));
        }
        if (description.has_secrets() && command_ != "random") {
            throw InputError(fmt::format("{} has secrets, and the protocols would tell the other engine every move",
                                         description.name));
        }
        const Record start = arguments_.record(variant.game());
        PgnLog log(pgn_file_);
        search::EngineAgent ours(variant.knowledge(), variant.weights(), engine_.options, engine_.limits(0));
        search::limit_strength(ours.limits, engine_.level);
        ours.resign_score = hopeless_;
        search::Engine judge(variant.knowledge(), variant.weights(), {.hash_megabytes = 1});
        plan_.connect = [&](int games_played) { return connect(description.name, games_played); };
        plan_.report = [&](const Referee& game, const std::vector<std::string>& names) {
            log.update(pgn::write(game.record(), {.event = "Match",
                                                  .date = today(),
                                                  .round = std::to_string(results_.size() + 1),
                                                  .players = names,
                                                  .outcome = game.outcome()}));
            log.finish_game();
            note(game, names);
        };
        print(description, protocols::play_match(start, ours, judge, plan_));
        return Exit::Done;
    }

private:
    template <typename Client>
    std::unique_ptr<Agent> prepare(std::unique_ptr<Client> client, const std::string& game) const {
        const bool is_selected = client->select(foreign_name(game));
        for (const std::string& option : options_) {
            const auto setting = split_setting(option);
            if (!setting) {
                throw UsageError("--option takes NAME=VALUE, not " + quote(option));
            }
            client->set_option(setting->first, setting->second);
        }
        // An option may have added the game.
        if (!is_selected && !client->select(foreign_name(game))) {
            throw InputError(fmt::format("{} does not announce the game {}", client->name(), game));
        }
        return client;
    }

    std::unique_ptr<Agent> connect(const std::string& game, int games_played) {
        if (command_ == "random") {
            return std::make_unique<RandomMover>(plan_.seed + games_played);
        }
        std::unique_ptr<protocols::UciClient> uci;
        try {
            uci = protocol_ == "xboard" ? nullptr : std::make_unique<protocols::UciClient>(command_);
        } catch (const protocols::PeerError&) {
            if (protocol_ == "uci") {
                throw;
            }
        }
        protocol_ = uci ? "uci" : "xboard";
        return uci ? prepare(std::move(uci), game) : prepare(std::make_unique<protocols::XboardClient>(command_), game);
    }

    void note(const Referee& game, const std::vector<std::string>& names) {
        const std::string result = game.game().description().result(game.outcome());
        const std::string reason = game.outcome() != nullptr ? game.outcome()->reason : "move limit";
        results_.push_back({{"white", names[0]},
                            {"black", names[1]},
                            {"result", result},
                            {"reason", reason},
                            {"plies", game.plies()}});
        std::FILE* output = arguments_.json() ? stderr : stdout;
        fmt::print(output, "{}. {} - {}: {} ({})\n", results_.size(), names[0], names[1], result, reason);
        std::fflush(output);
    }

    void print(const Description& description, const protocols::MatchResult& match) const {
        const auto& [score, sprt, ours, theirs, opponent] = match;
        const stats::Estimate elo = stats::elo(score.score());
        if (arguments_.json()) {
            // What is infinite or unknown comes out as null.
            print_json({{"game", description.name},
                        {"opponent", opponent},
                        {"wins", score.wins},
                        {"draws", score.draws},
                        {"losses", score.losses},
                        {"unfinished", score.unfinished},
                        {"score", score.score().value},
                        {"elo", elo.value},
                        {"elo_least", elo.low},
                        {"elo_most", elo.high},
                        {"wins_by_forfeit", theirs.forfeits},
                        {"losses_by_forfeit", ours.forfeits},
                        {"ms_per_move", ours.thinking.milliseconds_a_move()},
                        {"opponent_ms_per_move", theirs.thinking.milliseconds_a_move()},
                        {"sprt",
                         sprt ? Json::object(
                                    {{"llr", sprt->llr()}, {"bound", sprt->bound()}, {"accepted", verdict_word(*sprt)}})
                              : Json()},
                        {"games", results_}});
            return;
        }
        fmt::print("Ferz against {}: {}; Elo {} (95% interval {:+.0f} to {:+.0f})\n", opponent, to_text(score),
                   score.unfinished < score.games() ? fmt::format("{:+.0f}", elo.value) : "unknown", elo.low, elo.high);
        if (sprt) {
            fmt::print("SPRT {}: LLR {:.2f} of {:.2f} either way; {}\n", *sprt_, sprt->llr(), sprt->bound(),
                       !sprt->verdict()   ? "no verdict yet"
                       : *sprt->verdict() ? "passed (H1 accepted)"
                                          : "failed (H0 accepted)");
        }
        fmt::print("Mean time for a move: {:.0f} ms against {:.0f} ms\n", ours.thinking.milliseconds_a_move(),
                   theirs.thinking.milliseconds_a_move());
        if (theirs.forfeits + ours.forfeits > 0) {
            fmt::print("By forfeit: {} of the wins and {} of the losses\n", theirs.forfeits, ours.forfeits);
        }
    }

    GameArguments arguments_{Backend::Jit, Purpose::Play};
    EngineArguments engine_;
    std::string command_;
    std::string protocol_;
    std::vector<std::string> options_;
    std::string pgn_file_;
    protocols::MatchPlan plan_;
    int games_ = 0;
    std::optional<std::string> sprt_;
    int hopeless_ = 0;
    Json results_ = Json::array();
};

const Registration<Match> match_command("match", "Play games against another engine");

}  // namespace
}  // namespace ferz::cli
