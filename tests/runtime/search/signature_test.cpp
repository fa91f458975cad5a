// A change that should not alter the search leaves these figures as they are. One that should gives the new ones.
#include <gtest/gtest.h>

#include "compiler/driver/driver.h"
#include "runtime/notation/move_text.h"
#include "runtime/search/engine.h"
#include "tests/support/test_games.h"

namespace ferz::search {
namespace {

std::string signature(const std::string& twist) {
    const runtime::Variant variant =
        driver::load(driver::load_rules(FERZ_SOURCE_DIR "/tests/samples/signature.ferz", {{"twist", twist}}),
                     {.purpose = driver::Purpose::Play});
    const Analysis analysis =
        Engine(variant.knowledge(), variant.weights()).search(testing::played(variant.game(), ""), {.depth = 13});
    return runtime::move_text(variant.game(), analysis.best_move()) + " " +
           std::to_string(analysis.lines.front().score) + " " + std::to_string(analysis.nodes);
}

TEST(NodeSignature, Plain) { EXPECT_EQ(signature("plain"), "c4d5 16 48394"); }
TEST(NodeSignature, WithDrops) { EXPECT_EQ(signature("dropping"), "d4c5 25 123270"); }
TEST(NodeSignature, WithCompulsoryCaptures) { EXPECT_EQ(signature("compulsory"), "c4d5 5 228019"); }

}  // namespace
}  // namespace ferz::search
