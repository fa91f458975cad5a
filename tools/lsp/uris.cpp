#include "tools/lsp/uris.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>

#include "compiler/jit/jit.h"
#include "runtime/files/files.h"
#include "runtime/jobs/digest.h"
#include "runtime/text/text.h"

namespace ferz::lsp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view copies_folder = "shipped-sources";

/// The digest keeps apart the copies of two releases.
fs::path written_in(const fs::path& folder, const stdlib::File& shipped) {
    const fs::path path = fs::absolute(folder) / copies_folder / runtime::digest(shipped.text) / shipped.path;
    if (fs::exists(path) && runtime::read_bytes(path, shipped.text.size() + 1) == shipped.text) {
        return path;
    }
    // The cache holds native code, so its folder is the user's alone.
    if (fs::create_directories(folder)) {
        fs::permissions(folder, fs::perms::owner_all);
    }
    fs::create_directories(path.parent_path());
    fs::remove(path);
    runtime::write_bytes(path, shipped.text, runtime::FileKind::Rules);
    fs::permissions(path, fs::perms::owner_read);
    return path;
}

}  // namespace

std::optional<std::string> path_of_uri(const std::string& uri) {
    const std::string lowered = runtime::lower(uri);
    std::string_view rest = lowered;
    const bool is_local =
        runtime::take(rest, "file://localhost") || runtime::take(rest, "file://") || runtime::take(rest, "file:");
    if (!is_local || !rest.starts_with('/')) {
        return std::nullopt;
    }
    std::string path;
    for (std::size_t at = uri.size() - rest.size(); at < uri.size(); ++at) {
        unsigned char byte = 0;
        const char* digits = uri.data() + at + 1;
        if (uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            path += static_cast<char>(byte);
            at += 2;
        } else {
            path += uri[at];
        }
    }
    return path;
}

std::string uri_of_path(const std::string& path) {
    // Editors tell files apart by their paths, so a link is followed only where `..` depends on it.
    const std::string tidy = fs::absolute(path).lexically_normal();
    std::string uri = "file://";
    for (const char byte : canonical(tidy) == canonical(path) ? tidy : canonical(path)) {
        const bool is_plain = runtime::is_lower(byte) || runtime::is_upper(byte) || runtime::is_digit(byte) ||
                              std::string_view("/-._~").find(byte) != std::string_view::npos;
        uri += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
    return uri;
}

std::string canonical(const std::string& path) {
    std::error_code error;
    const fs::path found = fs::weakly_canonical(path, error);
    return error ? path : found.string();
}

ShippedCopies::~ShippedCopies() {
    if (!temporary_.empty()) {
        std::error_code ignored;
        fs::remove_all(temporary_, ignored);
    }
}

std::string ShippedCopies::path_of(const stdlib::File& shipped) {
    if (const std::optional<fs::path> cache = jit::default_cache(); cache && temporary_.empty()) {
        try {
            return written_in(*cache, shipped);
        } catch (const std::runtime_error&) {
            // The cache is only ever a saving.
        }
    }
    if (temporary_.empty()) {
        std::string pattern = fs::temp_directory_path() / "ferz-XXXXXX";
        if (mkdtemp(pattern.data()) == nullptr) {
            throw std::runtime_error(fmt::format("there is no folder in which to write a copy of {}", shipped.path));
        }
        temporary_ = pattern;
    }
    return written_in(temporary_, shipped);
}

bool ShippedCopies::holds(const std::string& path) {
    return path.find(fmt::format("/{}/", copies_folder)) != std::string::npos;
}

}  // namespace ferz::lsp
