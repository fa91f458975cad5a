#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ferz::jit {

/// The build ids of the program and of every library that it has loaded.
std::string loaded_builds();
/// The build id of LLVM's library, or of the program that LLVM is linked into.
std::string llvm_build();

/// Object files, or packed rules, in the cache folder. It is only ever a saving: no failure to use it is an error.
class CacheEntry {
public:
    /// `key` is all that the code depends on.
    CacheEntry(std::filesystem::path folder, const std::vector<std::string>& key);

    /// Nothing if the entry is absent or damaged.
    std::optional<std::vector<std::string>> load() const;
    /// Other processes see the old entry or the whole new one.
    void store(const std::vector<std::string>& objects) const;

private:
    std::filesystem::path folder_;
    std::string name_;
};

}  // namespace ferz::jit
