#pragma once

#include <set>
#include <string>

#include "compiler/codegen/generate.h"
#include "compiler/jit/jit.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace ferz::jit {

/// The processor that code is compiled for.
class Processor {
public:
    /// Throws if `options` names one that LLVM lacks or this machine cannot run.
    explicit Processor(const Options& options);
    /// One that this machine may lack. `features` are in LLVM's spelling, `+avx2`; 0 lanes is the most that suits it.
    Processor(std::string name, const std::set<std::string>& features, int lanes);

    /// One serves one module.
    std::unique_ptr<llvm::TargetMachine> new_machine() const;
    codegen::Target target() const { return target_; }
    /// Tells apart all that get different code from the same LLVM IR.
    std::string identity() const;

private:
    std::string name_;
    std::string features_;
    codegen::Target target_;
};

}  // namespace ferz::jit
