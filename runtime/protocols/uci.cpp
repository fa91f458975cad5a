#include "runtime/protocols/uci.h"

#include <fmt/core.h>

#include <algorithm>
#include <istream>
#include <thread>
#include <utility>

#include "runtime/count/perft.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/protocols/session.h"
#include "runtime/secrets/view.h"
#include "runtime/text/input_error.h"

namespace ferz::protocols {
namespace {

using runtime::InputError;
using search::Milliseconds;
using Arguments = std::span<const std::string>;

constexpr int max_lines = 500;
constexpr int max_overhead = 5000;
/// About thirty years, which keeps the arithmetic on clocks from overflowing.
constexpr std::int64_t max_milliseconds = 1'000'000'000'000;

const Words go_words = {"searchmoves", "ponder",  "wtime", "btime",     "winc",     "binc",
                        "movestogo",   "depth",   "nodes", "mate",      "movetime", "infinite",
                        "perft",       "byoyomi", "time",  "increment", "opptime"};

/// Pruning hides some wins until well past their length, so a search for one goes on for at least this many nodes.
constexpr std::uint64_t least_mate_nodes = 500'000;

bool truth(const std::string& name, const std::string& value) {
    if (runtime::lower(value) != "true" && runtime::lower(value) != "false") {
        throw InputError(fmt::format("{} must be true or false, not '{}'", name, value));
    }
    return runtime::lower(value) == "true";
}

class UciServer {
public:
    UciServer(Library& library, std::ostream& output, Dialect dialect)
        : session_(library, output), request_{.name = library.usual_game(dialect), .dialect = dialect} {}

    void run(std::istream& input) {
        for (std::string line; std::getline(input, line);) {
            const Words words = words_of(line);
            if (!words.empty() && words[0] == "quit") {
                signals_.stop = true;
                finish_search();
                if (dialect_ == Dialect::Ucci) {
                    session_.say("bye");
                }
                break;
            }
            try {
                // The protocol says to skip unknown words and try the rest of the line.
                Arguments rest = words;
                while (!rest.empty() && !obey(rest.front(), rest.subspan(1))) {
                    rest = rest.subspan(1);
                }
                if (rest.empty() && !words.empty()) {
                    throw InputError(fmt::format("unknown command '{}'", words[0]));
                }
            } catch (const std::exception& error) {
                complain(error);
            }
        }
        finish_search();
    }

private:
    void tell(const std::string& text) {
        session_.say((dialect_ == Dialect::Ucci ? "info message " : "info string ") + text);
    }
    void complain(const std::exception& error) { tell("error: " + one_line(error)); }
    void give_no_move() {
        session_.say(dialect_ == Dialect::Ucci  ? "nobestmove"
                     : dialect_ == Dialect::Usi ? "bestmove resign"
                                                : "bestmove (none)");
    }
    std::string spell(runtime::Move move) const { return dialect_move(dialect_, record_->game(), move); }
    runtime::Move read(const runtime::Record& record, const std::string& text) const {
        return read_dialect_move(dialect_, record.game(), record.position(), text);
    }

    /// False if `command` is none.
    bool obey(const std::string& command, Arguments arguments) {
        if (command == "uci" || command == "usi" || command == "ucci") {
            introduce(command == "usi" ? Dialect::Usi : command == "ucci" ? Dialect::Ucci : Dialect::Uci);
        } else if (command == "isready") {
            get_ready();
        } else if (command == "setoption") {
            set_option(arguments);
        } else if (command == "ucinewgame" || command == "usinewgame" || command == "uccinewgame") {
            finish_search();
            session_.clear_engine();
        } else if (command == "position") {
            set_position(arguments);
        } else if (command == "go") {
            go(arguments);
        } else if (command == "banmoves") {
            finish_search();
            for (const std::string& text : arguments) {
                banned_.push_back(read(record(), text));
            }
        } else if (command == "stop" && dialect_ == Dialect::Ucci && !searcher_.joinable()) {
            give_no_move();
        } else if (command == "stop" || command == "gameover") {
            signals_.stop = true;
            finish_search();
        } else if (command == "ponderhit") {
            signals_.pondering = false;
        } else if (command == "d") {
            const runtime::Viewer mover(record().game(), runtime::start_position(record().game()),
                                        record().game().turn(record().position()));
            session_.say("Fen: " + runtime::write_fen(record().game(), mover.seen(record().position())));
        } else {
            return command == "debug" || command == "register" || command == "probe";
        }
        return true;
    }

    void announce(const std::string& name, const std::string& rest) {
        session_.say(fmt::format("option {}{} type {}", dialect_ == Dialect::Ucci ? "" : "name ",
                                 option_name(dialect_, name), rest));
    }

