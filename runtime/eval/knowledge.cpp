#include "runtime/eval/knowledge.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace ferz::search {
namespace {

using runtime::Board;

/// What is left of a prospect for each further move that it takes.
constexpr double prospect_decay = 0.55;
constexpr double strongest_pawn = 2.6;

/// One piece's departures, by square.
using Graph = std::span<const Departures>;

Squares targets(const Departures& departures) { return departures.quiet | departures.captures; }

template <typename Step>
Squares closure(Squares reached, const Step& step) {
    for (Squares frontier = reached; !frontier.empty();) {
        Squares next;
        for (const Square square : frontier) {
            next = next | step(square);
        }
        frontier = next - reached;
        reached = reached | next;
    }
    return reached;
}

Squares reachable(Graph graph, const Squares& origins) {
    return closure(origins, [&](Square square) { return targets(graph[slot(square)]); });
}

/// By square: 1 on `ends`, and less for each move that it takes to get there.
std::vector<double> prospects(const Board& board, Graph graph, Squares ends) {
    std::vector<double> result(graph.size());
    Squares done;
    for (double worth = 1; !ends.empty(); worth *= prospect_decay) {
        done = done | ends;
        Squares earlier;
        for (const Square square : board.squares) {
            if (ends.contains(square)) {
                result[slot(square)] = worth;
            } else if (!done.contains(square) && !(graph[slot(square)].quiet & ends).empty()) {
                earlier.insert(square);
            }
        }
        ends = earlier;
    }
    return result;
}

template <typename Predicate>
Squares squares_where(const Board& board, Graph graph, const Predicate& holds) {
    Squares result;
    for (const Square square : board.squares) {
        if (holds(graph[slot(square)])) {
            result.insert(square);
        }
    }
    return result;
}

double fraction(int place, int count) { return count > 1 ? place / (count - 1.0) : 0.5; }

double advance(const Board& board, int quarter_turns, Square square) {
    const double along =
        quarter_turns % 2 == 0 ? fraction(board.rank(square), board.ranks) : fraction(board.file(square), board.files);
    return quarter_turns % 4 < 2 ? along : 1 - along;
}

/// The file, as a player with this orientation sees the board.
int column(const Board& board, int quarter_turns, Square square) {
    return quarter_turns % 2 == 0 ? board.file(square) : board.rank(square);
}

double centre(const Board& board, Square square) {
    const double off_file = std::abs(fraction(board.file(square), board.files) - 0.5);
    const double off_rank = std::abs(fraction(board.rank(square), board.ranks) - 0.5);
    return 1 - (2 * (off_file + off_rank));
}

/// Turns the raw observations of one player's piece into facts.
class PieceStudy {
public:
    PieceStudy(Knowledge& knowledge, const Movement& movement, Piece piece, bool royal)
        : knowledge_(knowledge),
          board_(knowledge.game.description().board),
          piece_(piece),
          proved_(knowledge.facts.pieces[slot(piece.owner)][slot(piece.kind)]),
          graph_(&movement[knowledge.pieces.index(piece, Square{})], knowledge.pieces.cells()),
          facts_(&knowledge.squares[knowledge.pieces.index(piece, Square{})], knowledge.pieces.cells()),
          kind_{.royal = royal} {
        const Squares& visited = knowledge.survey.visited[knowledge.pieces.index(piece)];
        range_ = visited.empty() ? board_.squares : reachable(graph_, visited);
    }

