#pragma once

#include <string>
#include <string_view>

#include "compiler/ir/game.h"

namespace ferz::ir {

// The rules IR as bytes. They are read only by the build that wrote them.

std::string pack(const Game& game);
Game unpack(std::string_view bytes);

}  // namespace ferz::ir
