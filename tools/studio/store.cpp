#include "tools/studio/store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <map>
#include <optional>
#include <utility>

#include "runtime/files/files.h"
#include "runtime/jobs/digest.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"
#include "tools/studio/refusal.h"

namespace ferz::studio {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Draft, source, editor, changed, deleted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedGame, options, rules, seats, level, fen, moves, open, resigned, verdict,
                                   winners, seed, paused, changed, tags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scorebook, revision, game, earlier)

namespace {

namespace fs = std::filesystem;
using runtime::InputError;

constexpr int format_version = 1;
// docs/play/studio.md lists it.
constexpr std::size_t most_earlier_games = 20;

/// A game needs no `tags`.
void add_defaults(nlohmann::json& json) {
    if (json.contains("game")) {
        json["game"].emplace("tags", nlohmann::json::object());
        for (nlohmann::json& game : json.at("earlier")) {
            game.emplace("tags", nlohmann::json::object());
        }
    }
}

/// Nothing if there is no such file.
template <typename Stored>
std::optional<Stored> read_stored(const fs::path& path) {
    std::ifstream file(path);
    if (!file && (errno == ENOENT || errno == ENOTDIR)) {
        return std::nullopt;
    }
    if (!file) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
    }
    try {
        nlohmann::json json = nlohmann::json::parse(file);
        if (json.at("version") != format_version) {
            throw InputError(path.string() + " is from a later version of Ferz");
        }
        add_defaults(json);
        return json.get<Stored>();
    } catch (const nlohmann::json::exception&) {
        throw InputError(path.string() + " is damaged; mend it or move it away");
    }
}

/// Makes the folder, and keeps others out of it.
std::string private_folder(const fs::path& folder) {
    std::error_code failure;
    fs::create_directories(folder, failure);
    if (!failure) {
        fs::permissions(folder, fs::perms::owner_all, failure);
    }
    if (failure) {
        throw InputError(fmt::format("cannot write in {}: {}", folder.string(), failure.message()));
    }
    return folder;
}

/// Writers take turns. Readers need not, as a file is replaced whole.
class FolderLock {
public:
    explicit FolderLock(const fs::path& folder) : file_(private_folder(folder) + "/lock", O_RDWR | O_CREAT) {
        if (flock(file_.descriptor(), LOCK_EX) != 0) {
            file_.fail();
        }
    }

private:
    runtime::OpenFile file_;
};

void write_stored(const fs::path& path, nlohmann::json json) {
    json["version"] = format_version;
    private_folder(path.parent_path());
    runtime::write_bytes(path, json.dump() + '\n');
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
}

fs::path data_folder() {
    if (const char* data = std::getenv("XDG_DATA_HOME"); data != nullptr && fs::path(data).is_absolute()) {
        return data;
    }
    if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') {
        return fs::path(home) / ".local/share";
    }
    throw InputError("the studio has nowhere to keep your work; set HOME or XDG_DATA_HOME");
}

[[noreturn]] void refuse_deleted() { throw Refusal(Status::NotFound, "this variant has been deleted"); }

}  // namespace

std::string Draft::revision() const { return runtime::digest(source); }

void Scorebook::replace(SavedGame next) {
    if (!game.is_blank()) {
        earlier.insert(earlier.begin(), std::move(game));
        earlier.resize(std::min(earlier.size(), most_earlier_games));
    }
    game = std::move(next);
}

