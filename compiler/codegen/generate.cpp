#include "compiler/codegen/generate.h"

#include <llvm/IR/Module.h>

#include <algorithm>

#include "compiler/codegen/block_emitter.h"
#include "compiler/codegen/position_words.h"
#include "compiler/codegen/rescore.h"
#include "runtime/game/game_interface.h"

namespace ferz::codegen {
namespace {

using llvm::BasicBlock;
using llvm::Value;
using Kind = Part::Kind;

/// Emits the functions of the C interface. Those that take moves hand over to one for the player to move.
class Generator {
public:
    Generator(const passes::Program& program, Target target, llvm::Module& module)
        : program_(program),
          game_(program.terms.game()),
          target_(target),
          module_(module),
          functions_(program, target, module),
          builder_(module.getContext()),
          position_(builder_, game_) {}

    void run(Part part) {
        if (part.kind == Kind::Function) {
            functions_.define(static_cast<passes::FunctionId>(part.index), part.lanes);
            return;
        }
        if (part.kind == Kind::Entries) {
            entries();
            return;
        }
        const llvm::Function* function = begin(name(part.kind) + "_" + std::to_string(part.index), type(part.kind));
        if (part.kind == Kind::PlayLanes) {
            play_lanes(part);
            return;
        }
        Value* first = function->getArg(2);
        Value* second = part.kind == Kind::StatusAfter ? nullptr : function->getArg(3);
        if (part.kind == Kind::CountAfter || part.kind == Kind::SumAfter) {
            builder_.CreateRet(
                total_after(part, first, second, part.kind == Kind::CountAfter ? function->getArg(4) : nullptr));
            return;
        }
        TermEmitter emitter(functions_, builder_, 1, [&](ir::VariableId id) { return load(id); });
        if (part.kind == Kind::Make) {
            make(emitter, program_.make[part.index], first, second);
        } else if (part.kind == Kind::StatusAfter) {
            status_after(emitter, part.index, first);
        } else if (part.kind == Kind::List) {
            builder_.CreateRet(
                emit_list(emitter, program_.terms, program_.list[part.index], first, second, target_.compresses));
        } else if (part.kind == Kind::ListGroups) {
            bind_request(emitter, first, second);
            builder_.CreateRet(emit_groups(emitter, program_.terms, program_.list_groups[part.index],
                                           function->getArg(4), function->getArg(5)));
        } else {
            attack_maps(emitter, part.index, first, second, function->getArg(4));
        }
    }

private:
    static std::string name(Kind kind) {
        return std::array{"list", "list_groups",  "count_after", "sum_after",
                          "make", "status_after", "attack_maps", "play_lanes"}
            .at(ir::slot(kind));
    }

    llvm::FunctionType* type(Kind kind) {
        switch (kind) {
            case Kind::CountAfter:
                return signature(word_, {pointer_, word_, pointer_});
            case Kind::Make:
                return signature(void_, {word_, pointer_});
            case Kind::StatusAfter:
                return signature(int_, {word_});
            case Kind::ListGroups:
                return signature(word_, {int_, int_, pointer_, word_});
            case Kind::PlayLanes:
                return signature(int_, {});
            case Kind::AttackMaps:
                return signature(void_, {pointer_, pointer_, pointer_});
            default:
                return signature(word_, {pointer_, word_});
        }
    }

    /// After the context and the position.
    llvm::FunctionType* signature(llvm::Type* result, llvm::SmallVector<llvm::Type*> parameters) const {
        parameters.insert(parameters.begin(), 2, pointer_);
        return llvm::FunctionType::get(result, parameters, false);
    }

    llvm::Function* begin(const std::string& name, llvm::FunctionType* type) {
        llvm::Function* function =
            llvm::Function::Create(type, llvm::Function::ExternalLinkage, "ferz_" + name, module_);
        builder_.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", function));
        state_ = function->getArg(1);
        function->addParamAttr(1, llvm::Attribute::NoAlias);
        return function;
    }

