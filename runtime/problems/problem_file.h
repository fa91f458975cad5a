#pragma once

#include <string>
#include <vector>

#include "runtime/solve/problem.h"
#include "runtime/text/input_error.h"

namespace ferz::solve {

/// One entry of a file of problems.
struct Problem {
    /// FILE:LINE:COLUMN.
    std::string place;
    /// May be empty.
    std::string name;
    Position position;
    /// Nothing if the file gives none.
    std::optional<Stipulation> stipulation;
    /// The keys that the file gives, as written.
    std::vector<std::string> intended;
    /// Why the entry cannot be read. The others are read all the same.
    std::optional<runtime::InputError> fault;
};

/// `text` is PGN, or else has an EPD or a FEN on each line. Throws InputError if it has no entry.
std::vector<Problem> read_problems(const Game& game, std::string_view text, const std::string& file);

}  // namespace ferz::solve
