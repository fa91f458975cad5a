#include "tools/describe/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "runtime/text/text.h"
#include "tools/describe/hexagons.h"

namespace ferz::describe {
namespace {

using ir::Offset;
using Offsets = std::set<Offset>;

/// In the order told.
enum class Gait : std::uint8_t { Ride, Run, Dash, Leap, LameLeap, Bend, Vault, Hop, LongHop };

/// A gait, and for a Run its greatest length, for a Dash its only one, or for a Bend how many axes the ride follows.
using Manner = std::pair<Gait, int>;

std::string squares_text(int count) { return counted(count, "square"); }

/// Its three lengths, the longest first, which its turns and reflections share.
std::array<int, 3> shape_of(Offset step) {
    std::array lengths{std::abs(step.file), std::abs(step.rank), std::abs(step.layer)};
    std::ranges::sort(lengths, std::greater());
    return lengths;
}

/// For single steps on one layer.
std::string compass(Offsets steps) {
    static const std::vector<std::pair<Offsets, std::string>> names{
        {{{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}, "in any direction"},
        {{{0, 1}, {0, -1}, {1, 0}, {-1, 0}}, "along a rank or file"},
        {{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}, "diagonally"},
        {{{0, 1}}, "straight forward"},
        {{{1, 1}, {-1, 1}}, "diagonally forward"},
        {{{1, 0}, {-1, 0}}, "sideways"},
        {{{0, -1}}, "straight back"},
        {{{1, -1}, {-1, -1}}, "diagonally back"},
        {{{1, 0}}, "to the right"},
        {{{-1, 0}}, "to the left"},
        {{{1, 1}}, "forward to the right"},
        {{{-1, 1}}, "forward to the left"},
        {{{1, -1}}, "back to the right"},
        {{{-1, -1}}, "back to the left"}};
    Lines words;
    for (const auto& [group, name] : names) {
        if (std::ranges::includes(steps, group)) {
            words.push_back(name);
            std::ranges::for_each(group, [&](Offset step) { steps.erase(step); });
        }
    }
    return listed(words, "or");
}

/// For steps of one shape that `compass` does not know.
std::string far_steps(const Offsets& steps) {
    const auto [longest, middle, shortest] = shape_of(*steps.begin());
    if (std::ranges::any_of(steps, [](Offset step) { return step.layer != 0; })) {
        return fmt::format("by ({}, {}, {}) along the three axes, in {} directions", longest, middle, shortest,
                           steps.size());
    }
    if (middle == 0 || middle == longest) {
        Offsets units;
        for (const Offset step : steps) {
            units.insert({step.file / longest, step.rank / longest});
        }
        return squares_text(longest) + " " + compass(units);
    }
    const bool is_forward = std::ranges::all_of(steps, [&, far = longest](Offset step) { return step.rank == far; });
    return fmt::format("{} {} and {} to the side{}", squares_text(longest),
                       is_forward ? "forward" : "along a rank or file",
                       squares_text(middle).substr(0, squares_text(middle).find(' ')),
                       steps.size() == (is_forward ? 2 : 8) ? "" : ", in some directions");
}

std::string onward(int axes) {
    return std::string(", and then, if that square is empty, onward ") +
           (axes == 1 ? "along a rank or file" : "diagonally") + " as far as the first piece";
}

std::string single_steps(Manner manner, const std::string& directions) {
    switch (manner.first) {
        case Gait::Ride:
            return "any distance " + directions + ", as far as the first piece";
        case Gait::Run:
            return (manner.second > 1 ? "up to " : "") + squares_text(manner.second) + " " + directions;
        case Gait::Dash:
            return squares_text(manner.second) + " " + directions + ", if the way is clear";
        case Gait::Bend:
            return "one square " + directions + onward(manner.second);
        case Gait::Vault:
            return "two squares " + directions + ", over a piece";
        case Gait::Hop:
            return directions + " to the square just behind the first piece";
        case Gait::LongHop:
            return "any distance " + directions + ", over exactly one piece";
        default:
            return "one square " + directions + ", by way of an empty square";
    }
}

std::string longer_steps(Manner manner, const std::string& leap) {
    switch (manner.first) {
        case Gait::Ride:
            return leap + ", again and again in a line as far as the first piece";
        case Gait::Leap:
        case Gait::Run:
            return leap +
                   (manner.second > 1 ? fmt::format(", up to {} times in a line", manner.second) : ", over anything");
        case Gait::Dash:
            return fmt::format("{}, {} times in a line, if the way is clear", leap, manner.second);
        case Gait::Bend:
            return leap + onward(manner.second);
        case Gait::Vault:
            return leap + " onto a piece, and the same again";
        case Gait::LameLeap:
            return leap + ", unless a piece stands on its way there";
        default:
            return leap + ", again and again in a line, over exactly one piece";
    }
}

void add_phrases(Manner manner, const Offsets& steps, Lines& phrases) {
    std::map<std::array<int, 3>, Offsets> by_shape;
    const bool is_flat = std::ranges::all_of(steps, [](Offset step) { return step.layer == 0; });
    for (const Offset step : steps) {
        by_shape[is_flat && shape_of(step)[0] == 1 ? std::array<int, 3>{} : shape_of(step)].insert(step);
    }
    for (const auto& [shape, alike] : by_shape) {
        const bool is_one_step = shape[0] == 1 && manner == Manner{Gait::Run, 1};
        phrases.push_back(shape[0] == 0 ? single_steps(manner, compass(alike))
                          : is_one_step ? far_steps(alike)
                                        : longer_steps(manner, far_steps(alike)));
    }
}

void add_hex_phrases(Manner manner, const Offsets& steps, Lines& phrases) {
    std::map<std::pair<int, int>, Offsets> by_shape;
    for (const Offset step : steps) {
        by_shape[hex_shape(step)].insert(step);
    }
    for (const auto& [shape, alike] : by_shape) {
        const bool is_one_step = shape.first == 1 && manner == Manner{Gait::Run, 1};
        phrases.push_back(is_one_step ? hex_steps_in_words(alike) : longer_steps(manner, hex_steps_in_words(alike)));
    }
}

/// How the way goes, and by which step; nothing if there are no words for it.
std::optional<std::pair<Manner, Offset>> manner_of(const Way& way) {
    if (way.winds || way.legs.empty()) {
        return std::nullopt;
    }
    const Leg& first = way.legs.front();
    const auto inner = std::span(way.legs).first(way.legs.size() - 1);
    const bool is_straight = std::ranges::count(way.legs, first.step, &Leg::step) == std::ssize(way.legs);
    if (way.legs.size() == 1 && first.rides) {
        return {{{Gait::Ride, 0}, first.step}};
    }
    if (way.legs.size() == 2) {
        const Leg& second = way.legs[1];
        if (is_straight && first.gate.contents == (Gate::Own | Gate::Enemy) && (first.rides || !second.rides)) {
            return {{{second.rides ? Gait::LongHop : first.rides ? Gait::Hop : Gait::Vault, 0}, first.step}};
        }
        const std::array<int, 3> shape = shape_of(second.step);
        if (!is_straight && !first.rides && first.gate.contents == Gate::Empty && second.rides && shape[0] == 1) {
            return {{{Gait::Bend, shape[0] + shape[1]}, first.step}};
        }
    }
    if (std::ranges::any_of(way.legs, &Leg::rides) ||
        std::ranges::any_of(inner, [](const Leg& leg) { return leg.gate.contents != Gate::Empty; })) {
        return std::nullopt;
    }
    Offset whole;
    for (const Leg& leg : way.legs) {
        whole = whole + leg.step;
    }
    return is_straight ? std::pair(Manner{Gait::Dash, static_cast<int>(way.legs.size())}, first.step)
                       : std::pair(Manner{Gait::LameLeap, 0}, whole);
}

std::string zone_text(const ir::Squares& squares, const ir::Game& rules, runtime::PlayerId owner,
                      const std::string& on = "") {
    for (const ir::Zone& zone : rules.zones) {
        const ir::Squares& own = zone.squares[slot(owner)];
        if (own == squares || rules.board.squares - own == squares) {
            return (own == squares ? on + "the " : "outside the ") + runtime::lower(headed(zone.name));
        }
    }
    const ir::Board& board = rules.board;
    const int rank = board.rank(squares.first());
    int in_rank = 0;
    for (const ir::Square square : squares) {
        in_rank += board.rank(square) == rank ? 1 : 0;
    }
    return on + (in_rank == squares.size() && 2 * in_rank > board.files ? "rank " + board.rank_label(rank)
                                                                        : "certain squares");
}

/// What the way asks beyond the pieces in it, as the start of a sentence.
std::string proviso(const Way& way, const ir::Game& rules, runtime::PlayerId owner) {
    std::string text = way.start.zone ? "from " + zone_text(*way.start.zone, rules, owner) + ", " : "";
    const std::optional<ir::Squares>& end = way.legs.back().gate.zone;
    text += end ? "ending only " + zone_text(*end, rules, owner, "on ") + ", " : "";
    for (const std::string& mark : way.start.marks) {
        text += "while it is marked ‘" + mark + "’, ";
    }
    const bool asks_more =
        way.start.asks_more || std::ranges::any_of(way.legs, [](const Leg& leg) { return leg.gate.asks_more; });
    text += asks_more ? "where the other rules allow, it " : "it ";
    return runtime::upper(text.substr(0, 1)) + text.substr(1);
}

using Moves = std::map<Manner, Offsets>;

/// Dashes of every length from one up are a Run.
void join_dashes(Moves& moves) {
    for (const Offset step : std::exchange(moves[{Gait::Dash, 1}], {})) {
        int length = 1;
        while (moves[{Gait::Dash, length + 1}].erase(step) > 0) {
            ++length;
        }
        if (!moves[{Gait::Ride, 0}].contains(step)) {
            moves[{Gait::Run, length}].insert(step);
        }
    }
    std::erase_if(moves, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace

Lines moves_in_words(const ir::Game& rules, runtime::Piece piece) {
    // By proviso, then by what it may land on, with the most general first.
    std::map<std::tuple<bool, std::string, int>, Moves> groups;
    bool has_more = false;
    const bool is_tiled = !rules.board.cells.empty();
    for (const Way& way : ways_of(rules, piece)) {
        const auto manner = manner_of(way);
        if (!manner || (is_tiled && manner->first.first == Gait::Bend)) {
            has_more = true;
            continue;
        }
        const unsigned lands = way.legs.back().gate.contents;
        const int mode = (lands & Gate::Enemy) == 0 ? 1 : (lands & Gate::Empty) == 0 ? 2 : 0;
        const std::string lead = proviso(way, rules, piece.owner);
        groups[{lead != "It ", lead, mode}][manner->first].insert(manner->second);
    }
    constexpr std::array verbs{"moves or captures ", "moves, without capturing, ", "captures "};
    Lines sentences;
    for (auto& [key, moves] : groups) {
        join_dashes(moves);
        Lines phrases;
        for (const auto& [manner, steps] : moves) {
            (is_tiled ? add_hex_phrases : add_phrases)(manner, steps, phrases);
        }
        sentences.push_back(std::get<1>(key) + verbs.at(std::get<2>(key)) + runtime::join(phrases, "; or ") + ".");
    }
    if (has_more && !sentences.empty()) {
        sentences.emplace_back("It has other moves too, which the diagram shows.");
    }
    return sentences;
}

}  // namespace ferz::describe