    BasicBlock* new_block() {
        return BasicBlock::Create(module_.getContext(), "", builder_.GetInsertBlock()->getParent());
    }

    /// A variable of the position given to the entry point, the same in every lane.
    Words load(ir::VariableId id, int lanes = 1) {
        Words value = position_.load(state_, id);
        for (Value*& word : value) {
            word = Bitboards(builder_, game_.board, lanes).broadcast(word);
        }
        return value;
    }

    void entries() {
        dispatch(Kind::List, program_.list.size());
        dispatch(Kind::ListGroups, program_.list_groups.size());
        dispatch(Kind::CountAfter, program_.count_after.size());
        dispatch(Kind::SumAfter, program_.sum_after.size());
        dispatch(Kind::Make, program_.make.size());
        dispatch(Kind::StatusAfter, program_.status_after.size());
        formula("count", program_.count, word_);
        formula("ending", program_.ending, int_);
        formula("threatened", program_.threatened, int_);
        formula("claim", program_.claim, int_);
        formula("status", program_.status, int_);
        if (program_.status) {
            emit_rescore(game_, module_);
            advance();
            for_all_players(Kind::AttackMaps);
            attackers();
        }
        if (!program_.playouts.empty()) {
            for_all_players(Kind::PlayLanes);
        }
    }

    void formula(const std::string& name, std::optional<TermId> term, llvm::Type* result) {
        if (term) {
            begin(name, signature(result, {}));
            TermEmitter emitter(functions_, builder_, 1, [&](ir::VariableId id) { return load(id); });
            builder_.CreateRet(builder_.CreateZExtOrTrunc(emitter.scalar(*term), result));
        }
    }

    void dispatch(Kind kind, std::size_t players) {
        if (players == 0) {
            return;
        }
        const llvm::SmallVector<Value*> arguments(llvm::make_pointer_range(begin(name(kind), type(kind))->args()));
        const int lanes = kind == Kind::CountAfter ? target_.lanes : 1;
        Value* turn = PositionWords(builder_, game_, lanes).load(state_, game_.turn)[0];
        for_player(lanes == 1 ? turn : builder_.CreateExtractElement(turn, std::uint64_t{0}), [&](std::size_t player) {
            llvm::CallInst* call = builder_.CreateCall(part_for(kind, player), arguments);
            call->setTailCall();
            builder_.CreateRet(kind == Kind::Make ? nullptr : call);
        });
    }

    llvm::FunctionCallee part_for(Kind kind, std::size_t player) {
        return module_.getOrInsertFunction("ferz_" + name(kind) + "_" + std::to_string(player), type(kind));
    }

    /// `body` ends the function.
    void for_player(Value* number, const std::function<void(std::size_t)>& body) {
        llvm::SwitchInst* choice = builder_.CreateSwitch(builder_.CreateZExt(number, word_), new_block());
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            builder_.SetInsertPoint(player == 0 ? choice->getDefaultDest() : new_block());
            if (player > 0) {
                choice->addCase(builder_.getInt64(player), builder_.GetInsertBlock());
            }
            body(player);
        }
    }

    void advance() {
        const llvm::Function* function = begin("advance", signature(word_, {word_, pointer_, pointer_, pointer_}));
        Value* context = function->getArg(0);
        Value* next = function->getArg(3);
        builder_.CreateCall(module_.getFunction("ferz_make"), {context, state_, function->getArg(2), next});
        Value* key = position_.key(next);
        builder_.CreateCall(module_.getFunction("ferz_rescore"),
                            {context, state_, next, function->getArg(4), function->getArg(5)});
        builder_.CreateRet(key);
    }