    KindFacts run() {
        study_squares();
        study_mobility();
        study_stride();
        study_prospects();
        if (kind_.royal) {
            study_defeats();
        }
        return kind_;
    }

private:
    void study_squares() {
        const int quarter_turns = knowledge_.game.description()[piece_.owner].quarter_turns;
        for (const Square square : board_.squares) {
            SquareFacts& facts = facts_[slot(square)];
            facts.centre = centre(board_, square);
            facts.advance = advance(board_, quarter_turns, square);
            facts.quiet = graph_[slot(square)].quiet;
            facts.captures = graph_[slot(square)].captures;
            const int own = column(board_, quarter_turns, square);
            facts.flank = std::abs((2 * fraction(own, quarter_turns % 2 == 0 ? board_.files : board_.ranks)) - 1);
            for (const Square other : board_.squares) {
                const int gap = std::abs(column(board_, quarter_turns, other) - own);
                if (gap == 1) {
                    facts.beside.insert(other);
                } else if (gap == 0 && advance(board_, quarter_turns, other) > facts.advance) {
                    facts.ahead.insert(other);
                }
            }
        }
    }

    void study_mobility() {
        std::array<int, stage_count> samples{};
        double mean_targets = 0;
        for (const Square square : range_) {
            const Departures& departures = graph_[slot(square)];
            for (std::size_t stage = 0; stage < stage_count; ++stage) {
                samples[stage] += departures.samples[stage];
                kind_.mobility[stage] += departures.mobility[stage];
            }
            mean_targets += targets(departures).size() / static_cast<double>(range_.size());
        }
        for (std::size_t stage = 0; stage < stage_count; ++stage) {
            kind_.mobility[stage] /= std::max(samples[stage], 1);
        }
        // The counts on one square are noisy; the size of its set of targets is not.
        const double scale = mean_targets > 0 ? kind_.mobility[0] / mean_targets : 0;
        for (const Square square : range_) {
            facts_[slot(square)].reach = (targets(graph_[slot(square)]).size() - mean_targets) * scale;
        }
    }

    void study_stride() {
        bool retreats = false;
        int longest = 0;
        Square middle = range_.first();
        for (const Square from : range_) {
            for (const Square to : targets(graph_[slot(from)])) {
                retreats = retreats || facts_[slot(to)].advance < facts_[slot(from)].advance;
                longest = std::max(longest, knowledge_.distance(from, to));
            }
            middle = facts_[slot(from)].centre > facts_[slot(middle)].centre ? from : middle;
        }
        kind_.slow = longest <= 2;
        kind_.is_pawn_like = !kind_.royal && !retreats && longest > 0 && kind_.mobility[0] < strongest_pawn;
        kind_.coverage =
            reachable(graph_, graph_[slot(middle)].quiet).size() / static_cast<double>(board_.squares.size());
        if (!kind_.is_pawn_like) {
            return;
        }
        for (const Square from : board_.squares) {
            SquareFacts& facts = facts_[slot(from)];
            facts.path = closure(facts.quiet, [&](Square square) { return graph_[slot(square)].quiet; });
            facts.front = facts.path | facts.captures;
            for (const Square square : facts.path) {
                facts.front = facts.front | graph_[slot(square)].captures;
            }
        }
    }

    void study_prospects() {
        const Squares changes = squares_where(board_, graph_, [](const Departures& at) { return at.changes; });
        kind_.has_goal = !proved_.goal.empty();
        const std::vector<double> promotion = prospects(board_, graph_, changes);
        const std::vector<double> goal = prospects(board_, graph_, proved_.goal);
        for (const Square square : board_.squares) {
            facts_[slot(square)].promotion = promotion[slot(square)];
            facts_[slot(square)].goal = goal[slot(square)] / prospect_decay;
        }
    }

    /// A piece is usually trapped at the edge, where it has fewer moves, unless the rules count only a few squares.
    void study_defeats() {
        const Squares& traps = proved_.traps;
        kind_.has_traps = !traps.empty() && 4 * traps.size() <= range_.size();
        for (const Square square : board_.squares) {
            SquareFacts& facts = facts_[slot(square)];
            facts.haven = facts.centre;
            if (kind_.has_traps) {
                double mean_distance = 0;
                for (const Square trap : traps) {
                    mean_distance += knowledge_.distance(square, trap) / static_cast<double>(traps.size());
                }
                facts.haven = (4 * mean_distance / knowledge_.greatest_distance) - 1;
            }
        }
    }

