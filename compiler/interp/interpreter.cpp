#include "compiler/interp/interpreter.h"

#include <atomic>
#include <map>
#include <mutex>
#include <numeric>
#include <thread>

#include "compiler/interp/dead_positions.h"
#include "compiler/interp/frame_effects.h"
#include "compiler/interp/frame_history.h"
#include "compiler/interp/frame_moves.h"
#include "compiler/interp/frame_values.h"
#include "compiler/interp/rescore.h"
#include "runtime/game/position.h"

namespace ferz::interp {
namespace {

/// The C interface's context and functions, for boards of `Words` words.
template <int Words>
class Context {
public:
    Context(const ir::Game& game, const VerdictStore& store)
        : program_(game),
          dead_positions_(DeadPositions::of(program_, store)),
          description_(describe(game, program_.layout)) {}

    ferz_game table() const {
        return {.context = this,
                .description = &description_,
                .state_words = static_cast<std::uint32_t>(program_.layout.words),
                .identity_words = static_cast<std::uint32_t>(program_.layout.identity_words),
                .lanes = 1,
                .list = list,
                .list_groups = list_groups,
                .count = count,
                .make = make,
                .count_after = count_after,
                .sum_after = sum_after,
                .ending = ending,
                .threatened = threatened,
                .claim = claim,
                .repetition_claim = repetition_claim,
                .dead = dead,
                .rescore = rescore,
                .changes = changes,
                .advance = advance,
                .status = status,
                .status_after = status_after,
                .attack_maps = attack_maps,
                .attackers = attackers,
                .evaluate = evaluate,
                .run = run,
                .list_refused = list_refused};
    }

private:
    using Set = Bits<Words>;

    static const Program& program(const void* context) { return static_cast<const Context*>(context)->program_; }

    /// The calling thread's outermost frame, entered at `state`.
    static Frame<Words>& frame(const void* context, const ferz_word* state, const History& history = {}) {
        // A serial number, unlike an address, is never reused by a later game.
        thread_local std::uint64_t last_serial = 0;
        thread_local Frame<Words>* last_frame = nullptr;
        const auto& self = *static_cast<const Context*>(context);
        if (last_serial != self.serial_) {
            const std::lock_guard lock(self.mutex_);
            last_frame = &self.frames_.try_emplace(std::this_thread::get_id(), self.program_).first->second;
            last_serial = self.serial_;
        }
        return last_frame->enter(state, history);
    }

    static std::size_t list(const void* context, const ferz_word* state, ferz_move* moves, std::size_t capacity) {
        Tally tally{.moves = moves, .capacity = capacity};
        frame(context, state).find_legal_moves(tally);
        return tally.count;
    }

    /// Each move is a group.
    static std::size_t list_groups(const void* context, const ferz_word* state, std::uint32_t stages,
                                   std::int32_t origin, ferz_group* groups, std::size_t capacity) {
        std::vector<ferz_move> moves(capacity);
        Tally tally{.stages = stages, .origin = origin, .moves = moves.data(), .capacity = capacity};
        frame(context, state).find_legal_moves(tally);
        for (std::size_t i = 0; i < std::min<std::size_t>(tally.count, capacity); ++i) {
            groups[i] = {.first = moves[i], .squares = 1, .end = i + 1};
        }
        return tally.count;
    }

    static std::uint64_t count(const void* context, const ferz_word* state) { return list(context, state, nullptr, 0); }

    static void make(const void* context, const ferz_word* state, ferz_move move, ferz_word* next) {
        std::copy_n(frame(context, state).make(move), program(context).layout.words, next);
    }

    /// With one lane, the rows are one position.
    static std::uint64_t count_after(const void* context, const ferz_word* state, const ferz_move* moves,
                                     std::size_t size, const std::uint8_t* /*parents*/) {
        Frame<Words>& outer = frame(context, state);
        Tally tally;
        for (std::size_t i = 0; i < size; ++i) {
            outer.inner(outer.make(moves[i])).find_legal_moves(tally);
        }
        return tally.count;
    }

    static ferz_word sum_after(const void* context, const ferz_word* state, const ferz_move* moves, std::size_t size) {
        Frame<Words>& outer = frame(context, state);
        ferz_word sum = 0;
        for (std::size_t i = 0; i < size; ++i) {
            const ferz_word* next = outer.make(moves[i]);
            sum = std::accumulate(next, next + program(context).layout.words, sum);
        }
        return sum;
    }

    static std::int32_t ending(const void* context, const ferz_word* state) {
        return frame(context, state).first_holding(program(context).game.endings);
    }

    static std::int32_t threatened(const void* context, const ferz_word* state) {
        Frame<Words>& here = frame(context, state);
        return here.holds(program(context).game.threat[here.turn()]);
    }

    static std::int32_t claim(const void* context, const ferz_word* state) {
        return repetition_claim(context, state, 1, 1, 0);
    }

