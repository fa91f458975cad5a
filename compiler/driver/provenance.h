#pragma once

#include "runtime/resume/job_text.h"

namespace ferz::driver {

/// `sources` is the text of each rules file, the game's own first.
runtime::Provenance provenance(const std::vector<std::string>& sources);

}  // namespace ferz::driver