    const Knowledge& knowledge_;
    const Board& board_;
    Piece piece_;
    const runtime::PieceFacts& proved_;
    Graph graph_;
    std::span<SquareFacts> facts_;
    /// Where the piece can ever stand.
    Squares range_;
    KindFacts kind_;
};

/// A kind is worth the same to every player who has it.
KindFacts merge(const std::vector<KindFacts>& owners) {
    KindFacts merged = owners.front();
    merged.mobility = {};
    for (const KindFacts& facts : owners) {
        merged.royal = merged.royal || facts.royal;
        merged.has_goal = merged.has_goal || facts.has_goal;
        merged.has_traps = merged.has_traps || facts.has_traps;
        for (std::size_t stage = 0; stage < stage_count; ++stage) {
            merged.mobility[stage] += facts.mobility[stage] / static_cast<double>(owners.size());
        }
    }
    return merged;
}

Squares squares_between(const Board& board, Square a, Square b, int steps) {
    const int across = board.file(b) - board.file(a);
    const int along = board.rank(b) - board.rank(a);
    if (steps == 0 || across % steps != 0 || along % steps != 0) {
        return board.squares;
    }
    Squares line;
    for (int step = 1; step < steps; ++step) {
        line.insert(
            board.at(board.file(a) + (step * across / steps), board.rank(a) + (step * along / steps), board.layer(a)));
    }
    return line;
}

void measure_board(Knowledge& knowledge) {
    const Board& board = knowledge.game.description().board;
    const std::size_t cells = knowledge.pieces.cells();
    knowledge.distances.resize(cells * cells);
    knowledge.surroundings.resize(cells);
    const int words = board.word_count();
    knowledge.between.resize(cells * cells * words);
    for (const Square a : board.squares) {
        for (const Square b : board.squares) {
            const int steps =
                std::max(std::abs(board.file(a) - board.file(b)), std::abs(board.rank(a) - board.rank(b)));
            knowledge.distances[(slot(a) * cells) + slot(b)] = static_cast<std::uint8_t>(steps);
            knowledge.greatest_distance = std::max(knowledge.greatest_distance, steps);
            squares_between(board, a, b, steps).store(&knowledge.between[((slot(a) * cells) + slot(b)) * words], words);
            if (steps <= 1) {
                knowledge.surroundings[slot(a)].insert(b);
            }
        }
    }
}

/// By `Pieces::index`: the pieces that have no price, since a player starts with one and cannot do without it.
std::vector<bool> find_royals(const Knowledge& knowledge, const Position& start) {
    std::vector<bool> royal;
    for (const Piece piece : knowledge.pieces.all()) {
        const runtime::PieceFacts& proved = knowledge.facts.pieces[slot(piece.owner)][slot(piece.kind)];
        const bool is_replaceable = std::ranges::any_of(
            knowledge.facts.becomes, [&](const auto& kinds) { return std::ranges::count(kinds, piece.kind) > 0; });
        royal.push_back((proved.royal || (proved.vital && !is_replaceable)) &&
                        knowledge.pieces.squares(start, piece).size() + knowledge.game.in_hand(start, piece) == 1);
    }
    return royal;
}

unsigned team_of(const runtime::Description& description, PlayerId player) {
    const unsigned everyone = (1U << description.players.size()) - 1;
    unsigned team = everyone;
    for (const auto& endings : description.endings) {
        for (const runtime::Outcome& ending : endings) {
            team &= ending.won_by(player) ? ending.winners : everyone;
        }
    }
    return team == everyone ? 1U << slot(player) : team;
}

ActionInfo pack_action(const Knowledge& knowledge, std::size_t index, bool exchanges) {
    const runtime::Action& action = knowledge.game.description().actions[index];
    const runtime::ActionFacts& proved = knowledge.facts.actions[index];
    const auto shift = [](std::optional<int> choice) {
        return static_cast<std::uint8_t>(16 + (8 * choice.value_or(0)));
    };
    const auto mask = [](std::optional<int> choice) { return static_cast<std::uint8_t>(choice ? 0xff : 0); };
    const KindId kind = action.piece.value_or(KindId{});
    const std::size_t base =
        action.piece && action.to ? knowledge.pieces.index({kind, action.player}, Square{}) : 97 * index;
    return {.from_shift = shift(action.from),
            .from_mask = mask(action.from),
            .to_shift = shift(action.to),
            .to_mask = mask(action.to),
            .plain = proved.plain,
            .irreversible = proved.irreversible,
            .starts_exchange = exchanges && proved.lands,
            .promotes = proved.becomes.has_value(),
            .piece = kind,
            .result = proved.becomes.value_or(kind),
            .piece_base = static_cast<std::uint16_t>(base)};
}

bool most_actions_yield(const runtime::Description& description) {
    // Those that only queries use have no name.
    const auto played = std::ranges::count_if(description.actions, [](const auto& it) { return !it.name.empty(); });
    return 2 * std::ranges::count(description.facts.actions, true, &runtime::ActionFacts::yields) > played;
}

}  // namespace

