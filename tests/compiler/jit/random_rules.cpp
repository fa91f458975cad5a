#include "tests/compiler/jit/random_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <vector>

namespace ferz::jit {
namespace {

class Author {
public:
    explicit Author(std::uint64_t seed) : random_(seed) {}

    std::string write() {
        const int files = chance(70) ? between(4, 8) : between(9, 16);
        const int ranks = chance(70) ? between(4, 8) : between(9, 15);
        const bool is_layered = files * ranks <= 100 && chance(10);
        line(fmt::format("board {} by {}{}", files, ranks, is_layered ? " layers 2 written \"|\"" : ""));
        line(chance(25) ? "holes b2 c3" : "");
        line("state fresh: mark until moved; state tally: -2..9 per player = 0; state trail: squares until next move");
        // Most games keep to the paths for which there are masks, so that those get tried too.
        variety_ = pick<int>({3, 3, 6, 6, 9, 14});
        line(fmt::format("piece King \"K\" {{ moves {} }}", chance(70) ? "all-directions" : path()));
        for (const char* name : {"A", "B", "C", "D"}) {
            piece(name);
        }
        start(files, ranks);
        line("use king-safety");
        line(has_spare_king_ ? "" : "use one-king");
        for (int i = between(0, 4); i > 0; --i) {
            rule(is_layered);
        }
        // With another rule that asks about moves, it would need its own answer.
        const bool asks =
            std::ranges::any_of(std::array{"use no-", "must-capture", "in-check"},
                                [&](const char* words) { return text_.find(words) != std::string::npos; });
        line(!asks && chance(15) ? "use check-by-capture" : "");
        line("use checkmate");
        return "import pieces, rules\ngame random {\n" + text_ + "}\n";
    }

private:
    int between(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
    bool chance(int percent) { return between(1, 100) <= percent; }
    template <typename T = std::string>
    T pick(const std::vector<T>& values) {
        return values[random_() % values.size()];
    }
    void line(const std::string& text) { text_ += text.empty() ? "" : "  " + text + "\n"; }
    std::string kind() { return pick({"A", "B", "C", "D"}); }

    std::string path() {
        const std::string offset = pick({"1, 0", "1, 0", "1, 1", "1, 1", "2, 0", "2, 1", "2, 2", "3, 0"});
        const std::string way = pick({"slide(d)", "d", "slide(d)", "d then at(rank(2, -2))"});
        const std::vector<std::string> ways{
            way,
            "d",
            "slide(d)",
            "lame(d, d)",
            "hop(d)",
            "slide(d) then at(occupied) then slide(d)",
            "d then at(empty) then slide(forward)",
            "d then at(army) then d",
            "d then repeat(at(empty) then d, 0, 2)",
            "d then at(not fresh)",
            "repeat(d then at(empty) then forward then at(empty)) then d",
            "d then at(empty) then reverse(d) then backward",
            "ray(d)",
            "d then at(enemy then d)",
        };
        const std::string& chosen = ways[random_() % variety_];
        const std::string steps = fmt::format(
            fmt::runtime(pick({"directions({})", "directions({})", "[step({0}), reverse(step({0}))]"})), offset);
        return fmt::format("(for d in {}: {})", steps, chosen);
    }

    void piece(const std::string& name) {
        std::string clauses;
        for (int i = between(1, 2); i > 0; --i) {
            const std::string use = pick({"moves", "moves", "moves", "quiet", "captures"});
            const std::string where = path();
            clauses +=
                fmt::format("{} {}{}; ", use, where, pick({"", "", "", "", "", " when fresh", " when rank(1, 2)"}));
        }
        line(fmt::format("piece {0} \"{0}\" {{ {1}}}", name, clauses));
    }

    void start(int files, int ranks) {
        std::string fen;
        for (int rank = ranks; rank > 0; --rank) {
            fen += std::to_string(files) + (rank > 1 ? "/" : " w");
        }
        line(fmt::format("start \"{}\"", fen));
        has_spare_king_ = chance(20);
        std::string placing;
        for (const char* player : {"white", "black"}) {
            for (int i = std::min(files * ranks / 6, between(4, 14)); i >= 0; --i) {
                const std::string name = i == 0 || (i == 1 && has_spare_king_) ? "King" : kind();
                placing +=
                    fmt::format("put {} of {} on nth(empty, {} % count(empty)); ", name, player, between(0, 999));
            }
        }
        line("on start { " + placing + "set fresh = occupied }");
    }

    void rule(bool is_layered) {
        // NOLINTBEGIN(bugprone-suspicious-missing-comma): the long ones are split.
        const std::vector<std::string> rules{
            "on piece-move of {0} {{ if to in rank(-2, -1) {{ choose k in [{1}]; change to into k; suffix \"p\" }} }}",
            "on piece-move of {0} {{ either {{ }} or {{ require from in rank(2) or to in rank(3); change to into {1}; "
            "suffix \"e\" }} }}",
            "use captures-to-hand({0}), drops({0})",
            "use no-checking",
            "use must-capture",
            "use no-stalemating",
            "use immune({0}, by: {1})",
            "on any capture of {0} {{ remove adjacent(to) & {1} }}",
            "on any capture {{ give adjacent(to) & {0} -> mover }}",
            "on any move of {0} {{ set trail = from | (from then forward); set tally += count(adjacent(to) & enemy) - "
            "1 }}",
            "on any move {{ set trail = from }}; forbid any move of {0} when to in trail or from in adjacent({1} of "
            "opponent)",
            "on any move of {0} {{ set tally = (tally * 7 + 3) % 11 / (count({1}) - 1) }}; win \"tally\" when tally = "
            "9",
            "on any capture of {0} {{ set turn = mover }}",
            "on any move of {0} {{ set fresh += to }}",
            "action swap {{ choose from in {0} of mover; choose to in adjacent(from) & occupied; move from -> to, to "
            "-> from }}",
            "action fly {{ choose from in fresh & {0} of mover; choose to in empty & rank(3); move from -> to }}",
            "action shoot {{ choose from in {0} of mover; choose to in (from then leap(1, 2)) & enemy; remove to }}",
            "action pair {{ choose from in {0} of mover; choose to in (from then forward) & empty; choose c in {1} & "
            "army - from; "
            "move from -> to; change c into {0}; text from, to, c }}",
            "forbid any move when after(some ({0} of mover) & attacks({1} of opponent))",
            "on any capture {{ remove to | (adjacent(to) - {0}) }}",
            "on any capture of {0} {{ put {1} of opponent on (from then backward) & empty }}",
            "on piece-move of {0} {{ require some (to then forward) & empty; move to -> to then forward }}",
            "on any capture {{ put {0} of opponent on rank(-1) & (to then ray(forward)) & empty }}",
            "on piece-move of {0} {{ put {1} of mover on (from & rank(1)) - King }}",
            "on piece-move {{ require to in rank(1, 2) or King of mover in file(1, 2) or not in-check(mover); "
            "remove (to then backward) & {0} }}",
            "on piece-move of {0} {{ require no (to then step(3, 1)) & {1}; require some (to then backward) - army }}",
            "on piece-move of {0} {{ remove enemy & between(from, to) }}",
            "forbid any move when after(some (King of mover) & attacks(enemy - attacks(army & {0})) - adjacent({1}))",
            "forbid any move when after(some {0} of mover and no ({0} of mover) - attacks(enemy & fresh))",
            "forbid any move of {1} when to in rank(2) or after(count(attacks(enemy & {0}) & army) > 2)",
            "on any move {{ set trail = to }}; forbid any move when after(some army & {0} & attacks(enemy - trail))",
            "forbid any move of {0} when count(adjacent(to) & army) > 2 and not capturing",
            "loss \"hemmed in\" when (ways-to move ignoring checkmate) < 2",
            is_layered ? "extend {0} {{ moves step(0, 0, 1) | step(0, 1, -1) }}" : "loss \"gone\" when no {0} of mover",
        };
        // NOLINTEND(bugprone-suspicious-missing-comma)
        const std::string first = kind();
        const std::string second = kind();
        // The same rule twice could give two moves one text.
        if (const std::string chosen = pick(rules); used_.insert(chosen).second) {
            line(fmt::format(fmt::runtime(chosen), first, second));
        }
    }

    std::mt19937_64 random_;
    std::string text_;
    std::set<std::string> used_;
    int variety_ = 1;
    bool has_spare_king_ = false;
};

}  // namespace

std::string random_rules(std::uint64_t seed) { return Author(seed).write(); }

}  // namespace ferz::jit