    void introduce(Dialect dialect) {
        if (dialect != dialect_) {
            finish_search();
            request_.dialect = dialect;
            request_.name = session_.library().usual_game(dialect);
        }
        const auto spin = [](std::int64_t usual, int least, int most) {
            return fmt::format("spin default {} min {} max {}", usual, least, most);
        };
        session_.say(fmt::format("id name {}\nid author the Ferz project", session_.library().title()));
        announce("Threads", spin(1, 1, max_threads));
        announce("Hash", spin(search::EngineOptions{}.hash_megabytes, 1, max_hash_megabytes));
        announce("Clear Hash", "button");
        announce("Ponder", "check default false");
        announce("MultiPV", spin(1, 1, max_lines));
        announce("Level", spin(search::max_level, 1, search::max_level));
        announce("Move Overhead", spin(search::Limits{}.overhead.count(), 0, max_overhead));
        if (dialect_ == Dialect::Uci) {
            announce("UCI_Chess960", "check default false");
        } else if (dialect_ == Dialect::Ucci) {
            announce("usemillisec", "check default true");
        }
        announce_variants();
        for (const char* name : {"VariantPath", "VariantOptions", "WeightsFile"}) {
            announce(name, "string default <empty>");
        }
        session_.say(greeting(dialect_) + "ok");
    }

    void announce_variants() {
        announce("UCI_Variant", fmt::format("combo default {} var {}", session_.library().usual_game(dialect_),
                                            runtime::join(session_.library().names(), " var ")));
    }

    void get_ready() {
        try {
            if (!searcher_.joinable()) {
                select();
                session_.engine();
            }
        } catch (const std::exception& error) {
            complain(error);
        }
        session_.say("readyok");
    }

    void set_option(Arguments arguments) {
        finish_search();
        // UCCI leaves out the words `name` and `value`.
        const bool is_bare = dialect_ == Dialect::Ucci && !arguments.empty() && arguments[0] != "name";
        if (!is_bare && (arguments.empty() || arguments[0] != "name")) {
            throw InputError("write: setoption name NAME value VALUE");
        }
        const auto value_word = is_bare ? arguments.begin() : std::ranges::find(arguments, "value");
        const std::string name = is_bare ? arguments[0] : line_of({arguments.begin() + 1, value_word});
        const std::string given = value_word == arguments.end() ? "" : line_of({value_word + 1, arguments.end()});
        const std::string value = given == "<empty>" ? "" : given;
        const auto number = [&](int least, int most) {
            return static_cast<int>(number_within(name, value, least, most));
        };
        const std::string key = option_key(name);
        if (key == "threads") {
            session_.engine_options.threads = number(1, max_threads);
        } else if (key == "hash") {
            session_.engine_options.hash_megabytes = number(1, max_hash_megabytes);
        } else if (key == "clearhash" || key == "newgame") {
            session_.clear_engine();
        } else if (key == "ponder" || key == "analysemode") {
            truth(name, value);
        } else if (key == "usemillisec") {
            clock_unit_ = truth(name, value) ? 1 : 1000;
        } else if (key == "multipv") {
            usual_limits_.lines = number(1, max_lines);
        } else if (key == "level") {
            level_ = number(1, search::max_level);
        } else if (key == "moveoverhead") {
            usual_limits_.overhead = Milliseconds(number(0, max_overhead));
        } else if (key == "chess960") {
            request_.shuffled = truth(name, value);
        } else if (key == "variant") {
            request_.name = value;
            if (!contains(session_.library().names(), value)) {
                select();
            }
        } else if (key == "variantoptions") {
            request_.options = value;
        } else if (key == "weightsfile") {
            request_.weights_file = value;
        } else if (key == "variantpath") {
            session_.forget_game();
            for (const std::string& path : words_of(value, ":;")) {
                try {
                    session_.library().add(path);
                } catch (const std::exception& error) {
                    complain(error);
                }
            }
            announce_variants();
        } else {
            throw InputError(fmt::format("there is no option '{}'", name));
        }
    }

    void select() {
        if (session_.select(request_)) {
            banned_.clear();
            played_.clear();
            record_.reset();
            dialect_notation(dialect_, session_.variant().game().description());
            record_.emplace(session_.variant().game(), runtime::start_position(session_.variant().game()));
        }
    }

    const runtime::Record& record() {
        if (!searcher_.joinable()) {
            select();
        }
        if (!record_) {
            throw InputError("there is no position, since the last one was refused");
        }
        return *record_;
    }

