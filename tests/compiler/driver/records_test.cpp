#include <fmt/core.h>
#include <gmock/gmock.h>

#include <iomanip>
#include <sstream>

#include "compiler/driver/catalog.h"
#include "runtime/agents/openings.h"
#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "tests/support/test_games.h"

namespace ferz::driver {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string game_in(const std::string& tags) {
    const NamedGame game = Catalog().game_of(pgn::read(tags + " *", "f").at(0));
    return game.name + game.options;
}

std::string record_of(const std::string& game) { return pgn::write(testing::played(testing::shipped(game), ""), {}); }

TEST(Records, NameTheirGameAsOtherProgramsDo) {
    const std::string shuffled = R"([FEN "nbbqrkrn/pppppppp/8/8/8/8/PPPPPPPP/NBBQRKRN w KQkq - 0 1"])";
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"([Game "17"])", "chess"},
        {R"([Variant "wild/2"])", "chess"},
        {R"([Variant "wild/fr"])", "chess960"},
        {R"([Variant "Kingofthehill"])", "kingofthehill"},
        {R"([Game "Chinese Chess"])", "xiangqi"},
        {R"([Red "A"] [Black "B"])", "xiangqi"},
        {R"([WhiteA "A"])", "bughouse"},
        {R"([Variant "Unheard of"])", "Unheard of"},
        {shuffled, "chess960"},
        {R"([Variant "From Position"])" + shuffled, "chess960"},
        {R"([Variant "Atomic"])" + shuffled, "atomic960"},
        {R"([Variant "Crazyhouse960"])", "crazyhouse960"},
        {R"([Variant "Three-check"])" + shuffled, "3check chess960=true"},
        {R"([Variant "Seirawan960"])", "seirawan chess960=true"},
        {R"([Variant "Antichess960"])", "antichess"},
    };
    for (const auto& [tags, game] : cases) {
        EXPECT_EQ(game_in(tags), game) << tags;
    }
}

TEST(Records, HaveTagsThatOtherProgramsKnow) {
    EXPECT_THAT(record_of("chess"), Not(HasSubstr("Variant")));
    EXPECT_THAT(record_of("chess960"), HasSubstr("[Variant \"fischerandom\"]\n[SetUp \"1\"]\n[FEN \"rnbqkbnr/"));
    EXPECT_THAT(record_of("3check"), HasSubstr("[Variant \"Three-check\"]"));
    for (const std::string game : {"chess960", "3check", "kingofthehill", "racingkings", "xiangqi", "bughouse"}) {
        EXPECT_EQ(Catalog().game_of(pgn::read(record_of(game), "f").at(0)).name, game);
    }
}

TEST(Records, GiveOptionsThatHoldBlanks) {
    const Settings wanted{{"pace", "very fast"}, {"size", "3"}};
    EXPECT_EQ(parse_settings(std::string_view("pace=very fast size=3")), wanted);
    EXPECT_EQ(parse_settings(std::string_view(" pace=\"very fast\", size=3 ")), wanted);
}

/// Text made of what means something in a record.
std::string awkward(runtime::Random& random, bool with_blanks) {
    static constexpr auto pieces = std::to_array<std::string_view>(
        {"{", "}", "(",  ")",   "[", "]", "\"",  "\\", ";",  "%", "$", "*", "1-0", "12", ".",  "1A.", "--", "!",
         "+", "#", "e4", "Kb1", "N", "w", "0-0", "=",  "a=", ",", "–", "×", "’",   "é",  "ep", "\t",  " "});
    std::string text;
    for (std::size_t left = 1 + random.below(3); left > 0; --left) {
        text += pieces[random.below(pieces.size() - (with_blanks ? 0 : 2))];
    }
    return text;
}

std::string literal(const std::string& text) { return (std::ostringstream() << std::quoted(text)).str(); }

TEST(Records, ReadBackWhateverTextTheyHold) {
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        runtime::Random random(seed);
        const auto any = [&](bool with_blanks) { return literal(awkward(random, with_blanks)); };
        const std::string text = fmt::format(
            R"(import pieces
               game odd {{
                 board 3 by 3; pieces King; start "k2/3/2K w"
                 option mood in ["usual", "x" + {} + "x"]
                 action wait {{ text {}; san {} }}
                 on piece-move {{ either {{ }} or {{ suffix {} }} or {{ suffix "z"; san {} }} }}
                 win {} when no King of opponent
               }})",
            any(true), any(false), any(true), any(false), any(true), any(true));
        SCOPED_TRACE(text);
        const std::string mood = testing::written(text).description().options[0].values[1];
        const runtime::Variant variant = interpret(rules_of(sema::compile_text(text, "odd.ferz", {{"mood", mood}})));
        const runtime::Game& game = variant.game();
        const runtime::Record record = search::random_line(testing::played(game, ""), 12, random);
        const runtime::Outcome outcome{1, awkward(random, true) + "\n[Event \"" + awkward(random, true)};
        const pgn::Heading heading{
            .event = awkward(random, true), .players = {awkward(random, true), "\"] 1-0"}, .outcome = &outcome};

        const std::string written = pgn::write(record, heading);
        SCOPED_TRACE(written);
        const std::vector<pgn::Entry> entries = pgn::read(written + written, "f");
        ASSERT_EQ(entries.size(), 2U);
        EXPECT_EQ(entries[0].tag_text("Event"), heading.event);
        EXPECT_EQ(entries[0].tag_text("White"), heading.players[0]);
        EXPECT_EQ(entries[0].tag_text("Black"), heading.players[1]);
        EXPECT_EQ(entries[0].result, "1-0");
        EXPECT_EQ(parse_settings(entries[0].tag_text(pgn::options_tag)), (Settings{{"mood", mood}}));
        EXPECT_EQ(pgn::replay(game, entries[0]).moves(), record.moves());
    }
}

}  // namespace
}  // namespace ferz::driver
