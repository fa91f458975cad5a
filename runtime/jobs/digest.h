// Both are part of the formats of journals and tables.
#pragma once

#include <string>
#include <string_view>

#include "runtime/jobs/journal.h"

namespace ferz::runtime {

/// The 64-bit FNV-1a hash, as 16 hexadecimal digits.
std::string digest(std::string_view bytes);
std::string digest(const Identity& identity);

/// Writes `%`, control characters and those of `also` as `%XX`.
std::string percent_escaped(std::string_view text, std::string_view also = "");

}  // namespace ferz::runtime
