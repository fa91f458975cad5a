#include <gmock/gmock.h>

#include <algorithm>

#include "runtime/notation/fen.h"
#include "tests/compiler/jit/both_backends.h"
#include "tests/compiler/jit/emulated_avx512.h"
#include "tests/compiler/jit/random_rules.h"
#include "tests/support/environment.h"

namespace ferz::jit {
namespace {

using testing::from_environment;

// FERZ_FIRST_SEED and FERZ_RULE_SETS make a longer search of it.
TEST(Agreement, RandomRules) {
    const int first = from_environment("FERZ_FIRST_SEED", 1);
    for (int seed = first; seed < first + from_environment("FERZ_RULE_SETS", 16); ++seed) {
        const std::string text = random_rules(seed);
        SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text);
        EXPECT_NO_THROW({
            const BothBackends game(rules_from_text(text), {.effort = seed % 5 == 0 ? Effort::Full : Effort::Quick,
                                                            .playouts = true,
                                                            .lanes = 1 << (seed % 4),
                                                            .cpu = seed % 3 == 0 ? "x86-64-v3" : ""});
            EXPECT_EQ(game.difference(6, 40), "");
        });
    }
}

TEST(Agreement, EachPassOff) {
    const std::map<std::string, std::string> users{
        {"influence", "xiangqi {}"},
        {"witnesses", "sittuyin-cox {}"},
        {"guard-masks", "minishogi {}"},
        {"split-origins", "chess { forbid any move of Knight when from in rank(1) and to in rank(2) }"}};
    for (const passes::PassInfo& pass : passes::all_passes()) {
        const std::string name = users.contains(pass.name) ? users.at(pass.name) : "chess {}";
        const BothBackends game(rules_from_text("import pieces\ngame user extends " + name), {.passes = {{pass.name}}});
        EXPECT_EQ(game.difference(2, 150), "") << name << " without " << pass.name;
        EXPECT_TRUE(listing(game.rules, {}, Listing::Plans) !=
                    listing(game.rules, {.passes = {{pass.name}}}, Listing::Plans))
            << pass.name << " does nothing for " << name;
    }
}

TEST(Agreement, CheckAsALegalCaptureThatMayTakeTwoPieces) {
    const BothBackends game(rules_from_text(R"(import pieces, rules
        rule spare { forbid any move when captured in Queen }
        game homing extends gardner {
          use check-by-capture, spare
          on any capture {
            let home = square("a", 1) if to in Pawn else square("c", 2) if to in Rook else nowhere
            move to -> home
          }
          forbid any move when (from in file("a")) != (to in file("a")) and to in Knight
          draw "no queen in danger" when count(army) < 4 and (ways-to move ignoring spare) = ways-to move
        })"),
                            {.effort = Effort::Quick});
    EXPECT_EQ(game.difference(10, 50), "");
}

TEST(Agreement, MovesThatPutNewPiecesOnAFewSquares) {
    for (const std::string rule : {"on any capture { put Queen of opponent on square(\"c\", 3) & empty }",
                                   "on any move of Pawn { put Knight of opponent on (to & rank(3)) }",
                                   "on any capture { put Pawn of mover on rank(2) & (to then ray(backward)) & empty; "
                                   "remove from then forward - King }",
                                   "action sow { choose s in empty & rank(2); put Pawn of mover on s; put Rook of "
                                   "opponent on (s then forward) & empty; text s }"}) {
        const BothBackends game(rules_from_text("import pieces, rules\ngame mine extends gardner {\n" + rule + "\n}"),
                                {.effort = Effort::Quick});
        EXPECT_EQ(game.difference(20, 60), "") << rule;
    }
}

void expect_within_capacity(const BothBackends& game, std::size_t first_moves) {
    const runtime::Position start = runtime::start_position(game.compiled);
    const ferz_game& table = game.compiled.table();
    constexpr ferz_move untouched = ~ferz_move{0};
    for (std::size_t capacity = 1; capacity < 100; ++capacity) {
        std::vector<ferz_move> moves(200, untouched);
        EXPECT_EQ(table.list(table.context, start.data(), moves.data(), capacity), first_moves);
        EXPECT_EQ(std::count(moves.begin() + capacity, moves.end(), untouched), moves.size() - capacity);
    }
}

void expect_capablanca(const BothBackends& game, int lanes) {
    EXPECT_EQ(game.compiled.table().lanes, lanes);
    EXPECT_EQ(game.perft(4), 805128);
    EXPECT_EQ(game.difference(2, 120), "");
    expect_within_capacity(game, 28);
}

TEST(Agreement, EachLaneWidthOnEachProcessorThatThisMachineCanRun) {
    const bool has_avx2 = __builtin_cpu_supports("avx2");
    const bool has_avx512 = __builtin_cpu_supports("avx512bw");
    for (const auto& [cpu, lanes, can_run] : {std::tuple{"x86-64", 1, true},
                                              {"x86-64", 2, true},
                                              {"x86-64-v3", 4, has_avx2},
                                              {"x86-64-v3", 8, has_avx2},
                                              {"x86-64-v4", 8, has_avx512}}) {
        SCOPED_TRACE(std::string(cpu) + " with " + std::to_string(lanes) + " lanes");
        const Options options{.lanes = lanes, .cpu = cpu};
        if (can_run) {
            expect_capablanca(BothBackends(rules_of("capablanca"), options), lanes);
        } else {
            EXPECT_THAT([&] { BothBackends(rules_of("capablanca"), options); },
                        ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr("cannot run code for")));
        }
    }
}

TEST(Agreement, TheCodeForAvx512OnAnyMachine) {
    BothBackends game(rules_of("capablanca"), {.purpose = Purpose::Perft, .lanes = 1});
    const EmulatedAvx512 emulated(game.rules, game.interpreter.table());
    EXPECT_GT(emulated.compressing_parts(), 0);
    game.compiled = runtime::Game(emulated.table());
    expect_capablanca(game, 8);
}

TEST(Agreement, ListingStaysWithinItsCapacity) { expect_within_capacity(BothBackends(rules_of("sittuyin")), 88); }

TEST(Options, AnUnknownProcessorOrWidthIsRefused) {
    EXPECT_THROW(BothBackends(rules_of("shatranj"), {.cpu = "z80"}), std::runtime_error);
    EXPECT_THROW(BothBackends(rules_of("shatranj"), {.lanes = 3}), std::runtime_error);
}

}  // namespace
}  // namespace ferz::jit