    static std::int32_t repetition_claim(const void* context, const ferz_word* history, std::size_t size,
                                         std::int32_t repetitions, std::int32_t dead) {
        const ferz_word* present = history + ((size - 1) * program(context).layout.words);
        return frame(context, present, {history, size - 1, repetitions, dead != 0})
            .first_holding(program(context).game.claims);
    }

    static std::int32_t dead(const void* context, const ferz_word* state, std::int32_t wait) {
        return static_cast<const Context*>(context)->dead_positions_->has(state, wait != 0);
    }

    static std::size_t changes(const void* context, const ferz_word* before, const ferz_word* after,
                               std::uint32_t* pieces) {
        return interp::changes(program(context), before, after, pieces);
    }

    static void rescore(const void* context, const ferz_word* before, const ferz_word* after,
                        const std::int32_t* scores, std::int32_t* sums) {
        interp::rescore(program(context), before, after, scores, sums);
    }

    static std::uint64_t advance(const void* context, const ferz_word* state, ferz_move move, ferz_word* next,
                                 const std::int32_t* scores, std::int32_t* sums) {
        make(context, state, move, next);
        rescore(context, state, next, scores, sums);
        return runtime::position_key({next, static_cast<std::size_t>(program(context).layout.identity_words)});
    }

    static std::uint32_t status(const void* context, const ferz_word* state) { return frame(context, state).status(); }

    static std::uint32_t status_after(const void* context, const ferz_word* state, ferz_move move) {
        std::vector<ferz_word> next(program(context).layout.words);
        make(context, state, move, next.data());
        return status(context, next.data()) & (FERZ_THREATENED | FERZ_OVER);
    }

    static void attack_maps(const void* context, const ferz_word* state, const ferz_word* pieces, ferz_word* attacks,
                            ferz_word* targets) {
        const Program& rules = program(context);
        Frame<Words>& here = frame(context, state);
        for (std::size_t player = 0; player < rules.armies.size(); ++player) {
            const Set army = Set::load(state + rules.armies[player]);
            for (std::size_t kind = 0; kind < rules.kinds.size(); ++kind, attacks += Words) {
                const Set own = army & Set::load(state + rules.kinds[kind]) & Set::load(pieces);
                here.attacks(own).store(attacks);
                const ir::ExprId path = rules.ordinary_paths[player][kind];
                for (const ir::Square square : own) {
                    (path == ir::ExprId::none ? here.attacks(Set(square)) - army : here.reach(path, Set(square)))
                        .store(targets + (slot(square) * Words));
                }
            }
        }
    }

    static void attackers(const void* context, const ferz_word* state, std::uint32_t player, std::uint32_t square,
                          const ferz_word* lifted, ferz_word* found) {
        std::vector<ferz_word> rest(state, state + program(context).layout.words);
        for (const Follower& follower : program(context).followers) {
            (Set::load(state + follower.word) - Set::load(lifted)).store(&rest[follower.word]);
        }
        Frame<Words>& here = frame(context, rest.data());
        Set all;
        for (const ir::Square from : Set::load(&rest[program(context).armies[player]])) {
            if (here.attacks(Set(from)).contains(static_cast<ir::Square>(square))) {
                all.insert(from);
            }
        }
        all.store(found);
    }

    static void evaluate(const void* context, const ferz_word* state, std::uint32_t expression, ferz_move move,
                         ferz_word* value) {
        std::fill_n(value, ir::Squares::word_count, 0);
        frame(context, state).with_choices(move).value(static_cast<ir::ExprId>(expression)).store(value);
    }

    static const char* run(const void* context, ferz_word* state, std::uint32_t procedure, const ferz_word* argument) {
        return frame(context, state)
            .run(program(context).game.procedures[procedure], Bits<Words>::load(argument), state);
    }

    static std::size_t list_refused(const void* context, const ferz_word* state, ferz_refusal* refusals,
                                    std::size_t capacity) {
        Refusals found{.list = refusals, .capacity = capacity};
        frame(context, state).find_refused_moves(found);
        return found.count;
    }

    static std::uint64_t next_serial() {
        static std::atomic<std::uint64_t> serial = 0;
        return ++serial;
    }

    Program program_;
    std::unique_ptr<DeadPositions> dead_positions_;
    runtime::Description description_;
    std::uint64_t serial_ = next_serial();
    mutable std::mutex mutex_;
    mutable std::map<std::thread::id, Frame<Words>> frames_;
};

template <int Words = 1>
std::shared_ptr<const void> make_context(const ir::Game& game, const VerdictStore& store, ferz_game& table) {
    if constexpr (Words < ir::Squares::word_count) {
        if (game.board.word_count() > Words) {
            return make_context<Words + 1>(game, store, table);
        }
    }
    auto context = std::make_shared<const Context<Words>>(game, store);
    table = context->table();
    return context;
}

}  // namespace

Interpreter::Interpreter(const ir::Game& game, const VerdictStore& store) {
    context_ = make_context(game, store, table_);
}

}  // namespace ferz::interp
