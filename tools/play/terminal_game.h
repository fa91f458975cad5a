#pragma once

#include <set>

#include "runtime/agents/engine_agent.h"
#include "runtime/files/pgn_log.h"
#include "runtime/variant/variant.h"
#include "tools/play/commentary.h"
#include "tools/play/console.h"

namespace ferz::play {

struct Setup {
    /// One for each player.
    std::vector<runtime::Seat> seats;
    search::EngineOptions engine;
    /// At full strength. Its seed is also that of the dice and of a random player.
    search::Limits limits;
    int level = search::max_level;
    /// Only for a game without a human.
    int ply_limit = runtime::usual_ply_limit;
    std::string pgn_file;
};

/// One game as a dialogue. What a human may see and do is for its Screen to say.
class TerminalGame {
public:
    /// `log` is that of `setup.pgn_file`. `console` must outlive this.
    TerminalGame(runtime::Variant variant, runtime::Record record, Setup setup, runtime::PgnLog log, Console& console);

    /// Until the game ends, is cut off, or a human leaves it.
    void play();
    const runtime::Screen& screen() const { return screen_; }

private:
    void show_board() const;
    void save();
    /// Follows every change to the game: saves it, and tells what has come out.
    void publish(const std::string& remark = {});
    void move_by_engine();
    search::EngineAgent& engine(int level);
    /// For the human to move, from their view.
    search::Line advice();
    void hand_over(runtime::PlayerId player);
    void hear_human();
    /// The first time that a human moves in a phase, says what it asks for.
    void introduce_phase(const std::vector<std::string>& legal);
    /// False if `command` is none.
    bool obey(const std::string& command, const std::string& argument);
    void offer_draw();
    const std::string& name_of(runtime::PlayerId player) const { return game_.description()[player].name; }

    runtime::Variant variant_;
    const runtime::Game& game_;
    Setup setup_;
    runtime::PgnLog log_;
    Console& console_;
    runtime::Screen screen_;
    Commentary commentary_{screen_};
    runtime::RandomMover random_mover_;
    std::optional<search::EngineAgent> engine_;
    /// By seat: what has been told since it was last asked for a move.
    std::vector<std::vector<std::string>> missed_;
    std::set<std::int64_t> phases_met_;
    bool flipped_ = false;
    bool board_is_stale_ = true;
    bool left_ = false;
};

}  // namespace ferz::play
