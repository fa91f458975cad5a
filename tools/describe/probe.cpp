#include "tools/describe/probe.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <set>

#include "runtime/game/chance.h"

namespace ferz::describe {
namespace {

using namespace runtime;

class Prober {
public:
    Prober(const Game& game, const Position& start, KindId kind)
        : game_(game), description_(game.description()), board_(description_.board), start_(start) {
        // The first player who starts with one, so that the diagram shows a piece that the game has.
        for (std::size_t player = description_.players.size(); player-- > 0;) {
            const Piece piece{kind, static_cast<PlayerId>(player)};
            if (!standing(start, piece).empty() || game.in_hand(start, piece) > 0) {
                reach_.piece.owner = piece.owner;
            }
        }
        reach_.piece.kind = kind;
        rival_ = static_cast<PlayerId>((slot(reach_.piece.owner) + 1) % description_.players.size());
    }

    Reach run() {
        choose_backdrops();
        throw_dice();
        choose_origin();
        for (const Position& backdrop : backdrops_) {
            if (!game_.occupied(backdrop).contains(reach_.origin)) {
                const Position alone = with(backdrop, reach_.piece, reach_.origin);
                reach_.quiet = reach_.quiet | targets(alone, reach_.origin);
                try_marks(alone);
                try_victims(alone);
                try_screens(alone);
            }
        }
        reach_.screened_quiet = reach_.screened_quiet - reach_.quiet;
        reach_.screened_captures = reach_.screened_captures - reach_.captures;
        reach_.first_moves = reach_.first_moves - reach_.quiet;
        for (const Square target : (reach_.quiet | reach_.captures) - reach_.blockable) {
            if (distance(reach_.origin, target) > 1) {
                reach_.leaps.insert(target);
            }
        }
        reach_.becomes.assign(becomes_.begin(), becomes_.end());
        return reach_;
    }

private:
    Squares standing(const Position& position, Piece piece) const {
        return game_.squares(position, description_[piece.kind].squares) &
               game_.squares(position, description_[piece.owner].army);
    }

    void add(Position& position, VariableId set, Square square) const {
        Squares squares = game_.squares(position, set);
        squares.insert(square);
        game_.set(position, set, squares);
    }

    Position with(Position position, Piece piece, Square square) const {
        add(position, description_[piece.kind].squares, square);
        add(position, description_[piece.owner].army, square);
        return position;
    }

    int distance(Square a, Square b) const {
        return std::max(std::abs(board_.file(a) - board_.file(b)), std::abs(board_.rank(a) - board_.rank(b)));
    }

    Square shown(Square square, Square origin) const {
        return board_.at(board_.file(square), board_.rank(square), board_.layer(origin));
    }

    /// Calls `visit(move, target)` for each move from `origin`.
    template <typename Visit>
    void each_move(const Position& position, Square origin, Visit visit) {
        game_.list(position, moves_);
        for (const Move move : moves_) {
            if (const std::optional<Square> target = game_.to(move); target && game_.from(move) == origin) {
                visit(move, shown(*target, origin));
            }
        }
    }

    Squares targets(const Position& position, Square origin) {
        Squares found;
        each_move(position, origin, [&](Move, Square target) { found.insert(target); });
        found.erase(origin);
        return found;
    }

    int mobility(const Position& backdrop) {
        int total = 0;
        for (const Square origin : board_.squares - game_.occupied(backdrop)) {
            total += targets(with(backdrop, reach_.piece, origin), origin).size();
        }
        return total;
    }

    /// An empty board, unless the rules want the opponent to have a reply. Then an enemy stands in one corner or
    /// another, so that each backdrop shows what the other hides.
    void choose_backdrops() {
        Position blank = game_.blank();
        game_.set(blank, description_.turn, static_cast<std::int64_t>(slot(reach_.piece.owner)));
        backdrops_ = {blank};
        if (mobility(blank) > 0) {
            return;
        }
        Square last{};
        for (const Square square : board_.squares) {
            last = square;
        }
        int best = 0;
        for (std::size_t kind = 0; kind < std::min(description_.kinds.size(), most_kinds_tried); ++kind) {
            const Piece enemy{static_cast<KindId>(kind), rival_};
            if (const int found = mobility(with(blank, enemy, last)); found > best) {
                best = found;
                backdrops_ = {with(blank, enemy, last), with(blank, enemy, board_.squares.first())};
            }
        }
    }