std::int64_t milliseconds_now() {
    return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

Store::Store() : folder_(data_folder() / "ferz/studio") {}

fs::path Store::path_of(const std::string& folder, const std::string& name) const {
    constexpr std::size_t longest_name = 100;
    const auto is_plain = [](char sign) { return runtime::is_lower(sign) || runtime::is_digit(sign) || sign == '-'; };
    if (name.empty() || name.size() > longest_name || !std::ranges::all_of(name, is_plain)) {
        throw Refusal(Status::BadRequest, runtime::quote(name) + " is not the name of a variant");
    }
    return folder_ / folder / (name + ".json");
}

fs::path Store::scorebook_path(std::string route) const {
    std::ranges::replace(route, '/', '-');
    return path_of("games", route);
}

fs::path Store::work_folder(const std::string& route) const { return folder_ / "work" / scorebook_path(route).stem(); }

fs::path Store::make_work_folder(const std::string& route) const {
    const FolderLock lock(folder_);
    check_is_alive(route);
    return private_folder(work_folder(route));
}

void Store::check_is_alive(const std::string& route) const {
    if (std::string_view id = route; runtime::take(id, "draft/") &&
                                     read_stored<Draft>(path_of("drafts", std::string(id))).value_or(Draft()).deleted) {
        throw InputError("its variant has been deleted");
    }
}

report::Json Store::drafts() const {
    std::multimap<std::int64_t, report::Json, std::greater<>> by_time;
    std::vector<std::string> faults;
    std::error_code failure;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "drafts", failure)) {
        const fs::path& path = entry.path();
        try {
            if (const auto draft = path.extension() == ".json" ? read_stored<Draft>(path) : std::nullopt;
                draft && !draft->deleted) {
                by_time.emplace(
                    draft->changed,
                    report::Json{{"id", path.stem().string()}, {"source", draft->source}, {"changed", draft->changed}});
            }
        } catch (const InputError& error) {
            faults.emplace_back(error.what());
        }
    }
    if (failure && failure != std::errc::no_such_file_or_directory) {
        faults.push_back(fmt::format("cannot read {}: {}", folder_.string(), failure.message()));
    }
    report::Json all = report::Json::array();
    for (auto& [time, draft] : by_time) {
        all.push_back(std::move(draft));
    }
    return {{"drafts", all}, {"faults", faults}};
}

Draft Store::draft(const std::string& id) const {
    const std::optional<Draft> draft = read_stored<Draft>(path_of("drafts", id));
    if (!draft) {
        throw Refusal(Status::NotFound, "there is no such variant in " + folder_.string());
    }
    if (draft->deleted) {
        refuse_deleted();
    }
    return *draft;
}

std::string Store::save_draft(std::string id, const Draft& draft, const std::string& base) const {
    const FolderLock lock(folder_);
    // An edit may come twice, so its copy's name depends on nothing but itself.
    for (std::string copy = draft.editor;; id = std::exchange(copy, runtime::digest(copy + draft.source))) {
        const std::optional<Draft> stored = read_stored<Draft>(path_of("drafts", id));
        if (stored && stored->deleted) {
            refuse_deleted();
        }
        const bool is_own = stored && stored->editor == draft.editor;
        if (is_own ? stored->changed >= draft.changed : stored && stored->source == draft.source) {
            return id;
        }
        if (!stored || is_own || stored->revision() == base) {
            write_stored(path_of("drafts", id), draft);
            return id;
        }
    }
}

void Store::delete_draft(const std::string& id) const {
    const FolderLock lock(folder_);
    write_stored(path_of("drafts", id), Draft{.deleted = true});
    fs::remove(scorebook_path("draft/" + id));
    fs::remove_all(work_folder("draft/" + id));
}

Scorebook Store::scorebook(const std::string& route) const {
    return read_stored<Scorebook>(scorebook_path(route)).value_or(Scorebook());
}

void Store::check_revision(const std::string& route, const Scorebook& book) const {
    if (scorebook(route).revision != book.revision) {
        throw Refusal(Status::Conflict, "this game has gone on in another tab");
    }
}

void Store::save_scorebook(const std::string& route, Scorebook& book) const {
    const FolderLock lock(folder_);
    check_revision(route, book);
    check_is_alive(route);
    nlohmann::json json = book;
    const std::string revision = runtime::digest(json.dump());
    json["revision"] = revision;
    write_stored(scorebook_path(route), std::move(json));
    book.revision = revision;
}

report::Json Store::reports(const std::string& route) const {
    report::Json all = report::Json::object();
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(work_folder(route), absent)) {
        try {
            const fs::path& path = entry.path();
            if (const auto stored = path.extension() == ".json" ? read_stored<nlohmann::json>(path) : std::nullopt) {
                all[path.stem().string()] = *stored;
            }
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the next save tells the cause.
        }
    }
    return all;
}

void Store::save_report(const std::string& route, const std::string& task, const std::string& rules,
                        const report::Json& result) const {
    const FolderLock lock(folder_);
    check_is_alive(route);
    const fs::path path = work_folder(route) / (task + ".json");
    // This throws for a file that is not ours to replace.
    read_stored<nlohmann::json>(path);
    write_stored(path, {{"rules", rules}, {"report", nlohmann::json(result)}});
}

}  // namespace ferz::studio
