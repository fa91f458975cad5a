#pragma once

#include <map>

#include "compiler/codegen/bitboards.h"
#include "compiler/ir/layout.h"

namespace ferz::codegen {

/// Emits the loads and stores of a position's variables.
class PositionWords {
public:
    /// With several lanes, each word of a position is a row with one for each lane.
    PositionWords(Builder& builder, const ir::Game& game, int lanes = 1)
        : builder_(builder),
          game_(game),
          layout_(ir::lay_out(game)),
          word_type_(Bitboards(builder, game.board, lanes).word_type()) {}

    int size() const { return layout_.words; }
    llvm::Value* load_word(llvm::Value* position, int word);
    /// From now on, each lane loads from the lane that `lanes` gives it.
    void read_from_lanes(llvm::Value* lanes);

    void copy(llvm::Value* to, llvm::Value* from);
    Words load(llvm::Value* position, ir::VariableId id);
    void store(llvm::Value* position, const std::map<int, llvm::Value*>& words);
    llvm::Value* numbers_differ(llvm::Value* one, llvm::Value* other, const std::vector<ir::VariableId>& numbers);
    /// `runtime::position_key`.
    llvm::Value* key(llvm::Value* position);
    Words load_set(llvm::Value* words);
    /// Into an array of sets.
    void store_set(llvm::Value* sets, llvm::Value* index, const Words& set);
    /// The words that hold one of `variables`, by number, at any number of lanes. `value` gives any variable of such a
    /// word.
    std::map<int, llvm::Value*> pack(const std::vector<ir::VariableId>& variables,
                                     const std::function<Words(ir::VariableId)>& value);

private:
    llvm::Value* address(llvm::Value* position, int word) {
        return builder_.CreateConstGEP1_32(word_type_, position, word);
    }

    Builder& builder_;
    const ir::Game& game_;
    const ir::Layout layout_;
    llvm::Type* word_type_;
    /// AVX2 can permute only half words by a vector of places.
    llvm::Value* source_halves_ = nullptr;
};

}  // namespace ferz::codegen
