#include "runtime/secrets/scatter.h"

#include <algorithm>
#include <cstdlib>

namespace ferz::runtime {
namespace {

/// After this many of the viewer's plies, a piece is thought to be anywhere.
constexpr int plies_to_roam = 60;

class Scatterer {
public:
    Scatterer(const View& view, Random& random)
        : view_(view), game_(view.viewer.game()), board_(game_.description().board), random_(random) {}

    std::optional<Position> run() {
        std::vector<Stray> strays = missing();
        if (strays.empty()) {
            return std::nullopt;
        }
        Position world = view_.position;
        for (const Stray& stray : strays) {
            place(stray, world);
        }
        const bool is_sound = faults(world) == 0 && game_.ending(world) == nullptr;
        return is_sound ? std::optional(world) : std::nullopt;
    }

private:
    struct Stray {
        Piece piece;
        Square home{};
    };

    int distance(Square a, Square b) const {
        return std::max(std::abs(board_.file(a) - board_.file(b)), std::abs(board_.rank(a) - board_.rank(b)));
    }

    /// The others' pieces of the start, less those in sight and those that the viewer was seen to take.
    std::vector<Stray> missing() const {
        std::vector<Stray> strays;
        const Position& start = view_.viewer.start();
        for (const Square square : game_.occupied(start)) {
            if (const Piece piece = *game_.piece_at(start, square); piece.owner != view_.viewer.player()) {
                strays.push_back({piece, square});
            }
        }
        const auto account_for = [&](const Position& position, Square square) {
            const std::optional<Piece> piece = game_.piece_at(position, square);
            const auto remoteness = [&](const Stray& one) {
                return std::pair(one.piece != piece, distance(one.home, square));
            };
            const auto nearest = std::ranges::min_element(strays, {}, remoteness);
            if (nearest != strays.end() && nearest->piece == piece) {
                strays.erase(nearest);
            }
        };
        for (const Square square : game_.occupied(view_.position)) {
            account_for(view_.position, square);
        }
        for (const View::Ply& ply : view_.plies) {
            if (const std::optional<Square> to = game_.to(ply.move)) {
                account_for(ply.before, *to);
            }
        }
        return strays;
    }

    std::ptrdiff_t faults(const Position& position) const {
        return std::ranges::count_if(
            game_.description().invariants[slot(game_.turn(position))],
            [&](const Invariant& one) { return !game_.evaluate(position, one.broken).empty(); });
    }

    /// The targets of the moves that the viewer knows not to have.
    Squares blocked(const Position& world) const {
        Squares squares;
        for (const Move move : game_.description().tries_phase ? MoveList{} : game_.moves(world)) {
            if (const std::optional<Square> to = game_.to(move); to && !std::ranges::binary_search(view_.moves, move)) {
                squares.insert(*to);
            }
        }
        return squares;
    }

    void place(const Stray& stray, Position& world) {
        const Squares needed = blocked(world);
        const std::size_t reach =
            1 + (board_.ranks * std::min<std::size_t>(view_.plies.size(), plies_to_roam) / plies_to_roam);
        std::vector<std::pair<std::size_t, Square>> squares;
        for (const Square square : board_.squares - game_.occupied(world)) {
            const std::size_t remoteness = (2 * distance(stray.home, square)) + random_.below((2 * reach) + 2);
            squares.emplace_back(needed.contains(square) ? remoteness / 8 : remoteness, square);
        }
        std::ranges::sort(squares);
        const std::ptrdiff_t before = faults(world);
        for (const auto& entry : squares) {
            Position fuller = world;
            const Description& description = game_.description();
            for (const VariableId set : {description[stray.piece.kind].squares, description[stray.piece.owner].army}) {
                game_.set(fuller, set, game_.squares(fuller, set) | Squares(entry.second));
            }
            if (view_.viewer.seen(fuller) == view_.position && faults(fuller) <= before) {
                world = std::move(fuller);
                return;
            }
        }
    }

    const View& view_;
    const Game& game_;
    const Board& board_;
    Random& random_;
};

}  // namespace

std::optional<Position> scatter(const View& view, Random& random) {
    const auto is_revealed = [&](const View::Ply& ply) {
        return view.viewer.game().action(ply.move).reveal.has_value();
    };
    // Moves that are revealed tell more than this would use.
    if (view.plies.empty() || std::ranges::any_of(view.plies, is_revealed)) {
        return std::nullopt;
    }
    return Scatterer(view, random).run();
}

}  // namespace ferz::runtime
