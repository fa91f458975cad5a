#include "runtime/jobs/journal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <optional>

#include "runtime/jobs/digest.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::runtime {
namespace {

constexpr std::string_view signature = "ferz-journal ";
constexpr std::string_view note_prefix = "note.";
constexpr std::string_view blanks = " \t\r";
/// A killed process loses nothing that it wrote. A power cut loses about this much work.
constexpr std::chrono::seconds between_syncs{1};

std::string first_line() { return fmt::format("{}{}\n", signature, journal_version); }

std::string sealed(std::string_view text) { return fmt::format("{} {}\n", digest(text), text); }

std::optional<std::string_view> unsealed(std::string_view line) {
    const std::size_t blank = line.find(' ');
    if (blank == std::string_view::npos || line.substr(0, blank) != digest(line.substr(blank + 1))) {
        return std::nullopt;
    }
    return line.substr(blank + 1);
}

std::string unescaped(std::string_view text) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<unsigned char>(text[at]);
        if (byte == '%' && at + 2 < text.size()) {
            std::from_chars(&text[at + 1], &text[at + 1] + 2, byte, 16);
            at += 2;
        }
        result += static_cast<char>(byte);
    }
    return result;
}

std::string write_heading(const Identity& heading) {
    std::string text;
    for (const auto& [name, value] : heading) {
        text += fmt::format("{}={};", name, percent_escaped(value, ";"));
    }
    return text;
}

Identity read_heading(std::string_view text) {
    Identity heading;
    for (const std::string_view field : split(text, ';')) {
        if (const auto setting = split_setting(field)) {
            heading.emplace_back(setting->first, unescaped(setting->second));
        }
    }
    return heading;
}

void check_version(std::string_view line) {
    if (!take(line, signature) || !is_number(line)) {
        throw InputError("this file is not a journal, and is left as it is");
    }
    if (line != std::to_string(journal_version)) {
        throw InputError(
            fmt::format("this journal has format {}, and this release reads only format {}", line, journal_version));
    }
}

void check_heading(const Identity& saved, const Identity& wanted) {
    const auto shown = [](const std::string& value) {
        return value.empty() ? "none" : "'" + percent_escaped(value) + "'";
    };
    for (const Identity* heading : {&wanted, &saved}) {
        for (const auto& field : *heading) {
            const std::string& name = field.first;
            const std::string then = value_of(saved, name);
            const std::string now = value_of(wanted, name);
            if (then == now || name.starts_with(note_prefix)) {
                continue;
            }
            throw InputError(name.ends_with("rules")
                                 ? "the rules have changed since this journal was begun; put them back, or name "
                                   "another journal"
                                 : fmt::format("this journal was begun with other settings: {} was {}, and is now {}; "
                                               "put that back, or name another journal",
                                               name, shown(then), shown(now)));
        }
    }
}

}  // namespace

std::string value_of(const Identity& identity, std::string_view name) {
    const auto found = std::ranges::find(identity, name, &Identity::value_type::first);
    return found == identity.end() ? "" : found->second;
}

Journal::Journal(std::string path, const Identity& identity, const Identity& notes,
                 const std::function<void(std::string_view)>& take, const std::function<void(Identity&)>& update)
    : path_(std::move(path)) {
    try {
        open();
        load(identity, take, update);
        if (heading_.empty()) {
            heading_ = identity;
            for (const auto& [name, value] : notes) {
                heading_.emplace_back(std::string(note_prefix) + name, value);
            }
            cut(0);
            write(first_line() + sealed(write_heading(heading_)));
        }
    } catch (...) {
        close(file_);
        throw;
    }
}

Journal::~Journal() {
    fdatasync(file_);
    close(file_);
}

std::string Journal::note(std::string_view name) const {
    return value_of(heading_, std::string(note_prefix) + std::string(name));
}

void Journal::append(std::string_view record) {
    assert(record.find('\n') == std::string_view::npos && trim(record, blanks) == record);
    write(sealed(record));
}

void Journal::open() {
    file_ = ::open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
    struct stat status{};
    if (file_ < 0 || fstat(file_, &status) != 0) {
        fail("open");
    }
    if (!S_ISREG(status.st_mode)) {
        throw InputError("a journal must be an ordinary file", path_);
    }
    // The lock dies with its holder, so none is ever stale.
    if (flock(file_, LOCK_EX | LOCK_NB) != 0) {
        if (errno == EWOULDBLOCK) {
            throw InputError("this journal is in use by another run", path_);
        }
        fail("lock");
    }
}

void Journal::load(const Identity& identity, const std::function<void(std::string_view)>& take,
                   const std::function<void(Identity&)>& update) {
    std::string bytes;
    std::array<char, 65536> block{};
    for (ssize_t size = 0; (size = read(file_, block.data(), block.size())) != 0;) {
        if (size < 0 && errno != EINTR) {
            fail("read");
        }
        bytes.append(block.data(), std::max<ssize_t>(size, 0));
    }
    size_ = bytes.size();
    if (first_line().starts_with(bytes)) {
        return;
    }
    std::string_view text = bytes;
    runtime::take(text, "\xef\xbb\xbf");
    const std::vector<std::string_view> lines = split(text, '\n');
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const std::string_view line = trim(lines[index], blanks);
        const std::optional<std::string_view> record = unsealed(line);
        try {
            if (index == 0) {
                check_version(line);
            } else if (record && heading_.empty()) {
                heading_ = read_heading(*record);
                if (update) {
                    update(heading_);
                }
                check_heading(heading_, identity);
            } else if (record) {
                take(*record);
            } else if (!line.empty() && index + 1 < lines.size()) {
                throw InputError(heading_.empty() ? "this journal's heading is damaged"
                                                  : "this line is damaged; delete it, and its work will be done again");
            }
        } catch (const InputError& error) {
            throw InputError(error.what(), fmt::format("{}:{}:1", path_, index + 1));
        }
    }
    // What follows the last line break is whole, or was torn by the writer's death.
    if (unsealed(trim(lines.back(), blanks))) {
        write("\n");
    } else if (!lines.back().empty()) {
        cut(size_ - lines.back().size());
    }
}

void Journal::write(std::string_view bytes) {
    for (std::string_view rest = bytes; !rest.empty();) {
        const ssize_t written = ::write(file_, rest.data(), rest.size());
        if (written < 0 && errno != EINTR) {
            // A later line must not be joined to half of this one.
            const int cause = errno;
            cut(size_);
            errno = cause;
            fail("write");
        }
        rest.remove_prefix(std::max<ssize_t>(written, 0));
    }
    size_ += bytes.size();
    if (std::chrono::steady_clock::now() - synced_ >= between_syncs) {
        if (fdatasync(file_) != 0) {
            fail("write");
        }
        synced_ = std::chrono::steady_clock::now();
    }
}

void Journal::cut(std::size_t size) {
    if (ftruncate(file_, static_cast<off_t>(size)) != 0) {
        fail("write");
    }
    size_ = size;
}

void Journal::fail(const char* verb) const {
    throw InputError(fmt::format("cannot {} this journal: {}", verb, std::strerror(errno)), path_);
}

}  // namespace ferz::runtime
