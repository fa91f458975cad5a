#include "compiler/codegen/bitboards.h"

#include <fmt/core.h>
#include <llvm/IR/Module.h>

#include <deque>
#include <map>

namespace ferz::codegen {

using llvm::Value;

namespace {

/// A set of up to this many words is sometimes one integer. LLVM is very slow to compile wider ones.
constexpr int joined_words = 2;

bool is_zero(const Value* word) {
    const auto* constant = llvm::dyn_cast<llvm::Constant>(word);
    return constant != nullptr && constant->isNullValue();
}

}  // namespace

Bitboards::Bitboards(Builder& builder, const ir::Board& board, int lanes)
    : builder_(builder), board_(board), words_(board.word_count()), lanes_(lanes), word_type_(builder.getInt64Ty()) {
    if (lanes > 1) {
        word_type_ = llvm::FixedVectorType::get(word_type_, lanes);
    }
}

Value* Bitboards::any(Value* condition) {
    return lanes_ == 1 ? condition
                       : builder_.CreateIsNotNull(builder_.CreateBitCast(condition, builder_.getIntNTy(lanes_)));
}

Words Bitboards::constant(const ir::Squares& squares) const {
    Words set;
    for (int i = 0; i < words_; ++i) {
        set.push_back(llvm::ConstantInt::get(word_type_, squares.words.at(i)));
    }
    return set;
}

Words Bitboards::combine(llvm::Instruction::BinaryOps op, const Words& a, const Words& b) {
    Words result;
    for (std::size_t i = 0; i < a.size(); ++i) {
        // The quick back end folds nothing.
        if (is_zero(a[i]) || is_zero(b[i])) {
            result.push_back(is_zero(a[i]) == (op == llvm::Instruction::And) ? a[i] : b[i]);
        } else {
            result.push_back(builder_.CreateBinOp(op, a[i], b[i]));
        }
    }
    return result;
}

Words Bitboards::known_within(Words set, const ir::Squares& squares) const {
    for (int i = 0; i < words_; ++i) {
        set[i] = squares.words.at(i) == 0 ? number(0) : set[i];
    }
    return set;
}

Words Bitboards::invert(const Words& set) { return toggle(set, Words(words_, number(-1))); }

Words Bitboards::select(Value* condition, const Words& then, const Words& otherwise) {
    Words result;
    for (std::size_t i = 0; i < then.size(); ++i) {
        result.push_back(builder_.CreateSelect(condition, then[i], otherwise[i]));
    }
    return result;
}

Value* Bitboards::some(const Words& set) { return builder_.CreateIsNotNull(builder_.CreateOr(set)); }

Value* Bitboards::count(const Words& set) {
    Value* total = number(0);
    for (Value* word : set) {
        total = builder_.CreateAdd(builder_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, word), total);
    }
    return total;
}

Value* Bitboards::count_together(const std::vector<Words>& sets) {
    std::deque<Value*> column;
    for (const Words& set : sets) {
        column.insert(column.end(), set.begin(), set.end());
    }
    Value* total = number(0);
    for (int place = 0; !column.empty(); ++place) {
        std::deque<Value*> carries;
        while (column.size() >= 3) {
            Value* differ = builder_.CreateXor(column[1], column[2]);
            carries.push_back(
                builder_.CreateOr(builder_.CreateAnd(column[1], column[2]), builder_.CreateAnd(differ, column[0])));
            column.push_back(builder_.CreateXor(differ, column[0]));
            column.erase(column.begin(), column.begin() + 3);
        }
        total = builder_.CreateAdd(builder_.CreateShl(count(Words(column.begin(), column.end())), place), total);
        column = std::move(carries);
    }
    return total;
}

Words Bitboards::without_lowest(const Words& set) {
    Words rest;
    Value* below = nullptr;
    for (Value* word : set) {
        Value* cleared = builder_.CreateAnd(word, builder_.CreateAdd(word, number(-1)));
        rest.push_back(below == nullptr ? cleared : builder_.CreateSelect(builder_.CreateIsNull(below), cleared, word));
        below = below == nullptr ? word : builder_.CreateOr(below, word);
    }
    return rest;
}

Words Bitboards::lowest(const Words& set) { return toggle(set, without_lowest(set)); }

Words Bitboards::square(Value* index) {
    Value* bit = builder_.CreateShl(number(1), builder_.CreateAnd(index, number(63)));
    if (words_ == 1) {
        return {bit};
    }
    Words set;
    for (int i = 0; i < words_; ++i) {
        set.push_back(
            builder_.CreateSelect(builder_.CreateICmpEQ(builder_.CreateLShr(index, 6), number(i)), bit, number(0)));
    }
    return set;
}

