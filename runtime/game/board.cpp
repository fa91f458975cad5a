#include "runtime/game/board.h"

#include <algorithm>

#include "runtime/text/text.h"

namespace ferz::runtime {
namespace {

std::string shared_by_half(const std::vector<std::string>& parts) {
    const auto is_shared = [&](const std::string& part) {
        return !part.empty() && 2 * std::ranges::count(parts, part) >= std::max<std::ptrdiff_t>(std::ssize(parts), 3);
    };
    const auto found = std::ranges::find_if(parts, is_shared);
    return found != parts.end() ? *found : "";
}

}  // namespace

std::optional<Square> Board::square_at(Offset place) const {
    const auto [file, rank, layer] = place;
    const bool is_inside = file >= 0 && file < files && rank >= 0 && rank < ranks && layer >= 0 && layer < layers;
    return is_inside && squares.contains(at(file, rank, layer)) ? std::optional(at(file, rank, layer)) : std::nullopt;
}

Board::Cell Board::cell(Square square) const {
    return cells.empty() ? Cell{.x = 2 * file(square), .y = 2 * rank(square)}
                         : cells[(rank(square) * files) + file(square)];
}

std::string Board::name(Square square) const {
    if (!names.empty()) {
        return names[slot(square)];
    }
    const char letter = static_cast<char>('a' + file(square));
    const int number = rank(square) + 1;
    return number < 10 ? std::string{letter, static_cast<char>('0' + number)} : letter + std::to_string(number);
}

std::pair<std::string, std::string> Board::name_parts(Square square) const {
    const std::string whole = name(square);
    const auto digits = std::find_if_not(whole.rbegin(), whole.rend(), is_digit).base();
    return {{whole.begin(), digits}, {digits, whole.end()}};
}

std::string Board::file_label(int file, int layer) const {
    if (names.empty()) {
        return {static_cast<char>('a' + file)};
    }
    std::vector<std::string> parts;
    for (int row = 0; row < ranks; ++row) {
        if (const auto square = square_at({file, row, layer})) {
            parts.push_back(name_parts(*square).first);
        }
    }
    return shared_by_half(parts);
}

std::string Board::rank_label(int rank) const {
    if (names.empty()) {
        return std::to_string(rank + 1);
    }
    std::vector<std::string> parts;
    for (int column = 0; column < files; ++column) {
        if (const auto square = square_at({column, rank, 0})) {
            parts.push_back(name_parts(*square).second);
        }
    }
    return shared_by_half(parts);
}

Squares Board::namesakes(Square square) const {
    Squares all(square);
    for (int level = 0; layers > 1 && names.empty() && level < layers; ++level) {
        all.insert(at(file(square), rank(square), level));
    }
    return all;
}

std::optional<Square> Board::take_square(std::string_view& text) const {
    if (!names.empty()) {
        std::optional<Square> longest;
        for (const Square square : squares) {
            const std::string& own = names[slot(square)];
            if (!text.starts_with(own)) {
                continue;
            }
            const bool ends_there = own.size() >= text.size() || !is_digit(own.back()) || !is_digit(text[own.size()]);
            if (ends_there && (!longest || own.size() > names[slot(*longest)].size())) {
                longest = square;
            }
        }
        text.remove_prefix(longest ? names[slot(*longest)].size() : 0);
        return longest;
    }
    if (text.size() < 2 || text[0] < 'a' || text[0] >= 'a' + files || text[1] == '0') {
        return std::nullopt;
    }
    std::string_view rest = text.substr(1);
    const auto number = take_number(rest);
    if (!number || *number > ranks) {
        return std::nullopt;
    }
    const Square square = at(text[0] - 'a', static_cast<int>(*number) - 1);
    text = rest;
    return square;
}

}  // namespace ferz::runtime