    /// A piece that moves only after a throw gets a backdrop for each that would let it.
    void throw_dice() {
        if (description_.chance_phases.empty() || mobility(backdrops_.front()) > 0) {
            return;
        }
        const Position blank = backdrops_.front();
        std::vector<Position> thrown;
        for (const Square origin : board_.squares) {
            for (const int phase : description_.chance_phases) {
                Position alone = with(blank, reach_.piece, origin);
                game_.set(alone, description_.phase, phase);
                add_throws(alone, blank, most_dice, thrown);
            }
        }
        std::erase_if(thrown, [&](const Position& backdrop) { return mobility(backdrop) == 0; });
        backdrops_ = thrown.empty() ? backdrops_ : thrown;
    }

    /// Adds `blank` with the numbers that each run of throws leaves.
    void add_throws(const Position& position, Position blank, int dice_left, std::vector<Position>& thrown) const {
        if (awaits_chance(game_, position)) {
            for (const Move move : dice_left > 0 ? game_.moves(position) : MoveList()) {
                if (thrown.size() < most_throws) {
                    add_throws(game_.after(position, move), blank, dice_left - 1, thrown);
                }
            }
            return;
        }
        for (std::size_t index = 0; index < description_.variables.size(); ++index) {
            const auto id = static_cast<VariableId>(index);
            if (!description_[id].is_set() && id != description_.turn && game_.is_in_identity(id)) {
                game_.set(blank, id, game_.number(position, id));
            }
        }
        if (std::ranges::count(thrown, blank) == 0) {
            thrown.push_back(blank);
        }
    }

    /// Among the squares that it can walk to from the start, or all if it is not there or cannot walk.
    void choose_origin() {
        Squares waiting = standing(start_, reach_.piece);
        waiting = waiting.empty() || mobility(backdrops_.front()) == 0 ? board_.squares : waiting;
        Squares seen;
        std::pair best{-1, 0};
        while (!waiting.empty()) {
            const Square origin = waiting.first();
            seen.insert(origin);
            const Squares found = try_origin(origin, waiting);
            waiting = (waiting & board_.squares) - seen;
            const int off_centre = std::abs((2 * board_.file(origin)) + 1 - board_.files) +
                                   std::abs((2 * board_.rank(origin)) + 1 - board_.ranks);
            if (const std::pair score{found.size(), -off_centre}; score > best) {
                best = score;
                reach_.origin = origin;
            }
        }
    }

    /// Gives its targets, adds to `onward` those where it stays what it is, and notes what else it becomes.
    Squares try_origin(Square origin, Squares& onward) {
        Squares found;
        for (const Position& backdrop : backdrops_) {
            if (game_.occupied(backdrop).contains(origin)) {
                continue;
            }
            const Position alone = with(backdrop, reach_.piece, origin);
            each_move(alone, origin, [&](Move move, Square target) {
                found.insert(target);
                const std::optional<Piece> landed = game_.piece_at(game_.after(alone, move), *game_.to(move));
                if (landed && landed->owner == reach_.piece.owner && landed->kind != reach_.piece.kind) {
                    becomes_.insert(landed->kind);
                } else {
                    onward.insert(target);
                }
            });
        }
        found.erase(origin);
        return found;
    }

    void try_marks(Position position) {
        const Squares first = standing(start_, reach_.piece);
        for (std::size_t index = 0; index < description_.variables.size(); ++index) {
            const auto mark = static_cast<VariableId>(index);
            if (description_[mark].role == Variable::Role::Mark && !(game_.squares(start_, mark) & first).empty()) {
                add(position, mark, reach_.origin);
            }
        }
        reach_.first_moves = reach_.first_moves | targets(position, reach_.origin);
    }

    /// Whether the move's text has this square on the way to its end.
    bool stops_on(Move move, Square square) const {
        return std::ranges::any_of(game_.action(move).text, [&](const TextPart& part) {
            return part.choice && !part.unless && chosen_square(move, *part.choice) == square;
        });
    }