Value* Bitboards::join(const Words& set) {
    llvm::Type* wide = builder_.getIntNTy(64 * words_);
    Value* joined = builder_.CreateZExt(set[0], wide);
    for (int i = 1; i < words_; ++i) {
        joined = builder_.CreateOr(joined, builder_.CreateShl(builder_.CreateZExt(set[i], wide), 64ULL * i));
    }
    return joined;
}

Words Bitboards::split(Value* wide) {
    Words set;
    for (int i = 0; i < words_; ++i) {
        set.push_back(builder_.CreateTrunc(i == 0 ? wide : builder_.CreateLShr(wide, 64ULL * i), word_type_));
    }
    return set;
}

Value* Bitboards::index(const Words& set) {
    if (lanes_ > 1 || words_ > joined_words) {
        Value* found = nullptr;
        for (int i = words_ - 1; i >= 0; --i) {
            Value* within = builder_.CreateAdd(
                builder_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, set[i], builder_.getFalse()), number(64LL * i));
            found = found == nullptr ? within : builder_.CreateSelect(builder_.CreateIsNull(set[i]), found, within);
        }
        return found;
    }
    return builder_.CreateTrunc(builder_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, join(set), builder_.getFalse()),
                                word_type_);
}

Value* Bitboards::nth_bit(Value* word, Value* n) {
    // By k: the number of bits in each field of 2^k.
    std::vector<Value*> counts{word};
    for (unsigned width = 1; width < 32; width *= 2) {
        const std::uint64_t low_halves = ~0ULL / ((1ULL << width) + 1);
        counts.push_back(builder_.CreateAdd(builder_.CreateAnd(counts.back(), low_halves),
                                            builder_.CreateAnd(builder_.CreateLShr(counts.back(), width), low_halves)));
    }
    Value* place = number(0);
    for (unsigned width = 32; width > 0; width /= 2) {
        Value* below = builder_.CreateAnd(builder_.CreateLShr(counts.back(), place), (1ULL << width) - 1);
        counts.pop_back();
        Value* is_below = builder_.CreateICmpSLT(n, below);
        n = builder_.CreateSub(n, builder_.CreateSelect(is_below, number(0), below));
        place = builder_.CreateOr(place, builder_.CreateSelect(is_below, number(0), number(width)));
    }
    return place;
}

Words Bitboards::shift(const Words& set, int distance) {
    const int whole = distance >= 0 ? distance / 64 : -((63 - distance) / 64);
    const int bits = distance - (64 * whole);
    const auto word = [&](int i) { return i >= 0 && i < words_ && !is_zero(set[i]) ? set[i] : nullptr; };
    Words result;
    for (int i = 0; i < words_; ++i) {
        Value* high = word(i - whole);
        Value* low = bits == 0 ? nullptr : word(i - whole - 1);
        if (high != nullptr && low != nullptr) {
            // The optimiser makes this a funnel shift, which the quick back end would be slow to compile.
            result.push_back(builder_.CreateOr(builder_.CreateShl(high, bits), builder_.CreateLShr(low, 64 - bits)));
        } else if (low != nullptr) {
            result.push_back(builder_.CreateLShr(low, 64 - bits));
        } else {
            result.push_back(high == nullptr ? number(0) : builder_.CreateShl(high, bits));
        }
    }
    return result;
}

Words Bitboards::keep_landings(const Words& set, ir::Offset offset, const ir::Board& grid) {
    ir::Squares strays;
    for (const ir::Square from : grid.squares) {
        const int bit = ir::index(from) + distance(offset);
        if (bit >= 0 && bit < 64 * words_ && !grid.step(from, offset)) {
            strays.insert(static_cast<ir::Square>(bit));
        }
    }
    return both(set, invert(constant(strays)));
}

Words Bitboards::step(const Words& set, ir::Offset offset, const ir::Board& grid) {
    return keep_landings(shift(set, distance(offset)), offset, grid);
}

Words Bitboards::spread(const Words& set, const std::vector<ir::Offset>& offsets) {
    // Leaps that differ only sideways share one shift up or down the board, which may start from a hole.
    std::map<ir::Offset, std::vector<int>> rows;
    for (const ir::Offset offset : offsets) {
        rows[{0, offset.rank, offset.layer}].push_back(offset.file);
    }
    ir::Board grid = board_;
    for (int cell = 0; cell < grid.cell_count(); ++cell) {
        grid.squares.insert(static_cast<ir::Square>(cell));
    }
    Words reached = constant({});
    for (auto& [row, files] : rows) {
        if (files.size() == 1) {
            reached = either(step(set, {files[0], row.rank, row.layer}, grid), reached);
            continue;
        }
        std::ranges::stable_partition(files, [](int file) { return file != 0; });
        Words sideways = constant({});
        for (const int file : files) {
            sideways = either(step(set, {file, 0, 0}, grid), sideways);
        }
        reached = either(step(sideways, row, grid), reached);
    }
    return grid.squares == board_.squares ? reached : both(reached, constant(board_.squares));
}

