#include "tools/describe/prose.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/text/text.h"

namespace ferz::describe {

std::string listed(const Lines& words, std::string_view last) {
    return words.size() < 2
               ? fmt::format("{}", fmt::join(words, ""))
               : fmt::format("{} {} {}", fmt::join(words.begin(), words.end() - 1, ", "), last, words.back());
}

void add_once(Lines& lines, const std::string& line) {
    if (std::ranges::find(lines, line) == lines.end()) {
        lines.push_back(line);
    }
}

std::string headed(std::string name) {
    std::ranges::replace(name, '-', ' ');
    return name.empty() ? name : runtime::upper(name.substr(0, 1)) + name.substr(1);
}

std::string counted(int count, const std::string& noun) {
    constexpr std::array names{"one", "two", "three", "four"};
    return (count <= std::ssize(names) ? names.at(count - 1) : std::to_string(count)) + " " + noun +
           (count == 1 ? "" : "s");
}

}  // namespace ferz::describe
