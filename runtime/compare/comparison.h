#pragma once

#include <optional>
#include <string>

#include "runtime/game/record.h"

namespace ferz::runtime {

/// How `tested` differs in the record's position from the record's own game, which has the same rules on
/// another back end: in any function of the C interface.
std::optional<std::string> find_difference(const Game& tested, const Record& reference);

/// What is wrong with the notation of the record's position: two moves with one text, a FEN that does not
/// give it back, or a last move that does not read back from SAN or long algebraic.
std::optional<std::string> find_notation_fault(const Record& record);

}  // namespace ferz::runtime