Words Bitboards::ride(const Words& set, ir::Offset offset, const Words& through, const ir::Squares& passable) {
    if (words_ == 1 && distance(offset) == 1 && offset.file == 1) {
        // A carry runs along a rank by itself, and stops on the first square that is not open.
        const Words first = step(set, offset, board_);
        const Words open = both(through, step(constant(board_.squares), -offset, board_));
        return either(first, toggle({builder_.CreateAdd(both(first, open)[0], open[0])}, open));
    }
    int longest = 0;
    for (const ir::Square from : board_.squares) {
        int steps = 0;
        for (auto at = board_.step(from, offset); at;
             at = passable.contains(*at) ? board_.step(*at, offset) : std::nullopt) {
            ++steps;
        }
        longest = std::max(longest, steps);
    }
    // A Kogge-Stone fill: each round doubles the squares crossed.
    Words reached = set;
    Words open = keep_landings(through, offset, board_);
    for (int stride = 1; stride < longest; stride *= 2) {
        if (stride > 1) {
            open = both(open, shift(open, distance(offset) * stride / 2));
        }
        reached = either(reached, both(open, shift(reached, distance(offset) * stride)));
    }
    return step(reached, offset, board_);
}

Words Bitboards::look_up(Value* index, const std::vector<ir::Offset>& offsets, bool rides) {
    std::string name = rides ? "ray" : "leaps";
    for (const ir::Offset offset : offsets) {
        name += fmt::format(".{}_{}_{}", offset.file, offset.rank, offset.layer);
    }
    llvm::Module& module = *builder_.GetInsertBlock()->getModule();
    llvm::GlobalVariable* table = module.getNamedGlobal(name);
    if (table == nullptr) {
        std::vector<std::uint64_t> entries(static_cast<std::size_t>((64 * words_) + 1) * words_);
        for (const ir::Square from : board_.squares) {
            ir::Squares reached;
            for (const ir::Offset offset : offsets) {
                for (auto at = board_.step(from, offset); at; at = rides ? board_.step(*at, offset) : std::nullopt) {
                    reached.insert(*at);
                }
            }
            std::copy_n(reached.words.begin(), words_, &entries[static_cast<std::size_t>(ir::index(from)) * words_]);
        }
        llvm::Constant* data = llvm::ConstantDataArray::get(module.getContext(), entries);
        table = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(name, data->getType()));
        table->setInitializer(data);
        table->setConstant(true);
        table->setLinkage(llvm::GlobalValue::PrivateLinkage);
    }
    Words set;
    for (int i = 0; i < words_; ++i) {
        Value* entry = builder_.CreateInBoundsGEP(llvm::ArrayType::get(word_type_, words_), table, {index, number(i)});
        set.push_back(builder_.CreateLoad(word_type_, entry));
    }
    return set;
}

Words Bitboards::spread_from(Value* index, const std::vector<ir::Offset>& offsets) {
    return look_up(index, offsets, false);
}

Words Bitboards::up_to_lowest(const Words& set) {
    const auto mask = [this](Value* bits) {
        return builder_.CreateXor(bits, builder_.CreateAdd(bits, llvm::Constant::getAllOnesValue(bits->getType())));
    };
    if (words_ <= joined_words) {
        return split(mask(join(set)));
    }
    Words masks{mask(set[0])};
    Value* below = set[0];
    for (int i = 1; i < words_; ++i) {
        masks.push_back(builder_.CreateSelect(builder_.CreateIsNull(below), mask(set[i]), number(0)));
        below = builder_.CreateOr(below, set[i]);
    }
    return masks;
}

Value* Bitboards::highest_index(const Words& set) {
    const auto highest = [this](Value* bits, int last) {
        Value* above =
            builder_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, builder_.CreateOr(bits, 1), builder_.getTrue());
        return builder_.CreateSub(number(last), builder_.CreateTrunc(above, word_type_));
    };
    if (words_ <= joined_words) {
        return highest(join(set), (64 * words_) - 1);
    }
    Value* found = highest(set[0], 63);
    for (int i = 1; i < words_; ++i) {
        found = builder_.CreateSelect(builder_.CreateIsNull(set[i]), found, highest(set[i], (64 * i) + 63));
    }
    return found;
}

Words Bitboards::ride_from(Value* index, ir::Offset offset, const Words& through) {
    const Words ray = look_up(index, {offset}, true);
    const Words blockers = both(ray, invert(through));
    if (distance(offset) > 0) {
        return both(ray, up_to_lowest(blockers));
    }
    // Going down, the ray ends at the highest blocker, and all that is beyond it is that square's own ray.
    return toggle(ray, look_up(highest_index(blockers), {offset}, true));
}

}  // namespace ferz::codegen
