#pragma once

#include <atomic>
#include <stdexcept>

namespace ferz::interp {

class Interrupted : public std::runtime_error {
public:
    Interrupted() : std::runtime_error("interrupted") {}
};

/// Rules can make one position's moves take hours to find. Once the flag that a thread has put here is set, the
/// interpreter throws Interrupted on that thread. The game stays usable. The driver stops compiling for it too.
inline thread_local const std::atomic<bool>* interruption = nullptr;

inline void check_interruption() {
    if (interruption != nullptr && interruption->load(std::memory_order_relaxed)) {
        throw Interrupted();
    }
}

}  // namespace ferz::interp
