#include "compiler/jit/jit.h"

#include <fmt/format.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>

#include <cstdlib>
#include <stdexcept>

#include "compiler/jit/native_code.h"
#include "compiler/jit/object_cache.h"
#include "compiler/jit/tiers.h"
#include "compiler/passes/lower.h"
#include "compiler/passes/print_program.h"

namespace ferz::jit {
namespace {

/// About twice those of chess.
constexpr std::int64_t most_awaited_operations = 24'000;

passes::Entries entries_for(const Options& options) {
    return {.perft = options.purpose != Purpose::Play,
            .play = options.purpose != Purpose::Perft,
            .count = options.purpose == Purpose::All,
            .playouts = options.playouts};
}

std::vector<std::string> cache_key(const ir::Game& game, const Options& options, const Processor& processor) {
    std::vector<std::string> key{loaded_builds(),
                                 processor.identity(),
                                 std::to_string(processor.target().lanes),
                                 std::to_string(static_cast<int>(options.purpose)),
                                 options.effort == Effort::Quick ? "quick" : "full",
                                 options.playouts ? "playouts" : "",
                                 game.name};
    key.insert(key.end(), game.sources.begin(), game.sources.end());
    for (const ir::Option& option : game.options) {
        key.push_back(option.name + "=" + option.value);
    }
    key.insert(key.end(), options.passes.disabled.begin(), options.passes.disabled.end());
    return key;
}

void check(LLVMErrorRef error) {
    if (error != nullptr) {
        const std::unique_ptr<char, void (*)(char*)> message(LLVMGetErrorMessage(error), LLVMDisposeErrorMessage);
        throw std::runtime_error(std::string("cannot load the compiled game: ") + message.get());
    }
}

}  // namespace

/// Object files, linked into this process by ORC.
struct CompiledGame::Code {
    Code() { check(LLVMOrcCreateLLJIT(&orc, nullptr)); }
    Code(const Code&) = delete;
    Code& operator=(const Code&) = delete;
    ~Code() { LLVMConsumeError(LLVMOrcDisposeLLJIT(orc)); }

    void add(const std::string& object) const {
        LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "game");
        check(LLVMOrcLLJITAddObjectFile(orc, LLVMOrcLLJITGetMainJITDylib(orc), buffer));
    }

    template <typename Pointer>
    void find(const char* name, Pointer& entry) const {
        LLVMOrcExecutorAddress address = 0;
        check(LLVMOrcLLJITLookup(orc, &address, name));
        entry =
            reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr): ORC gives addresses as numbers.
    }

    /// `table`, with the entry points that the objects define.
    ferz_game link(const std::vector<std::string>& objects, ferz_game table, passes::Entries entries, int lanes,
                   bool has_ending = true) const {
        for (const std::string& object : objects) {
            add(object);
        }
        find("ferz_list", table.list);
        find("ferz_make", table.make);
        if (entries.count) {
            find("ferz_count", table.count);
        }
        if (entries.perft) {
            find("ferz_count_after", table.count_after);
            find("ferz_sum_after", table.sum_after);
            table.lanes = lanes;
        }
        if (entries.playouts) {
            find("ferz_play_lanes", table.play_lanes);
            table.playout_lanes = lanes;
        }
        if (entries.play) {
            find("ferz_list_groups", table.list_groups);
            if (has_ending) {
                find("ferz_ending", table.ending);
            }
            find("ferz_threatened", table.threatened);
            find("ferz_claim", table.claim);
            find("ferz_rescore", table.rescore);
            find("ferz_changes", table.changes);
            find("ferz_advance", table.advance);
            find("ferz_status", table.status);
            find("ferz_status_after", table.status_after);
            find("ferz_attack_maps", table.attack_maps);
            find("ferz_attackers", table.attackers);
        }
        return table;
    }

    LLVMOrcLLJITRef orc = nullptr;
};

std::optional<std::filesystem::path> default_cache() {
    if (const char* chosen = std::getenv("FERZ_CACHE"); chosen != nullptr && *chosen != '\0') {
        return chosen;
    }
    for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "ferz"}, {"HOME", ".cache/ferz"}}) {
        // A relative path would load native code from wherever the program is run.
        if (const char* base = std::getenv(variable); base != nullptr && *base == '/') {
            const std::filesystem::path folder = std::filesystem::path(base) / below;
            std::error_code absent;
            std::filesystem::permissions(folder, std::filesystem::perms::group_all | std::filesystem::perms::others_all,
                                         std::filesystem::perm_options::remove, absent);
            return folder;
        }
    }
    return std::nullopt;
}

CompiledGame::CompiledGame(const ir::Game& game, const ferz_game& interpreted, const Options& options) {
    // This starts LLVM.
    const Processor processor(options);
    code_ = std::make_unique<Code>();
    const passes::Entries entries = entries_for(options);
    const int lanes = processor.target().lanes;
    std::optional<CacheEntry> cached;
    if (options.cache) {
        if (const auto objects = cached.emplace(*options.cache, cache_key(game, options, processor)).load()) {
            table_ = code_->link(*objects, interpreted, entries, lanes);
            from_cache_ = true;
            return;
        }
    }
    const std::shared_ptr<passes::Program> program = passes::lower(game, entries, options.passes);
    const auto compile = [=](Code& code, const CodeOptions& how) {
        const std::vector<std::string> objects = native_code(*program, processor, how);
        if (cached) {
            cached->store(objects);
        }
        return code.link(objects, interpreted, entries, lanes);
    };
    const bool is_tiered = options.effort == Effort::QuickFirst && program->operations > most_awaited_operations;
    const CodeOptions first{.cache = options.cache,
                            .is_quick = is_tiered || options.effort == Effort::Quick,
                            .is_stopped = [&] { return options.cancel != nullptr && *options.cancel; }};
    if (!is_tiered) {
        table_ = compile(*code_, first);
        return;
    }
    better_code_ = std::make_unique<Code>();
    // Whether there is any move takes as much code as listing them, so the first code leaves endings out.
    const std::optional<passes::TermId> ending = std::exchange(program->ending, std::nullopt);
    const std::vector<std::string> quick = native_code(*program, processor, first);
    program->ending = ending;
    tiers_ = std::make_unique<Tiers>(code_->link(quick, interpreted, entries, lanes, false),
                                     [this, compile, cache = options.cache](const std::stop_token& stop) {
                                         return compile(*better_code_,
                                                        {.cache = cache, .in_background = true, .is_stopped = [&] {
                                                             return stop.stop_requested();
                                                         }});
                                     });
    table_ = tiers_->table();
}

bool CompiledGame::is_provisional() const { return tiers_ && !tiers_->is_upgraded(); }

CompiledGame::~CompiledGame() = default;

std::string listing(const ir::Game& game, const Options& options, Listing kind) {
    const auto program = passes::lower(game, entries_for(options), options.passes);
    if (kind == Listing::Plans || kind == Listing::Explanation) {
        return kind == Listing::Plans ? passes::print_program(*program) : passes::explain(*program);
    }
    const CodeForm form = kind == Listing::Llvm ? CodeForm::Llvm : CodeForm::Assembly;
    return fmt::format("{}", fmt::join(native_code(*program, Processor(options), {form}), "\n"));
}

}  // namespace ferz::jit
