#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "compiler/ir/expr.h"

namespace ferz::codegen {

using Builder = llvm::IRBuilder<>;
/// A set, one value for each 64 squares; or a lone number or condition. With lanes, each value is a vector.
using Words = llvm::SmallVector<llvm::Value*, 4>;

/// Emits operations on sets of squares, for any board and any number of lanes.
class Bitboards {
public:
    Bitboards(Builder& builder, const ir::Board& board, int lanes);

    int lanes() const { return lanes_; }
    llvm::Type* word_type() const { return word_type_; }
    llvm::Type* condition_type() const { return word_type_->getWithNewBitWidth(1); }
    llvm::Value* number(std::int64_t value) const { return llvm::ConstantInt::getSigned(word_type_, value); }
    llvm::Value* truth(bool value) const { return llvm::ConstantInt::getBool(condition_type(), value); }
    llvm::Value* broadcast(llvm::Value* scalar) {
        return lanes_ == 1 ? scalar : builder_.CreateVectorSplat(lanes_, scalar);
    }
    /// Whether the condition holds in some lane.
    llvm::Value* any(llvm::Value* condition);

    Words constant(const ir::Squares& squares) const;
    Words both(const Words& a, const Words& b) { return combine(llvm::Instruction::And, a, b); }
    Words either(const Words& a, const Words& b) { return combine(llvm::Instruction::Or, a, b); }
    Words toggle(const Words& a, const Words& b) { return combine(llvm::Instruction::Xor, a, b); }
    /// The set, with a constant for each word that `squares` rule out.
    Words known_within(Words set, const ir::Squares& squares) const;
    /// Leaves the bits beyond the board set, so it suits only a mask.
    Words invert(const Words& set);
    Words complement(const Words& set) { return toggle(set, constant(board_.squares)); }
    Words select(llvm::Value* condition, const Words& then, const Words& otherwise);
    llvm::Value* some(const Words& set);
    llvm::Value* count(const Words& set);
    /// The sum of the counts. It adds the sets bit by bit first, and so needs few population counts.
    llvm::Value* count_together(const std::vector<Words>& sets);
    Words lowest(const Words& set);
    Words without_lowest(const Words& set);
    Words square(llvm::Value* index);
    /// The lowest square's number, or one past the last word for an empty set.
    llvm::Value* index(const Words& set);
    /// The number of a word's n-th set bit, from 0.
    llvm::Value* nth_bit(llvm::Value* word, llvm::Value* n);

    Words spread(const Words& set, const std::vector<ir::Offset>& offsets);
    /// `through` lies within `passable`.
    Words ride(const Words& set, ir::Offset offset, const Words& through, const ir::Squares& passable);
    /// The same from one square, by its `index`, through tables. One lane only.
    Words spread_from(llvm::Value* index, const std::vector<ir::Offset>& offsets);
    Words ride_from(llvm::Value* index, ir::Offset offset, const Words& through);

    /// How far an offset moves a square's number.
    int distance(ir::Offset offset) const {
        return (((offset.layer * board_.ranks) + offset.rank) * board_.files) + offset.file;
    }

private:
    Words combine(llvm::Instruction::BinaryOps op, const Words& a, const Words& b);
    Words shift(const Words& set, int distance);
    /// Drops the bits that shifting by `offset` carried round an edge or into a hole of `grid`.
    Words keep_landings(const Words& set, ir::Offset offset, const ir::Board& grid);
    Words step(const Words& set, ir::Offset offset, const ir::Board& grid);
    Words look_up(llvm::Value* index, const std::vector<ir::Offset>& offsets, bool rides);
    /// All the bits up to the lowest of the set, and that one; the number of the highest, or 0.
    Words up_to_lowest(const Words& set);
    llvm::Value* highest_index(const Words& set);
    llvm::Value* join(const Words& set);
    Words split(llvm::Value* wide);

    Builder& builder_;
    const ir::Board& board_;
    int words_;
    int lanes_;
    llvm::Type* word_type_;
};

}  // namespace ferz::codegen