    /// Calls each player's part in turn, and joins the bits that they give.
    void for_all_players(Kind kind) {
        const llvm::SmallVector<Value*> arguments(llvm::make_pointer_range(begin(name(kind), type(kind))->args()));
        llvm::SmallVector<Value*> results;
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            results.push_back(builder_.CreateCall(part_for(kind, player), arguments));
        }
        builder_.CreateRet(type(kind)->getReturnType() == void_ ? nullptr : builder_.CreateOr(results));
    }

    /// One ply in the lanes where it is this player's turn.
    void play_lanes(Part part) {
        const passes::Playout& playout = program_.playouts[part.index];
        PositionWords rows(builder_, game_, part.lanes);
        TermEmitter emitter(functions_, builder_, part.lanes, [&](ir::VariableId id) { return rows.load(state_, id); });
        Bitboards& sets = emitter.sets;
        Value* left = rows.load_word(state_, rows.size() + 1);
        Value* has_turn =
            builder_.CreateICmpEQ(rows.load(state_, game_.turn)[0], sets.number(static_cast<std::int64_t>(part.index)));
        const Words moved =
            emitter.when(builder_.CreateAnd(has_turn, builder_.CreateIsNotNull(left)), {sets.truth(false)}, [&] {
                return emitter.when(builder_.CreateNot(emitter.scalar(playout.has_claim)), {sets.truth(false)}, [&] {
                    const RandomMove chosen = emit_random_move(emitter, program_.terms, program_.list[part.index],
                                                               rows.load_word(state_, rows.size()));
                    emitter.when(chosen.exists, [&] {
                        bind_move(emitter, chosen.move);
                        const auto values = make_each(emitter, playout.make);
                        auto words = rows.pack(passes::all_variables(game_),
                                               [&](ir::VariableId id) { return values.at(id).get(); });
                        words.insert({{rows.size(), chosen.random},
                                      {rows.size() + 1, builder_.CreateSub(left, sets.number(1))}});
                        for (auto& [row, word] : words) {
                            word = builder_.CreateSelect(chosen.exists, word, rows.load_word(state_, row));
                        }
                        rows.store(state_, words);
                    });
                    return Words{chosen.exists};
                });
            });
        Value* stuck = builder_.CreateAnd(has_turn, builder_.CreateNot(moved[0]));
        builder_.CreateRet(builder_.CreateZExt(builder_.CreateBitCast(stuck, builder_.getIntNTy(part.lanes)), int_));
    }

    void attack_maps(TermEmitter& emitter, std::size_t player, Value* wanted, Value* attacks, Value* targets) {
        Bitboards& sets = emitter.sets;
        const Words pieces = position_.load_set(wanted);
        std::size_t entry = player * game_.kinds.size();
        for (const passes::AttackMap& map : program_.attack_maps[player]) {
            TermEmitter::Cell attacked(builder_, sets.constant({}));
            TermEmitter::Cell rest(builder_, sets.both(emitter.value(map.pieces), pieces));
            emitter.when(sets.some(rest.get()), [&] {
                emitter.hoist(map.attacks);
                emitter.hoist(map.targets);
                emitter.repeat([&] {
                    const Words squares = rest.get();
                    Value* index = sets.index(squares);
                    rest.set(sets.without_lowest(squares));
                    emitter.bind(0, sets.toggle(squares, rest.get()), index);
                    const Words more = emitter.value(map.attacks);
                    attacked.set(sets.either(attacked.get(), more));
                    position_.store_set(targets, index, emitter.value(map.targets));
                    return sets.some(rest.get());
                });
            });
            position_.store_set(attacks, builder_.getInt64(entry++), attacked.get());
        }
        builder_.CreateRetVoid();
    }

