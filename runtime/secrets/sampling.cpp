#include "runtime/secrets/sampling.h"

#include <algorithm>

#include "runtime/game/chance.h"
#include "runtime/secrets/scatter.h"

namespace ferz::runtime {
namespace {

constexpr int sampling_attempts = 20;
/// The most plies that the others are thought to make between two of the viewer's.
constexpr int longest_wait = 200;

/// Lets the others play until the position looks like `seen`.
bool reach(Record& world, const Position& seen, const Viewer& viewer, Random& random) {
    const Game& game = world.game();
    const std::size_t played = world.moves().size();
    const auto has_arrived = [&] {
        return game.turn(world.position()) == game.turn(seen) && game.same(viewer.seen(world.position()), seen);
    };
    const auto others_move = [&] {
        return game.turn(world.position()) != viewer.player() && game.ending(world.position()) == nullptr;
    };
    for (int attempt = 0; attempt < sampling_attempts; ++attempt) {
        for (int ply = 0; ply < longest_wait && others_move() && !has_arrived(); ++ply) {
            world.play(draw(game, world.position(), random));
        }
        if (has_arrived()) {
            return true;
        }
        while (world.moves().size() > played) {
            world.undo();
        }
    }
    return false;
}

bool offers_same_moves(const Record& world, const View& view) {
    return world.game().description().tries_phase ||
           std::ranges::equal(world.game().moves(world.position()), view.moves);
}

bool arrive(Record& world, const View& view, Random& random) {
    return reach(world, view.position, view.viewer, random) && offers_same_moves(world, view);
}

std::optional<Record> replay(Record world, const View& view, Random& random) {
    for (const View::Ply& ply : view.plies) {
        if (!reach(world, ply.before, view.viewer, random) ||
            !std::ranges::binary_search(world.game().moves(world.position()), ply.move)) {
            return std::nullopt;
        }
        world.play(ply.move);
    }
    return arrive(world, view, random) ? std::optional(std::move(world)) : std::nullopt;
}

/// The position as seen, and the pieces of the start wherever they could stand unseen.
Position with_unseen_pieces(const View& view) {
    const Game& game = view.viewer.game();
    const Position& start = view.viewer.start();
    Position position = view.position;
    for (const Square square : game.occupied(start) - game.occupied(position)) {
        const std::optional<Piece> piece = game.piece_at(start, square);
        if (!piece) {
            continue;
        }
        Position fuller = position;
        for (const VariableId variable :
             {game.description()[piece->kind].squares, game.description()[piece->owner].army}) {
            Squares squares = game.squares(fuller, variable);
            squares.insert(square);
            game.set(fuller, variable, squares);
        }
        if (view.viewer.seen(fuller) == view.position) {
            position = std::move(fuller);
        }
    }
    return position;
}

/// With no history to go by: hands the turn back for the others to make their secrets, or takes them to have none.
std::optional<Record> guess(const View& view, const Position& present, Random& random) {
    const Game& game = view.viewer.game();
    const std::size_t seats = game.description().players.size();
    for (std::size_t ahead = 1; ahead <= seats; ++ahead) {
        Position earlier = present;
        game.set(earlier, game.description().turn,
                 static_cast<std::int64_t>((slot(view.viewer.player()) + ahead) % seats));
        if (Record world(game, earlier); arrive(world, view, random)) {
            return world;
        }
    }
    return std::nullopt;
}

/// The position as seen, with the pieces that the rules would add to it if it were read from a FEN.
std::optional<Position> with_loaded_pieces(const View& view) {
    const Game& game = view.viewer.game();
    Position position = view.position;
    const bool is_refused = game.run(position, game.description().on_load[slot(game.turn(position))]) != nullptr;
    return is_refused || game.occupied(position) == game.occupied(view.position) ? std::nullopt
                                                                                 : std::optional(position);
}

}  // namespace

std::optional<Record> imagine(const View& view, Random& random) {
    if (view.known) {
        if (std::optional<Record> world = replay(*view.known, view, random)) {
            return world;
        }
    }
    if (const std::optional<Position> scattered = scatter(view, random)) {
        return Record(view.viewer.game(), *scattered);
    }
    if (const std::optional<Position> loaded = with_loaded_pieces(view)) {
        if (std::optional<Record> world = guess(view, *loaded, random)) {
            return world;
        }
    }
    return guess(view, with_unseen_pieces(view), random);
}

}  // namespace ferz::runtime
