#include "runtime/eval/network.h"

#include <gmock/gmock.h>

#include <regex>

#include "compiler/driver/driver.h"
#include "runtime/agents/openings.h"
#include "runtime/eval/evaluation.h"
#include "runtime/files/files.h"
#include "tests/support/playable.h"
#include "tests/support/test_games.h"

namespace ferz::search {
namespace {

using ferz::testing::playable;
using ferz::testing::played;
using ferz::testing::refusal;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;

const std::string satchel_file = FERZ_SOURCE_DIR "/tests/samples/satchel.ferz";

Weights with_random_network(const runtime::Variant& variant, int spread = 150) {
    const Knowledge& knowledge = variant.knowledge();
    const auto network = std::make_shared<Network>(std::make_shared<const Inputs>(knowledge, orient(knowledge)));
    Random random(1);
    const auto fill = [&](Network::Row& row, int most) {
        for (std::int16_t& weight : row) {
            weight = static_cast<std::int16_t>(static_cast<int>(random.below((2 * most) + 1)) - most);
        }
    };
    for (std::size_t input = 0; input < network->rows.size(); ++input) {
        fill(network->rows[input], network->inputs->all()[input].group.empty() ? 0 : spread);
    }
    for (Network::Output& output : network->outputs) {
        fill(output.early, Network::max_output_weight);
        fill(output.late, Network::max_output_weight);
    }
    return {derive_weights(knowledge).terms, network};
}

/// `satchel`, with each match of a pattern replaced.
runtime::Variant satchel_with(const std::vector<std::pair<std::string, std::string>>& edits) {
    std::string text = runtime::read_text(satchel_file);
    for (const auto& [pattern, replacement] : edits) {
        text = std::regex_replace(text, std::regex(pattern), replacement);
    }
    return driver::interpret(driver::rules_of(sema::compile_text(text)));
}

int network_score(const runtime::Variant& variant, const Weights& weights, const std::string& fen,
                  const std::string& moves = "") {
    const Position position = played(variant.game(), fen, moves).position();
    return Evaluator(variant.knowledge(), weights, 1).features(position).network_score;
}

TEST(Network, UpdatesAsIfWorkedOutPlainly) {
    for (const std::string& name : std::vector<std::string>{satchel_file, "chess", "shogi", "four-seasons"}) {
        const runtime::Variant& variant = playable(name);
        // The second is large enough for the sums to wrap.
        for (const int spread : {150, Network::max_input_weight}) {
            const Weights weights = with_random_network(variant, spread);
            const std::vector<int> shares = Evaluator(variant.knowledge(), weights, 1).shares();
            Accumulators accumulators(weights.network, variant.game());
            Random random(2);
            const runtime::Record record = random_line(played(variant.game(), ""), 160, random);
            ASSERT_GT(record.moves().size(), 8U) << name;
            for (int jump = 0; jump < 200; ++jump) {
                const Position& position = record.positions()[random.below(record.positions().size())];
                ASSERT_EQ(accumulators.evaluate(position, shares),
                          weights.network->evaluate_plainly(variant.game(), position, shares))
                    << name;
            }
        }
    }
}

TEST(Network, SeesPiecesHandsMarksAndCountersFromEachSeat) {
    const runtime::Variant& satchel = playable(satchel_file);
    const Inputs inputs(satchel.knowledge(), orient(satchel.knowledge()));
    const Position position = played(satchel.game(), "", "a1b3 b5b4 b3c5").position();
    const auto names = [&](std::size_t seat) {
        Inputs::Changes all;
        inputs.compare(satchel.game().table(), Position(position.words().size()).data(), position.data(), all);
        std::vector<std::uint32_t> active;
        inputs.list(position.data(), seat, all, active);
        std::vector<std::string> found;
        for (const std::uint32_t input : active) {
            found.push_back(inputs.all()[input].name());
        }
        return found;
    };
    // Both kings are on the right, so both players look in the mirror.
    EXPECT_THAT(names(0), AllOf(Contains("own.Knight.c5"), Contains("own.Knight.near+1+3"), Contains("state.tired.c5"),
                                Contains("state.own.raids.1"), Contains("own.Porter.hand.1")));
    EXPECT_THAT(names(1), AllOf(Contains("other.Knight.c1"), Contains("own.Porter.d2"), Contains("state.tired.c1"),
                                Contains("state.other.raids.1"), Contains("other.Porter.hand.1")));
}

TEST(Network, KeepsTheProvedSymmetriesAndNoOthers) {
    const runtime::Variant& satchel = playable(satchel_file);
    const Weights weights = with_random_network(satchel);
    const int score = network_score(satchel, weights, "n2k1/2p2/5/1P3/K3N[P] w");
    EXPECT_NE(score, 0);
    EXPECT_EQ(network_score(satchel, weights, "1k2n/2p2/5/3P1/N3K[P] w"), score);
    EXPECT_EQ(network_score(satchel, weights, "k3n/1p3/5/2P2/N2K1[p] b"), -score);

    const runtime::Variant lopsided =
        satchel_with({{R"( \| step\(-1, 0\))", ""}, {"\\) = 3", ") = (3 if mover = white else 2)"}});
    const Weights own = with_random_network(lopsided);
    EXPECT_FALSE(own.network->inputs->orientation().mirrors);
    EXPECT_EQ(own.network->inputs->constants(1).size(), 2U);
}

TEST(NetworkFile, ReadsBackAndOutlastsARewording) {
    const runtime::Variant& satchel = playable(satchel_file);
    const Weights weights = with_random_network(satchel);
    const std::string text = write_weights(satchel.knowledge(), weights);
    EXPECT_TRUE(satchel.weights_from(text, "w") == weights);

    const runtime::Variant reworded =
        satchel_with({{"satchel", "bag"}, {"King, Knight", "Knight, King"}, {"Porter", "Bearer"}, {"three", "3"}});
    const Weights kept = reworded.weights_from(text, "w");
    EXPECT_EQ(network_score(reworded, kept, "", "a1b3 b5b4 b3c5"),
              network_score(satchel, weights, "", "a1b3 b5b4 b3c5"));
    EXPECT_EQ(kept[weight_index(KindId{2}, Term::Value)], weights[weight_index(KindId{2}, Term::Value)]);
}

TEST(NetworkFile, NamesWhatDoesNotFitAndLendsWhatDoes) {
    const runtime::Variant& satchel = playable(satchel_file);
    const Weights weights = with_random_network(satchel);
    const std::string text = write_weights(satchel.knowledge(), weights);
    const auto fault = [](const runtime::Variant& variant, const std::string& text) {
        return refusal([&] { variant.weights_from(text, "w"); });
    };
    const runtime::Variant richer = satchel_with({{"King, Knight", "King, Knight, Rook"}});
    EXPECT_THAT(fault(richer, text), AllOf(HasSubstr("'Rook'"), HasSubstr("ferz train")));
    EXPECT_EQ(network_score(richer, richer.weights_from(text, "w", Fit::Loose), ""),
              network_score(satchel, weights, ""));
    EXPECT_THAT(fault(satchel_with({{"Knight", "Bishop"}, {"nppkn/5/5/5/NPPKN", "bppkb/5/5/5/BPPKB"}}), text),
                HasSubstr("'Knight'"));
    EXPECT_THAT(fault(playable("chess"), text), HasSubstr("5x5"));

    for (const std::size_t size : {text.find("piece"), text.find("tempo"), text.find("own.King"), text.size() - 4}) {
        EXPECT_THAT(fault(satchel, text.substr(0, size)), HasSubstr("cut short")) << size;
    }
    EXPECT_THAT(fault(satchel, std::regex_replace(text, std::regex("always -?"), "always x")),
                HasSubstr("'always' needs"));
    for (const std::string name : {"own.King.z9", "own.Kong.a1", "mine.King.a1", "alwys"}) {
        EXPECT_THAT(fault(satchel, std::regex_replace(text, std::regex("always"), name)),
                    HasSubstr("no input '" + name + "'"));
    }
}

}  // namespace
}  // namespace ferz::search