    void set_position(Arguments arguments) {
        finish_search();
        select();
        std::optional<runtime::Record> record = std::exchange(record_, std::nullopt);
        banned_.clear();
        const runtime::Game& game = session_.variant().game();
        dialect_notation(dialect_, game.description());
        const auto moves = std::ranges::find(arguments, "moves");
        const bool from_start = moves - arguments.begin() == 1 && arguments[0] == "startpos";
        if (!from_start && (arguments.empty() || (arguments[0] != "fen" && arguments[0] != "sfen"))) {
            throw InputError("write: position startpos [moves ...], or position fen FEN [moves ...]");
        }
        const bool is_sfen = dialect_ == Dialect::Usi && arguments[0] == "sfen";
        runtime::Position start =
            from_start ? runtime::start_position(game)
                       : runtime::read_fen(game, line_of({arguments.begin() + (is_sfen ? 0 : 1), moves}));
        const Arguments texts(moves == arguments.end() ? moves : moves + 1, arguments.end());
        // A GUI sends the whole game before each move, and to read it all again would come off the clock.
        if (!record || record->positions().front() != start || texts.size() < played_.size() ||
            !std::ranges::equal(played_, texts.first(played_.size()))) {
            record.emplace(game, std::move(start));
            played_.clear();
        }
        for (const std::string& text : texts.subspan(played_.size())) {
            record->play(read(*record, text));
            played_.push_back(text);
        }
        record_ = std::move(record);
    }

    void go(Arguments arguments) {
        finish_search();
        if (arguments.size() == 2 && arguments[0] == "perft") {
            count(static_cast<int>(number_within("perft", arguments[1], 1, runtime::max_perft_depth)));
            return;
        }
        // In USI this asks for a mate by checks alone, which is another search.
        if (dialect_ == Dialect::Usi && contains(arguments, "mate")) {
            session_.say("checkmate notimplemented");
            return;
        }
        try {
            search::Limits limits = read_limits(arguments);
            search::Engine& engine = session_.engine();
            // Compiling the game comes off a running clock, but not off a fixed time to think.
            if (!limits.time_left) {
                limits.started = search::Clock::now();
            }
            infinite_ = contains(arguments, "infinite");
            unlimited_ = !limits.depth && !limits.nodes && !limits.move_time && !limits.time_left && !limits.win_in;
            search::limit_strength(limits, level_);
            signals_.stop = false;
            signals_.pondering = contains(arguments, "ponder");
            searcher_ = std::thread([this, &engine, limits] { think(engine, limits); });
        } catch (const std::exception& error) {
            // Every `go` needs its answer, or the GUI waits for ever.
            complain(error);
            give_no_move();
        }
    }

    search::Limits read_limits(Arguments arguments) {
        search::Limits limits = usual_limits_;
        limits.started = search::Clock::now();
        limits.seed = limits.started.time_since_epoch().count();
        const runtime::Game& game = record().game();
        const std::string colour = clock_letter(dialect_, game.turn(record().position()));
        Milliseconds byoyomi{0};
        for (std::size_t at = 0; at < arguments.size(); ++at) {
            const std::string& word = arguments[at];
            const auto number = [&](std::int64_t least, std::int64_t most) {
                return number_within(word, at + 1 < arguments.size() ? arguments[++at] : "", least, most);
            };
            if (word == "searchmoves") {
                while (at + 1 < arguments.size() && !contains(go_words, arguments[at + 1])) {
                    limits.moves.push_back(read(record(), arguments[++at]));
                }
            } else if (word == colour + "time") {
                limits.time_left = Milliseconds(number(-max_milliseconds, max_milliseconds) * clock_unit_);
            } else if (word == colour + "inc" || word == "increment") {
                limits.increment = Milliseconds(number(0, max_milliseconds) * clock_unit_);
            } else if (word == "byoyomi") {
                byoyomi = Milliseconds(number(0, max_milliseconds));
            } else if (word == "movestogo") {
                limits.moves_to_go = static_cast<int>(number(0, INT32_MAX));
            } else if (word == "depth" && (at + 1 == arguments.size() || arguments[at + 1] != "infinite")) {
                limits.depth = static_cast<int>(number(0, INT32_MAX));
            } else if (word == "nodes") {
                limits.nodes = number(0, INT64_MAX);
            } else if (word == "mate") {
                limits.win_in = static_cast<int>(number(1, INT16_MAX));
            } else if (word == "movetime") {
                limits.move_time = Milliseconds(number(0, max_milliseconds));
            } else if (word == "perft") {
                throw InputError("write: go perft DEPTH");
            }
        }
        if (byoyomi.count() > 0) {
            // It is lost if it is not used, so each move has all of it and a share of the main time.
            constexpr int moves_ahead = 20;
            limits.time_left =
                byoyomi + (std::max(limits.time_left.value_or(Milliseconds(0)), Milliseconds(0)) / moves_ahead);
            limits.moves_to_go = 1;
        }
        if (!banned_.empty()) {
            if (limits.moves.empty()) {
                std::ranges::copy(game.moves(record().position()), std::back_inserter(limits.moves));
            }
            std::erase_if(limits.moves, [&](runtime::Move move) { return std::ranges::count(banned_, move) > 0; });
            if (limits.moves.empty()) {
                throw InputError("every move is banned");
            }
        }
        return limits;
    }