    void attackers() {
        const llvm::Function* function = begin("attackers", signature(void_, {int_, int_, pointer_, pointer_}));
        Bitboards sets(builder_, game_.board, 1);
        const Words kept = sets.invert(position_.load_set(function->getArg(4)));
        Value* index = builder_.CreateZExt(function->getArg(3), word_);
        for_player(function->getArg(2), [&](std::size_t player) {
            TermEmitter emitter(functions_, builder_, 1, [&](ir::VariableId id) {
                return game_[id].follows_pieces() ? sets.both(load(id), kept) : load(id);
            });
            emitter.bind(0, sets.square(index), index);
            position_.store_set(function->getArg(5), builder_.getInt64(0), emitter.value(program_.attackers[player]));
            builder_.CreateRetVoid();
        });
    }

    void bind_request(TermEmitter& emitter, Value* stages, Value* origin) {
        for (const unsigned stage : {FERZ_CAPTURES, FERZ_PROMOTIONS, FERZ_QUIETS}) {
            emitter.arguments.push_back({builder_.CreateIsNotNull(builder_.CreateAnd(stages, stage))});
        }
        Bitboards& sets = emitter.sets;
        emitter.arguments.push_back(sets.select(builder_.CreateIsNeg(origin), sets.constant(game_.board.squares),
                                                sets.square(builder_.CreateZExt(origin, word_))));
    }

    void bind_move(TermEmitter& emitter, Value* move) {
        for (int choice = 0; choice < ir::max_choices; ++choice) {
            Value* index = builder_.CreateAnd(builder_.CreateLShr(move, choice_shift(choice)), 0xff);
            emitter.bind(choice, emitter.sets.square(index), index);
        }
        emitter.bind(passes::action_binding, {builder_.CreateAnd(move, ir::max_actions - 1)});
    }

    /// Copies the position, writes the commonest result, and then what the move's own action does otherwise.
    void make(TermEmitter& emitter, const passes::Batch& batch, Value* move, Value* next) {
        bind_move(emitter, move);
        const auto store = [&](const passes::Values& changes) {
            std::vector<ir::VariableId> changed;
            for (const auto& [id, term] : changes) {
                const bool is_copied = &changes == &batch.values && program_.terms.is(term, passes::TermOp::Variable) &&
                                       ir::slot(program_.terms[term].value) == ir::slot(id);
                if (!is_copied) {
                    changed.push_back(id);
                }
            }
            position_.store(next, position_.pack(changed, [&](ir::VariableId id) {
                return emitter.value((changes.contains(id) ? changes : batch.values).at(id));
            }));
        };
        position_.copy(next, state_);
        emitter.scope([&] { store(batch.values); });
        llvm::SwitchInst* choice = builder_.CreateSwitch(builder_.CreateAnd(move, ir::max_actions - 1), new_block());
        builder_.SetInsertPoint(choice->getDefaultDest());
        builder_.CreateRetVoid();
        for (const passes::Batch::Patch& patch : batch.patches) {
            builder_.SetInsertPoint(new_block());
            for (const ir::ActionId action : patch.actions) {
                choice->addCase(builder_.getInt64(ir::slot(action)), builder_.GetInsertBlock());
            }
            emitter.scope([&] { store(patch.values); });
            builder_.CreateRetVoid();
        }
    }

    /// Makes the move in each lane.
    std::map<ir::VariableId, TermEmitter::Cell> make_each(TermEmitter& before, const passes::Batch& batch) {
        std::map<ir::VariableId, TermEmitter::Cell> values;
        for (const auto& [variable, term] : batch.values) {
            values.try_emplace(variable, builder_, before.value(term));
        }
        for (const passes::Batch::Patch& patch : batch.patches) {
            Value* applies = before.scalar(patch.applies);
            const auto apply = [&] {
                for (const auto& [variable, term] : patch.values) {
                    const Words value = before.value(term);
                    values.at(variable).set(before.sets.select(applies, value, values.at(variable).get()));
                }
            };
            if (patch.costly || target_.lanes == 1) {
                before.when(applies, apply);
            } else {
                apply();
            }
        }
        return values;
    }