Knowledge::Knowledge(const Game& game, const Position& start, Effort effort)
    : game(game),
      start(start),
      facts(game.description().facts),
      pieces(game.description()),
      has_compulsory_moves(most_actions_yield(game.description())),
      rewards_tempo_(facts.alternates && !has_compulsory_moves && !facts.bare_player_wins) {
    const runtime::Description& description = game.description();
    const bool thorough = effort == Effort::Thorough;
    const std::vector<bool> royal = find_royals(*this, start);
    survey = survey_games(game, pieces, start, thorough ? 40 : 6);
    const Movement movement = probe_movement(game, pieces, survey, royal, thorough ? 4000 : 300);

    measure_board(*this);
    squares.resize(movement.size());
    for (const KindId kind : pieces.kinds()) {
        std::vector<KindFacts> all;
        std::vector<KindFacts> owners;
        for (const PlayerId player : pieces.players()) {
            all.push_back(PieceStudy(*this, movement, {kind, player}, royal[pieces.index({kind, player})]).run());
            if (!survey.visited[pieces.index({kind, player})].empty()) {
                owners.push_back(all.back());
            }
        }
        kinds.push_back(merge(owners.empty() ? all : owners));
        if (kinds.back().royal) {
            royals.push_back(kind);
        }
    }
    attacked_from.resize(squares.size() * pieces.words());
    for (const Piece piece : pieces.all()) {
        has_vital_commoners = has_vital_commoners ||
                              (facts.pieces[slot(piece.owner)][slot(piece.kind)].vital && !(*this)[piece.kind].royal);
        for (const Square from : description.board.squares) {
            at(piece, from).captures.for_each([&](Square to) {
                attacked_from[(pieces.index(piece, to) * pieces.words()) + (slot(from) / 64)] |= 1ULL
                                                                                                 << (slot(from) % 64);
            });
        }
    }
    const bool exchanges = rewards_tempo_ && std::ranges::all_of(pieces.all(), [&](Piece piece) {
                               return facts.pieces[slot(piece.owner)][slot(piece.kind)].lands;
                           });
    for (std::size_t index = 0; index < description.actions.size(); ++index) {
        actions.push_back(pack_action(*this, index, exchanges));
    }
    for (const PlayerId player : pieces.players()) {
        teams.push_back(team_of(description, player));
    }
}

void Knowledge::pass(const Position& position, PlayerId player, Position& result) const {
    const runtime::Description& description = game.description();
    std::ranges::copy(position.words(), result.data());
    game.set(result, description.turn, static_cast<std::int64_t>(player));
    for (const VariableId variable : facts.lapsing) {
        std::fill_n(result.data() + description.place(variable).word, pieces.words(), 0);
    }
}

}  // namespace ferz::search