    void count(int depth) {
        const runtime::Position position = record().position();
        const runtime::Game& game = session_.variant().counting_game();
        const auto result = runtime::perft(game, position, depth, {.threads = session_.engine_options.threads});
        for (const auto& [move, nodes] : result.divide) {
            session_.say(fmt::format("{}: {}", dialect_move(dialect_, game, move), nodes));
        }
        session_.say(fmt::format("\nNodes searched: {}\n", result.nodes));
    }

    void think(search::Engine& engine, search::Limits limits) {
        const bool seeks_only_mate = limits.win_in && !limits.depth && !limits.nodes && !limits.move_time &&
                                     !limits.time_left && !infinite_ && !signals_.pondering;
        const int mate_plies = 2 * limits.win_in.value_or(0);
        if (seeks_only_mate) {
            limits.depth = (2 * mate_plies) + 12;
        }
        const auto observer = [&](const search::Analysis& analysis) {
            report(analysis);
            if (seeks_only_mate && analysis.depth > mate_plies + 1 && analysis.nodes >= least_mate_nodes) {
                signals_.stop = true;
            }
        };
        const search::Analysis analysis = engine.search(*record_, limits, observer, &signals_);
        while (!signals_.stop && (infinite_ || signals_.pondering)) {
            std::this_thread::sleep_for(Milliseconds(1));
        }
        const runtime::PlayerId mover = record_->game().turn(record_->position());
        const runtime::Outcome* ending =
            analysis.lines.empty() ? record_->ending() : record_->game().claim(record_->position());
        if (dialect_ == Dialect::Usi && ending != nullptr && ending->won_by(mover)) {
            session_.say("bestmove win");
            return;
        }
        if (analysis.lines.empty()) {
            const int score = ending == nullptr || ending->is_draw() ? 0
                              : ending->won_by(mover)                ? search::win_score - 1
                                                                     : -search::win_score;
            session_.say("info depth 0 score " + score_text(dialect_, score));
            give_no_move();
            return;
        }
        const search::Line& best = analysis.lines.front();
        if (limits.win_in && !(search::is_decisive(best.score) && best.score > 0 &&
                               search::moves_to_win(best.score) <= *limits.win_in)) {
            tell(fmt::format("no mate in {} was found", *limits.win_in));
        }
        session_.say(fmt::format("info nodes {} time {}", analysis.nodes, analysis.elapsed.count()));
        session_.say("bestmove " + spell(best.moves[0]) +
                     (best.moves.size() > 1 ? " ponder " + spell(best.moves[1]) : ""));
    }

    void report(const search::Analysis& analysis) {
        const std::int64_t time = analysis.elapsed.count();
        for (std::size_t index = 0; index < analysis.lines.size(); ++index) {
            const search::Line& line = analysis.lines[index];
            const std::string score = score_text(dialect_, line.score);
            std::string text =
                dialect_ == Dialect::Ucci
                    ? fmt::format("info time {} nodes {}\ninfo depth {} score {} pv", time, analysis.nodes,
                                  analysis.depth, score)
                    : fmt::format("info depth {} seldepth {} multipv {} score {} nodes {} nps {} time {} pv",
                                  analysis.depth, analysis.longest_line, index + 1, score, analysis.nodes,
                                  analysis.nodes * 1000 / std::max<std::int64_t>(time, 1), time);
            for (const runtime::Move move : line.moves) {
                text += " " + spell(move);
            }
            session_.say(text);
        }
    }

    /// Waits for a search that will end by itself, so that a script can send several; stops any other.
    void finish_search() {
        if (searcher_.joinable()) {
            if (infinite_ || unlimited_ || signals_.pondering) {
                signals_.stop = true;
            }
            searcher_.join();
        }
    }

    Session session_;
    VariantRequest request_;
    const Dialect& dialect_ = request_.dialect;
    std::optional<runtime::Record> record_;
    /// Its moves, as they were sent.
    Words played_;
    /// Moves that may not be made in that position.
    std::vector<runtime::Move> banned_;
    /// UCCI's clocks may be in seconds.
    int clock_unit_ = 1;
    search::Limits usual_limits_;
    int level_ = search::max_level;

    std::thread searcher_;
    search::Signals signals_;
    bool infinite_ = false;
    bool unlimited_ = false;
};

}  // namespace

void serve_uci(Library& library, std::istream& input, std::ostream& output, Dialect dialect) {
    UciServer(library, output, dialect).run(input);
}

}  // namespace ferz::protocols
