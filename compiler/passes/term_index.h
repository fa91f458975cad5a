#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ferz::passes {

enum class TermId : std::uint32_t {};

/// Finds a term by its hash. Planning asks millions of times, and the standard tables' linked nodes miss the cache.
class TermIndex {
public:
    /// The term with this hash that `matches` accepts.
    template <typename Matches>
    std::optional<TermId> find(std::uint64_t hash, const Matches& matches) const {
        const std::uint32_t tag = tag_of(hash);
        for (std::size_t at = home(tag); slots_[at].tag != 0; at = next(at)) {
            if (slots_[at].tag == tag && matches(slots_[at].id)) {
                return slots_[at].id;
            }
        }
        return std::nullopt;
    }

    void add(std::uint64_t hash, TermId id) {
        if (2 * ++size_ > slots_.size()) {
            for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
                if (slot.tag != 0) {
                    place(slot);
                }
            }
        }
        place({tag_of(hash), id});
    }

private:
    struct Slot {
        /// 0 for an empty slot.
        std::uint32_t tag = 0;
        TermId id{};
    };

    static std::uint32_t tag_of(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32U) | 1U; }
    std::size_t home(std::uint32_t tag) const { return (std::uint64_t{tag} * slots_.size()) >> 32U; }
    std::size_t next(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }

    void place(Slot slot) {
        std::size_t at = home(slot.tag);
        while (slots_[at].tag != 0) {
            at = next(at);
        }
        slots_[at] = slot;
    }

    /// A power of two, and at most half full.
    std::vector<Slot> slots_ = std::vector<Slot>(1024);
    std::size_t size_ = 0;
};

}  // namespace ferz::passes
