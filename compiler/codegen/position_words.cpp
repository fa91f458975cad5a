#include "compiler/codegen/position_words.h"

#include "runtime/game/position.h"

namespace ferz::codegen {

llvm::Value* PositionWords::load_word(llvm::Value* position, int word) {
    llvm::Value* row = builder_.CreateAlignedLoad(word_type_, address(position, word), llvm::Align(8));
    if (source_halves_ == nullptr) {
        return row;
    }
    // LLVM makes one permutation of this.
    auto* halves_type = llvm::cast<llvm::FixedVectorType>(source_halves_->getType());
    llvm::Value* halves = builder_.CreateBitCast(row, halves_type);
    llvm::Value* permuted = llvm::PoisonValue::get(halves_type);
    for (unsigned half = 0; half < halves_type->getNumElements(); ++half) {
        llvm::Value* source = builder_.CreateExtractElement(source_halves_, half);
        permuted = builder_.CreateInsertElement(permuted, builder_.CreateExtractElement(halves, source), half);
    }
    return builder_.CreateBitCast(permuted, word_type_);
}

void PositionWords::read_from_lanes(llvm::Value* lanes) {
    llvm::Value* low = builder_.CreateShl(lanes, 1);
    llvm::Value* both = builder_.CreateOr(low, builder_.CreateShl(builder_.CreateOr(low, 1), 32));
    const unsigned count = llvm::cast<llvm::FixedVectorType>(word_type_)->getNumElements();
    source_halves_ = builder_.CreateBitCast(both, llvm::FixedVectorType::get(builder_.getInt32Ty(), 2 * count));
}

void PositionWords::copy(llvm::Value* to, llvm::Value* from) {
    builder_.CreateMemCpyInline(to, llvm::Align(8), from, llvm::Align(8), builder_.getInt64(8ULL * layout_.words));
}

Words PositionWords::load(llvm::Value* position, ir::VariableId id) {
    const ir::Place& place = layout_[id];
    if (game_[id].is_set()) {
        return load_set(address(position, place.word));
    }
    llvm::Value* stored = builder_.CreateAnd(builder_.CreateLShr(load_word(position, place.word), place.shift),
                                             llvm::maskTrailingOnes<std::uint64_t>(place.bits));
    return {builder_.CreateAdd(stored, llvm::ConstantInt::getSigned(word_type_, game_[id].least))};
}

void PositionWords::store(llvm::Value* position, const std::map<int, llvm::Value*>& words) {
    for (const auto& [word, bits] : words) {
        builder_.CreateAlignedStore(bits, address(position, word), llvm::Align(8));
    }
}

llvm::Value* PositionWords::numbers_differ(llvm::Value* one, llvm::Value* other,
                                           const std::vector<ir::VariableId>& numbers) {
    std::map<int, std::uint64_t> masks;
    for (const ir::VariableId id : numbers) {
        masks[layout_[id].word] |= llvm::maskTrailingOnes<std::uint64_t>(layout_[id].bits) << layout_[id].shift;
    }
    llvm::Value* changed = builder_.getInt64(0);
    for (const auto& [word, mask] : masks) {
        changed = builder_.CreateOr(
            builder_.CreateAnd(builder_.CreateXor(load_word(one, word), load_word(other, word)), mask), changed);
    }
    return builder_.CreateIsNotNull(changed);
}

llvm::Value* PositionWords::key(llvm::Value* position) {
    const auto salted = [&](int word) {
        llvm::Value* bits = word < layout_.identity_words ? load_word(position, word) : builder_.getInt64(0);
        return builder_.CreateZExt(builder_.CreateXor(bits, runtime::key_salt(word)), builder_.getInt128Ty());
    };
    llvm::Value* sum = builder_.getInt64(0);
    for (int word = 0; word < layout_.identity_words; word += 2) {
        llvm::Value* left = salted(word);
        llvm::Value* product = builder_.CreateMul(left, salted(word + 1));
        llvm::Value* folded = builder_.CreateXor(builder_.CreateLShr(product, 64), product);
        sum = builder_.CreateAdd(builder_.CreateTrunc(folded, builder_.getInt64Ty()), sum);
    }
    return sum;
}

Words PositionWords::load_set(llvm::Value* words) {
    Words set;
    for (int i = 0; i < game_.board.word_count(); ++i) {
        set.push_back(load_word(words, i));
    }
    return set;
}

void PositionWords::store_set(llvm::Value* sets, llvm::Value* index, const Words& set) {
    llvm::Value* words = builder_.CreateGEP(llvm::ArrayType::get(builder_.getInt64Ty(), set.size()), sets, index);
    for (int i = 0; i < game_.board.word_count(); ++i) {
        builder_.CreateStore(set[i], address(words, i));
    }
}

std::map<int, llvm::Value*> PositionWords::pack(const std::vector<ir::VariableId>& variables,
                                                const std::function<Words(ir::VariableId)>& value) {
    std::map<int, llvm::Value*> words;
    for (const ir::VariableId id : variables) {
        if (game_[id].is_set()) {
            int word = layout_[id].word;
            for (llvm::Value* bits : value(id)) {
                words[word++] = bits;
            }
        } else if (layout_[id].bits > 0) {
            words[layout_[id].word] = nullptr;
        }
    }
    for (std::size_t i = 0; i < game_.variables.size(); ++i) {
        const ir::Place& place = layout_.places[i];
        if (place.bits > 0 && words.contains(place.word)) {
            llvm::Value* number = value(static_cast<ir::VariableId>(i))[0];
            llvm::Value* least = llvm::ConstantInt::getSigned(number->getType(), game_.variables[i].least);
            llvm::Value* field = builder_.CreateShl(builder_.CreateSub(number, least), place.shift);
            llvm::Value*& word = words[place.word];
            word = word == nullptr ? field : builder_.CreateOr(word, field);
        }
    }
    return words;
}

}  // namespace ferz::codegen
