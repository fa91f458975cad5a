#include "compiler/jit/native_code.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Error.h>
#include <llvm/Target/TargetMachine.h>

#include <atomic>
#include <future>
#include <thread>

#include "compiler/jit/object_cache.h"

namespace ferz::jit {
namespace {

/// Our own passes have already folded, shared and hoisted. The rest of -O2 costs time and gains nothing.
constexpr const char* pipeline =
    "function(mem2reg,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,early-cse,adce)";
constexpr const char* quick_pipeline = "function(mem2reg)";

/// LLVM's optimising back end slows down faster than a function grows. A larger part gets the quick one,
/// so that time stays in proportion; its code runs a few times slower.
constexpr unsigned max_optimised_instructions = FERZ_MAX_OPTIMISED_INSTRUCTIONS;
/// Some forty times the largest shipped part.
constexpr unsigned max_instructions = 1'000'000;

void verify(const llvm::Module& module) {
    if (module.getInstructionCount() > max_instructions) {
        throw std::runtime_error("these rules need a function of more than " + std::to_string(max_instructions) +
                                 " instructions, which is the limit on generated code; the interpreter can run them");
    }
    std::string fault;
    if (llvm::raw_string_ostream out(fault); llvm::verifyModule(module, &out)) {
        throw std::logic_error("the generated code is malformed: " + fault);
    }
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine, const char* passes) {
    for (llvm::Function& function : module) {
        if (!function.isIntrinsic()) {
            function.setDoesNotThrow();
            function.addFnAttr("prefer-vector-width", "512");
            function.addFnAttr("min-legal-vector-width", "512");
        }
    }
    // The C interface spares us the headers of every pass, which are slow to compile.
    const std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)> options(
        LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
    if (llvm::Error error = llvm::unwrap(LLVMRunPasses(
            llvm::wrap(&module), passes, reinterpret_cast<LLVMTargetMachineRef>(&machine), options.get()))) {
        throw std::logic_error(llvm::toString(std::move(error)));
    }
}

std::string translate(llvm::Module& module, llvm::TargetMachine& machine, const CodeOptions& options) {
    const CodeForm form = options.form;
    optimise(module, machine, options.is_quick ? quick_pipeline : pipeline);
    const bool is_quick = options.is_quick || module.getInstructionCount() > max_optimised_instructions;
    machine.setOptLevel(is_quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less);

    llvm::SmallString<0> code;
    llvm::raw_svector_ostream out(code);
    if (form == CodeForm::Llvm) {
        module.print(out, nullptr);
        return std::string(code);
    }
    {
        llvm::legacy::PassManager emitter;
        const auto type =
            form == CodeForm::Object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile;
        if (machine.addPassesToEmitFile(emitter, out, nullptr, type)) {
            throw std::runtime_error("LLVM cannot write code for this machine");
        }
        // Assembly is flushed only when the passes are destroyed.
        emitter.run(module);
    }
    return std::string(code);
}

/// What `translate` makes of a module depends on nothing else.
std::vector<std::string> part_key(const llvm::Module& module, const Processor& processor, const CodeOptions& options) {
    std::string bitcode;
    llvm::raw_string_ostream out(bitcode);
    llvm::WriteBitcodeToFile(module, out);
    return {FERZ_TRANSLATION_DIGEST,
            llvm_build(),
            processor.identity(),
            std::to_string(static_cast<int>(options.form)),
            options.is_quick ? "quick" : "full",
            bitcode};
}

std::string compile_part(const passes::Program& program, const Processor& processor, codegen::Part part,
                         const CodeOptions& options) {
    const std::unique_ptr<llvm::TargetMachine> machine = processor.new_machine();
    llvm::LLVMContext context;
    llvm::Module module("game", context);
    module.setTargetTriple(machine->getTargetTriple().str());
    module.setDataLayout(machine->createDataLayout());
    codegen::generate(program, processor.target(), part, module);
    for (llvm::Function& function : module) {
        if (!function.isIntrinsic()) {
            function.setName(function.getName().str() + options.suffix);
        }
    }
    verify(module);
    if (!options.cache) {
        return translate(module, *machine, options);
    }
    const CacheEntry entry(*options.cache, part_key(module, processor, options));
    if (const auto kept = entry.load()) {
        return kept->front();
    }
    std::string code = translate(module, *machine, options);
    entry.store({code});
    return code;
}

}  // namespace

std::vector<std::string> native_code(const passes::Program& program, const Processor& processor,
                                     const CodeOptions& options) {
    const std::vector<codegen::Part> parts = codegen::find_parts(program, processor.target().lanes);
    std::vector<std::string> code(parts.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t part = next++; part < parts.size(); part = next++) {
            if (options.is_stopped()) {
                throw std::runtime_error("the compiling was stopped");
            }
            code[part] = compile_part(program, processor, parts[part], options);
        }
    };
    std::vector<std::future<void>> helpers;
    const unsigned threads = options.in_background ? 1 : std::thread::hardware_concurrency();
    while (helpers.size() + 1 < std::min<std::size_t>(parts.size(), threads)) {
        helpers.push_back(std::async(work));
    }
    work();
    for (std::future<void>& helper : helpers) {
        helper.get();
    }
    return code;
}

}  // namespace ferz::jit
