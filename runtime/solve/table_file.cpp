#include "runtime/solve/table_file.h"

#include <fmt/core.h>
#include <zstd.h>

#include <bit>
#include <filesystem>

#include "runtime/files/files.h"
#include "runtime/jobs/digest.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::solve {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view table_magic = "ferz-table ";
constexpr int table_version = 1;

template <typename T>
void add_frame(std::string& bytes, const std::vector<T>& items) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const std::size_t room = ZSTD_compressBound(items.size() * sizeof(T));
    const auto frame = std::make_unique_for_overwrite<char[]>(room);
    const std::size_t size = ZSTD_compress2(context.get(), frame.get(), room, items.data(), items.size() * sizeof(T));
    if (ZSTD_isError(size) != 0) {
        throw std::runtime_error(std::string("cannot compress a table: ") + ZSTD_getErrorName(size));
    }
    bytes.append(frame.get(), size);
}

/// False if it is damaged, or has more than `most` items.
template <typename T>
bool take_frame(std::string_view& bytes, std::vector<T>& items, std::size_t most) {
    const std::size_t packed = ZSTD_findFrameCompressedSize(bytes.data(), bytes.size());
    const std::uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    if (ZSTD_isError(packed) != 0 || size > most * sizeof(T) || size % sizeof(T) != 0) {
        return false;
    }
    items.resize(size / sizeof(T));
    const bool is_whole = ZSTD_decompress(items.data(), size, bytes.data(), packed) == size;
    bytes.remove_prefix(packed);
    return is_whole;
}

bool fits_board(const runtime::Board& board, const std::vector<Symmetry>& symmetries,
                const std::vector<Squares>& domains) {
    const auto is_on_board = [&](const Squares& domain) { return !domain.empty() && domain.within(board.squares); };
    const auto stays_on_board = [&](const Symmetry& symmetry) {
        return *std::ranges::max_element(symmetry) < board.cell_count();
    };
    return !symmetries.empty() && std::ranges::all_of(domains, is_on_board) &&
           std::ranges::all_of(symmetries, stays_on_board);
}

/// Takes the head of a file of this version. Nothing if it is damaged, or is not what the path says.
std::optional<Material> take_material(const TableRules& rules, const std::string& path, std::string_view& bytes) {
    std::vector<Material> material;
    if (!runtime::take(bytes, fmt::format("{}{}\n{}\n", table_magic, table_version, rules.digest)) ||
        !take_frame(bytes, material, 1) || material.empty() ||
        *std::ranges::max_element(material[0].codes) > 2 * rules.game.description().kinds.size() ||
        std::filesystem::path(path).filename() != table_file_name(rules, material[0])) {
        return std::nullopt;
    }
    return material[0];
}

}  // namespace

std::string table_file_prefix(const TableRules& rules) {
    const auto [parts, whole] = rules.facts.shares.front();
    return fmt::format("{}-{}{}-", runtime::percent_escaped(rules.game.description().name, "/"), rules.digest,
                       parts == whole ? "" : fmt::format("+{}of{}", parts, whole));
}

std::string table_file_name(const TableRules& rules, const Material& material) {
    std::string name = table_file_prefix(rules) + material_name(rules.game, material);
    for (std::size_t i = 0; i < material.numbers.size(); ++i) {
        name += material.numbers[i] == 0 ? "" : fmt::format("-{}x{:x}", i, material.numbers[i]);
    }
    return name + ".table";
}

void write_table(const TableRules& rules, const Table& table, const std::string& path) {
    std::string bytes = fmt::format("{}{}\n{}\n", table_magic, table_version, rules.digest);
    add_frame(bytes, std::vector{table.material});
    add_frame(bytes, table.index.symmetries());
    add_frame(bytes, table.index.domains());
    add_frame(bytes, table.palette);
    add_frame(bytes, table.low);
    add_frame(bytes, table.high);
    runtime::write_bytes(path, bytes);
}

std::optional<Material> read_table_material(const TableRules& rules, const std::string& path) {
    constexpr std::size_t longest_head = 1024;
    const std::string head = runtime::read_bytes(path, longest_head);
    std::string_view bytes = head;
    return take_material(rules, path, bytes);
}

std::shared_ptr<const Table> read_table(const TableRules& rules, const std::string& path) {
    const std::string file = runtime::read_bytes(path);
    std::string_view bytes = file;
    const std::int64_t version = runtime::take(bytes, table_magic) ? runtime::take_number(bytes).value_or(0) : 0;
    if (version > table_version) {
        throw runtime::InputError(
            fmt::format("this table is of version {}, and needs a later Ferz; delete it, or name another folder",
                        version),
            path);
    }
    const runtime::Description& description = rules.game.description();
    bytes = file;
    const std::optional<Material> material = take_material(rules, path, bytes);
    std::vector<Symmetry> symmetries;
    std::vector<Squares> domains;
    if (!material || !take_frame(bytes, symmetries, UINT8_MAX) || !take_frame(bytes, domains, max_pieces) ||
        material->size() != std::ssize(domains) || !fits_board(description.board, symmetries, domains)) {
        return nullptr;
    }
    auto table = std::make_shared<Table>(
        Table{*material, Index(description.board.cell_count(), std::move(symmetries), std::move(domains))});
    const std::size_t size = 2 * table->index.size();
    if (!take_frame(bytes, table->palette, UINT16_MAX + 1) || !take_frame(bytes, table->low, size) ||
        !take_frame(bytes, table->high, size) || table->low.size() != size ||
        (!table->high.empty() && table->high.size() != size) || !bytes.empty()) {
        return nullptr;
    }
    // No entry can then point past it.
    table->palette.resize(table->high.empty() ? UINT8_MAX + 1 : UINT16_MAX + 1);
    return table;
}

}  // namespace ferz::solve
