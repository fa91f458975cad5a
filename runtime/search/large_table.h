#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace ferz::search {

/// Asks for huge pages, without which nearly every look at a large table also misses the processor's page cache.
template <typename T>
struct HugePageAllocator {
    using value_type = T;
    static constexpr std::size_t page_bytes = std::size_t{2} << 20U;

    HugePageAllocator() = default;
    template <typename Other>
    explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

    T* allocate(std::size_t count) {
        void* memory = ::operator new(count * sizeof(T), std::align_val_t{page_bytes});
#ifdef MADV_HUGEPAGE
        // Only advice: the table works as well without.
        madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
#endif
        return static_cast<T*>(memory);
    }
    void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, std::align_val_t{page_bytes}); }

    bool operator==(const HugePageAllocator&) const = default;
};

template <typename T>
using LargeTable = std::vector<T, HugePageAllocator<T>>;

}  // namespace ferz::search
