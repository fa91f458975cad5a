#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <tuple>
#include <utility>

namespace ferz::interp {

/// A value: a set of squares in as many words as the board takes, or a number or condition in the first word.
template <int Words>
struct Bits {
    std::array<std::uint64_t, Words> words{};

    static Bits load(const std::uint64_t* source) {
        return each([&](int i) { return source[i]; });
    }
    void store(std::uint64_t* target) const {
        for (int i = 0; i < Words; ++i) {
            target[i] = words[i];
        }
    }

    static Bits of_number(std::uint64_t number) { return {{number}}; }
    static Bits of_square(unsigned square) {
        Bits result;
        result.words[square / 64] = std::uint64_t{1} << (square % 64);
        return result;
    }

    bool any() const {
        return std::apply([](auto... word) { return (word | ...) != 0; }, words);
    }
    int count() const {
        int total = 0;
        for (const std::uint64_t word : words) {
            total += std::popcount(word);
        }
        return total;
    }

    /// Takes the lowest square out of a set that is not empty.
    unsigned pop() {
        unsigned i = 0;
        while (i + 1 < Words && words[i] == 0) {
            ++i;
        }
        const unsigned square = (64 * i) + std::countr_zero(words[i]);
        words[i] &= words[i] - 1;
        return square;
    }

    /// Each square's number raised by `distance`, which keeps them all within the words.
    Bits shifted(int distance) const {
        // So no bit wraps round, and a rotation serves for both directions.
        if constexpr (Words == 1) {
            return {{std::rotl(words[0], distance)}};
        }
        // With every index a constant, the words stay in registers.
        Bits from = *this;
        for (; distance < 0; distance += 64) {
            from = from.rotated_by_words<Words - 1>();
        }
        for (; distance >= 64; distance -= 64) {
            from = from.rotated_by_words<1>();
        }
        const Bits below = from.rotated_by_words<1>();
        return each([&](int i) { return (from.words[i] << distance) | (below.words[i] >> 1U >> (63 - distance)); });
    }

    friend Bits operator|(const Bits& a, const Bits& b) {
        return each([&](int i) { return a.words[i] | b.words[i]; });
    }
    friend Bits operator&(const Bits& a, const Bits& b) {
        return each([&](int i) { return a.words[i] & b.words[i]; });
    }
    friend Bits operator-(const Bits& a, const Bits& b) {
        return each([&](int i) { return a.words[i] & ~b.words[i]; });
    }

private:
    /// Spelt out word by word: as a loop it would go through memory.
    [[gnu::always_inline]] static Bits each(const auto& word) {
        return [&]<int... Index>(std::integer_sequence<int, Index...>) {
            return Bits{{word(Index)...}};
        }(std::make_integer_sequence<int, Words>());
    }

    template <int Count>
    Bits rotated_by_words() const {
        return each([&](int i) { return words[(i + Words - Count) % Words]; });
    }
};

}  // namespace ferz::interp