    void try_victims(const Position& alone) {
        for (const Square square : board_.squares - game_.occupied(alone)) {
            for (std::size_t kind = 0; kind < std::min(description_.kinds.size(), most_kinds_tried); ++kind) {
                const Piece victim{static_cast<KindId>(kind), rival_};
                if (description_[victim.kind].is_neutral) {
                    continue;
                }
                const Position position = with(alone, victim, square);
                const VariableId enemy = description_[rival_].army;
                const int victims = game_.squares(position, enemy).size();
                const Square seen = shown(square, reach_.origin);
                each_move(position, reach_.origin, [&](Move move, Square target) {
                    if (*game_.to(move) == square) {
                        reach_.captures.insert(target);
                    } else if (stops_on(move, square) &&
                               !game_.squares(game_.after(position, move), enemy).contains(square)) {
                        reach_.captures.insert(seen);
                    } else if (!reach_.remote_captures.contains(seen) && !game_.occupied(alone).contains(target) &&
                               game_.squares(game_.after(position, move), enemy).size() < victims) {
                        reach_.remote_captures.insert(seen);
                    }
                });
            }
        }
    }

    /// The squares beyond `screen`, in line with the origin.
    Squares beyond(Square screen) const {
        const int files = board_.file(screen) - board_.file(reach_.origin);
        const int ranks = board_.rank(screen) - board_.rank(reach_.origin);
        const int steps = std::gcd(files, ranks);
        Squares line;
        for (int count = steps + 1; steps > 0; ++count) {
            const int file = board_.file(reach_.origin) + (files / steps * count);
            const int rank = board_.rank(reach_.origin) + (ranks / steps * count);
            if (file < 0 || file >= board_.files || rank < 0 || rank >= board_.ranks) {
                break;
            }
            line.insert(board_.at(file, rank, board_.layer(reach_.origin)));
        }
        return line & board_.squares;
    }

    /// The kind that the start has most of, which is the least likely to have rules of its own.
    KindId commonest_kind() const {
        const auto count = [&](const Kind& kind) {
            return &kind == &description_[reach_.piece.kind] ? -1 : game_.squares(start_, kind.squares).size();
        };
        return static_cast<KindId>(std::ranges::max_element(description_.kinds, {}, count) -
                                   description_.kinds.begin());
    }

    void try_screens(const Position& alone) {
        const KindId common = commonest_kind();
        const Squares open = targets(alone, reach_.origin);
        const Squares free = board_.squares - game_.occupied(alone);
        const auto takes = [&](const Position& position, Square target) {
            return targets(with(position, {common, rival_}, target), reach_.origin).contains(target);
        };
        Squares taken;
        for (const Square target : reach_.captures& free) {
            if (takes(alone, target)) {
                taken.insert(target);
            }
        }
        for (const Square screen : free) {
            if (board_.layer(screen) != board_.layer(reach_.origin)) {
                continue;
            }
            const Position screened = with(alone, {common, reach_.piece.owner}, screen);
            Squares found = targets(screened, reach_.origin);
            found.erase(screen);
            reach_.screened_quiet = reach_.screened_quiet | found;
            Squares lost = open - found;
            for (const Square target : (beyond(screen) | (taken - open)) & free) {
                if (target != screen && takes(screened, target)) {
                    reach_.screened_captures.insert(target);
                } else if (taken.contains(target)) {
                    lost.insert(target);
                }
            }
            lost.erase(screen);
            reach_.blockable = reach_.blockable | lost;
        }
    }

    /// Keeps the work in proportion for a game with very many kinds.
    static constexpr std::size_t most_kinds_tried = 16;
    static constexpr int most_dice = 2;
    static constexpr std::size_t most_throws = 36;

    const Game& game_;
    const Description& description_;
    const Board& board_;
    const Position& start_;
    PlayerId rival_{};
    Reach reach_;
    std::vector<Position> backdrops_;
    std::set<KindId> becomes_;
    MoveList moves_;
};

}  // namespace

Reach probe(const Game& game, const Position& start, KindId kind) { return Prober(game, start, kind).run(); }

}  // namespace ferz::describe
