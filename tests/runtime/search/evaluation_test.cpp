#include "runtime/eval/evaluation.h"

#include <gmock/gmock.h>

#include "runtime/agents/openings.h"
#include "runtime/train/tuning.h"
#include "stdlib/embedded.h"
#include "tests/support/playable.h"
#include "tests/support/run_ferz.h"
#include "tests/support/test_games.h"

namespace ferz::search {
namespace {

using ferz::testing::playable;
using ferz::testing::played;
using ::testing::HasSubstr;

KindId kind_of(const std::string& game, const std::string& letter) {
    const auto& kinds = playable(game).game().description().kinds;
    return static_cast<KindId>(std::ranges::find(kinds, letter, &runtime::Kind::letter) - kinds.begin());
}

int value(const std::string& game, const std::string& letter) {
    return derive_weights(playable(game).knowledge())[weight_index(kind_of(game, letter), Term::Value)].early;
}

/// For the first player.
int evaluation(const std::string& name, const std::string& fen) {
    const runtime::Variant& game = playable(name);
    Evaluator evaluator(game.knowledge(), game.weights(), 1);
    const Position position = played(game.game(), fen).position();
    return evaluator.evaluate(position, evaluator.psq(position));
}

TEST(Knowledge, ValuesOfChessAreNearTheCustomaryOnes) {
    EXPECT_NEAR(value("chess", "P"), 100, 25);
    EXPECT_NEAR(value("chess", "N"), 300, 50);
    EXPECT_NEAR(value("chess", "B"), 320, 50);
    EXPECT_NEAR(value("chess", "R"), 500, 75);
    EXPECT_NEAR(value("chess", "Q"), 900, 125);
}

TEST(Knowledge, TheSameLetterIsWorthWhatItsRulesMakeIt) {
    EXPECT_LT(value("shatranj", "B"), value("shatranj", "Q"));
    EXPECT_LT(value("shatranj", "Q"), value("shatranj", "N"));
    EXPECT_NEAR(value("refusal", "R"), value("chess", "R"), 25);
    EXPECT_LT(value("antichess", "R"), 0);
}

TEST(Weights, EveryShippedFileFitsItsGame) {
    ASSERT_FALSE(stdlib::weights().empty());
    for (const stdlib::File& file : stdlib::weights()) {
        const runtime::Variant& game = playable(std::string(file.name));
        EXPECT_TRUE(write_weights(game.knowledge(), game.weights()) == file.text) << file.path;
    }
}

TEST(Knowledge, FindsRoyalPiecesAndPawns) {
    for (const std::string game : {"chess", "shogi", "xiangqi", "sittuyin"}) {
        for (const KindId kind : playable(game).knowledge().pieces.kinds()) {
            EXPECT_EQ(playable(game).knowledge()[kind].royal, kind == kind_of(game, "K")) << game;
        }
        EXPECT_TRUE(playable(game).knowledge()[kind_of(game, "P")].is_pawn_like) << game;
        EXPECT_FALSE(playable(game).knowledge()[kind_of(game, "R")].is_pawn_like) << game;
    }
    EXPECT_FALSE(playable("antichess").knowledge()[kind_of("antichess", "K")].royal);
}

TEST(Knowledge, TrustsAPassOnlyWhereAMoveIsWorthHaving) {
    EXPECT_TRUE(playable("chess").knowledge().rewards_tempo());
    EXPECT_FALSE(playable("antichess").knowledge().rewards_tempo());
    EXPECT_FALSE(playable("progressive").knowledge().rewards_tempo());
    EXPECT_FALSE(playable("refusal").knowledge().rewards_tempo());
}

TEST(Knowledge, HonoursStatedValues) {
    const ferz::testing::ScratchFolder folder;
    const std::string file = folder.write(
        "dear.ferz",
        "import paths\ngame dear extends chess {\n piece Knight \"N\" { moves leap(1, 2); value 600 }\n}\n");
    EXPECT_EQ(value(file, "N"), 600);
    EXPECT_GT(value(file, "R"), 800);
}

TEST(Evaluation, SeesTheGoal) {
    const auto climbing = [](const std::string& game) {
        return evaluation(game, "rnbqkbnr/pppppppp/8/8/8/4K3/PPPPPPPP/RNBQ1BNR b - - 0 1") -
               evaluation(game, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b - - 0 1");
    };
    EXPECT_LT(climbing("chess"), 0);
    EXPECT_GT(climbing("kingofthehill"), 0);

    const auto centring = [](const std::string& game) {
        return evaluation(game, "8/8/8/4k3/8/8/8/KRR5 w - -") - evaluation(game, "7k/8/8/8/8/8/8/KRR5 w - -");
    };
    EXPECT_LT(centring("chess"), 0);
    EXPECT_GT(centring("tepong"), 0);

    EXPECT_GT(evaluation("3check", "4k3/r7/8/8/8/8/R7/4K3 w - - 1+3 0 1"), 200);
}

TEST(Evaluation, FollowsMovesAsIfCountedAfreshAndAgreesWithItsFeatures) {
    for (const std::string name : {"chess", "shogi", "sittuyin", "four-seasons"}) {
        const runtime::Variant& game = playable(name);
        Evaluator evaluator(game.knowledge(), game.weights(), 1);
        Random random(3);
        const runtime::Record record = random_line(played(game.game(), ""), 150, random);
        ASSERT_GT(record.moves().size(), 30U) << name;
        PsqScore psq = evaluator.psq(record.positions().front());
        for (std::size_t ply = 1; ply < record.positions().size(); ++ply) {
            psq = evaluator.follow(psq, record.positions()[ply - 1], record.positions()[ply]);
            ASSERT_EQ(psq, evaluator.psq(record.positions()[ply])) << name << " " << ply;
        }
        const Features features = evaluator.features(record.position());
        double sum = features.network_score;
        for (std::size_t index = 0; index < features.amounts.size(); ++index) {
            const Weight& weight = game.weights()[index];
            sum += features.amounts[index] *
                   ((weight.early * features.game_phase) + (weight.late * (1 - features.game_phase)));
        }
        EXPECT_NEAR(evaluator.evaluate(record.position(), psq), sum, 2) << name;
    }
}

TEST(WeightsFile, ReadsBackAndNamesMistakes) {
    const Knowledge& chess = playable("chess").knowledge();
    const Weights weights = derive_weights(chess);
    EXPECT_EQ(read_weights(chess, {std::vector<Weight>(weights.terms.size())}, write_weights(chess, weights), "w"),
              weights);
    const Weights changed = read_weights(chess, weights, "ferz-weights 1\n\ntempo\u00a01 \u22122 # why\n", "w");
    EXPECT_EQ(changed[weight_index(GameTerm::Tempo)], (Weight{1, -2}));
    EXPECT_EQ(changed.terms.back(), weights.terms.back());

    const auto refusal = [&](const std::string& text) {
        return ferz::testing::refusal([&] { read_weights(chess, weights, text, "w"); });
    };
    EXPECT_THAT(refusal(""), HasSubstr("starts with"));
    EXPECT_THAT(refusal("ferz-weights 3\n"), HasSubstr("version 3"));
    EXPECT_THAT(refusal("ferz-weights 1\nFers.value 1 1"), HasSubstr("no term 'Fers.value'"));
    for (const std::string numbers : {"1", "1 2 3", "1.5 2", "1 20000", "1 2x"}) {
        EXPECT_THAT(refusal("ferz-weights 1\ntempo " + numbers), HasSubstr("two whole numbers")) << numbers;
    }
}

TEST(Tuning, MendsAWrongValueWhateverTheThreads) {
    const runtime::Variant& chess = playable("chess");
    Weights wrong = derive_weights(chess.knowledge());
    const std::size_t rook = weight_index(kind_of("chess", "R"), Term::Value);
    wrong[rook] = {100, 100};
    const auto tuned = [&](int threads, std::uint64_t seed) {
        return tune(chess.knowledge(), played(chess.game(), ""), wrong,
                    {.games = 40, .trial_games = 2, .nodes = 200, .threads = threads, .seed = seed});
    };
    // So few games do not always show that any change predicts better.
    const std::array tunings{tuned(2, 1), tuned(2, 2), tuned(2, 3)};
    const auto is_mended = [&](const Tuning& it) {
        return it.fit.weights[rook].early + it.fit.weights[rook].late > 220;
    };
    EXPECT_GE(std::ranges::count_if(tunings, is_mended), 2);
    EXPECT_EQ(tunings[1].trial.games(), 2);
    EXPECT_EQ(tuned(1, 2).fit.weights, tunings[1].fit.weights);
}

}  // namespace
}  // namespace ferz::search