    void status_after(TermEmitter& before, std::size_t player, Value* move) {
        bind_move(before, move);
        const auto values = make_each(before, program_.status_after[player]);
        TermEmitter after(functions_, builder_, 1, [&](ir::VariableId id) { return values.at(id).get(); });
        builder_.CreateRet(builder_.CreateTrunc(after.scalar(program_.later_status[player]), int_));
    }

    /// The number of replies to the move in each lane, or the sum of the words after it.
    Value* measure_each(TermEmitter& before, Part part) {
        const bool counts = part.kind == Kind::CountAfter;
        const auto values = make_each(before, (counts ? program_.count_after : program_.sum_after)[part.index]);
        const auto value = [&](ir::VariableId id) { return values.at(id).get(); };
        if (counts) {
            TermEmitter after(functions_, builder_, target_.lanes, value);
            after.active = before.active;
            if (const passes::Function* only = only_count(program_, part.index)) {
                return emit_tally(after, program_.terms, only->body, only->type);
            }
            return after.scalar(program_.replies[part.index]);
        }
        Value* sum = before.sets.number(0);
        for (const auto& word : position_.pack(passes::all_variables(game_), value)) {
            sum = builder_.CreateAdd(sum, word.second);
        }
        return sum;
    }

    /// Without `parents`, all the moves are of one position.
    Value* total_after(Part part, Value* moves, Value* size, Value* parents) {
        PositionWords rows(builder_, game_, part.lanes);
        TermEmitter emitter(functions_, builder_, part.lanes, [&](ir::VariableId id) {
            return parents != nullptr ? rows.load(state_, id) : load(id, part.lanes);
        });
        Bitboards& sets = emitter.sets;
        TermEmitter::Cell total(builder_, {sets.number(0)});
        TermEmitter::Cell done(builder_, {builder_.getInt64(0)});
        const auto round = [&] {
            Value* at = done.get()[0];
            Value* first = builder_.CreateGEP(word_, moves, at);
            if (target_.lanes == 1) {
                bind_move(emitter, builder_.CreateLoad(word_, first));
            } else {
                if (parents != nullptr) {
                    Value* lanes = builder_.CreateAlignedLoad(sets.word_type()->getWithNewBitWidth(8),
                                                              builder_.CreateGEP(builder_.getInt8Ty(), parents, at),
                                                              llvm::Align(1));
                    rows.read_from_lanes(builder_.CreateZExt(lanes, sets.word_type()));
                }
                emitter.active = builder_.CreateICmpSLT(builder_.CreateStepVector(sets.word_type()),
                                                        sets.broadcast(builder_.CreateSub(size, at)));
                bind_move(emitter, builder_.CreateMaskedLoad(sets.word_type(), first, llvm::Align(8), emitter.active,
                                                             sets.number(0)));
            }
            Value* measure = builder_.CreateSelect(emitter.active, measure_each(emitter, part), sets.number(0));
            total.set({builder_.CreateAdd(total.get()[0], measure)});
            done.set({builder_.CreateAdd(at, builder_.getInt64(target_.lanes))});
            return sets.broadcast(builder_.CreateICmpULT(done.get()[0], size));
        };
        emitter.when(sets.broadcast(builder_.CreateIsNotNull(size)), [&] { emitter.repeat(round); });
        return target_.lanes == 1 ? total.get()[0] : builder_.CreateAddReduce(total.get()[0]);
    }

    const passes::Program& program_;
    const ir::Game& game_;
    Target target_;
    llvm::Module& module_;
    Functions functions_;
    Builder builder_;
    PositionWords position_;
    llvm::Type* word_ = builder_.getInt64Ty();
    llvm::Type* int_ = builder_.getInt32Ty();
    llvm::Type* void_ = builder_.getVoidTy();
    llvm::Type* pointer_ = builder_.getPtrTy();
    Value* state_ = nullptr;
};

}  // namespace

void generate(const passes::Program& program, Target target, Part part, llvm::Module& module) {
    Generator(program, target, module).run(part);
}

}  // namespace ferz::codegen
