#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/jit/processor.h"

namespace ferz::jit {

enum class CodeForm : std::uint8_t { Llvm, Assembly, Object };

struct CodeOptions {
    CodeForm form = CodeForm::Object;
    /// Ends every symbol.
    std::string suffix;
    /// Keeps each part by its LLVM IR, so that an edited game, or a relative, compiles only the parts that differ.
    std::optional<std::filesystem::path> cache;
    bool is_quick = false;
    /// Work in the background leaves the other cores alone.
    bool in_background = false;
    /// Once it gives true, `native_code` throws at the next part.
    std::function<bool()> is_stopped = [] { return false; };
};

/// Generates a program's code, optimises it, and gives its parts.
std::vector<std::string> native_code(const passes::Program& program, const Processor& processor,
                                     const CodeOptions& options);

}  // namespace ferz::jit
