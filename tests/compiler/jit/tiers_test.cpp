#include "compiler/jit/tiers.h"

#include <gtest/gtest.h>

#include <future>

#include "runtime/notation/fen.h"
#include "tests/compiler/jit/both_backends.h"
#include "tests/support/test_games.h"

namespace ferz::jit {
namespace {

TEST(Tiers, AnswersFromTheFirstTableUntilTheSecondIsMade) {
    const runtime::Game& chess = testing::shipped("chess");
    std::promise<void> may_finish;
    const Tiers tiers(chess.table(), [&](const std::stop_token&) {
        may_finish.get_future().wait();
        ferz_game second = chess.table();
        second.count = [](auto...) { return std::uint64_t{7}; };
        return second;
    });
    const auto count = [&] { return tiers.table().count(tiers.table().context, start_position(chess).data()); };
    EXPECT_EQ(count(), 20U);
    may_finish.set_value();
    while (!tiers.is_upgraded()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    EXPECT_EQ(count(), 7U);
}

TEST(Tiers, OnlyALargeGameStartsOnQuickCode) {
    const Options options{.purpose = Purpose::Play, .effort = Effort::QuickFirst};
    const BothBackends large(rules_of("shogi"), options);
    EXPECT_TRUE(large.code.is_provisional());
    EXPECT_EQ(large.difference(1, 10), "");
    EXPECT_FALSE(BothBackends(rules_of("shatranj"), options).code.is_provisional());
}

TEST(Tiers, CompilingCanBeCancelled) {
    const std::atomic<bool> cancel = true;
    for (const Effort effort : {Effort::Full, Effort::QuickFirst}) {
        EXPECT_THROW(
            CompiledGame(rules_of("shogi"), testing::shipped("shogi").table(), {.effort = effort, .cancel = &cancel}),
            std::runtime_error);
    }
}

}  // namespace
}  // namespace ferz::jit
