#include "runtime/jobs/digest.h"

#include <fmt/core.h>

namespace ferz::runtime {

std::string digest(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325ULL;
    for (const char byte : bytes) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3ULL;
    }
    return fmt::format("{:016x}", hash);
}

std::string digest(const Identity& identity) {
    std::string text;
    for (const auto& [name, value] : identity) {
        text += fmt::format("{}={}\t", name, percent_escaped(value));
    }
    return digest(text);
}

std::string percent_escaped(std::string_view text, std::string_view also) {
    std::string result;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < ' ' || byte == 0x7f || c == '%' || also.find(c) != std::string_view::npos) {
            result += fmt::format("%{:02X}", byte);
        } else {
            result += c;
        }
    }
    return result;
}

}  // namespace ferz::runtime
