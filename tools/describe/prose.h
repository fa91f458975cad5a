#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ferz::describe {

using Lines = std::vector<std::string>;

/// `a, b and c`.
std::string listed(const Lines& words, std::string_view last = "and");
void add_once(Lines& lines, const std::string& line);
/// A name from the rules as a heading: `En passant capture`.
std::string headed(std::string name);

/// Such as "one square" and "5 cells".
std::string counted(int count, const std::string& noun);

}  // namespace ferz::describe
