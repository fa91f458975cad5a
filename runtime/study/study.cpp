#include "runtime/study/study.h"

#include <fmt/core.h>

#include "runtime/resume/job_text.h"
#include "runtime/study/self_play.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::study {
namespace {

using namespace runtime;

/// The words of a record before its moves: the study, the game's number, its opening plies and its result.
constexpr std::size_t leading_words = 4;
/// The words that may follow the moves, as no move's can: one for an adjudicated game, and one with the side games.
constexpr std::string_view verdict_word = "%verdict";
constexpr std::string_view side_word = "%side";

void check_range(const char* name, std::int64_t value, std::int64_t least, std::int64_t most) {
    if (value < least || value > most) {
        throw InputError(fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
    }
}

std::string result_word(const Game& game, const Outcome* outcome) {
    return percent_escaped(game.description().result(outcome), " ");
}

Move find_move(const Record& record, std::string_view word) {
    const Game& game = record.game();
    std::optional<Move> found;
    for (const Move move : game.moves(record.position())) {
        if (move_word(game, move) != word) {
            continue;
        }
        if (found) {
            throw InputError(fmt::format("two legal moves are both written {}, so a game cannot be recorded; give one "
                                         "of them a text of its own",
                                         quote(word)),
                             game.action(move).place);
        }
        found = move;
    }
    if (!found) {
        throw InputError(
            fmt::format("a recorded game has the illegal move {} at ply {}", quote(word), record.moves().size() + 1));
    }
    return *found;
}

/// `,PLIES`, and unless it was cut off `:WINNERS:SHARE:WHOLE`.
std::string side_text(const Referee& game, std::size_t first_ply) {
    const Outcome* outcome = game.outcome();
    return fmt::format(",{}", game.plies() - first_ply) +
           (outcome == nullptr ? "" : fmt::format(":{}:{}:{}", outcome->winners, outcome->share, outcome->whole));
}

SideGames read_side_games(std::string_view word) {
    const auto damaged = [&] { return InputError("these are not a study's side games: " + quote(word)); };
    std::vector<SideGame> games;
    for (const std::string_view text : split(word.substr(std::min(side_word.size() + 1, word.size())), ',')) {
        std::vector<int> numbers;
        for (const std::string_view number : split(text, ':')) {
            const std::int64_t value = parse_integer(number).value_or(-1);
            numbers.push_back(value >= 0 && value <= INT32_MAX ? static_cast<int>(value) : throw damaged());
        }
        games.push_back({.plies = numbers[0]});
        if (numbers.size() == 4 && numbers[3] > 0) {
            games.back().outcome = {
                .winners = static_cast<unsigned>(numbers[1]), .share = numbers[2], .whole = numbers[3]};
        } else if (numbers.size() != 1) {
            throw damaged();
        }
    }
    SideGames side;
    if (games.size() < side.weaker.size()) {
        throw damaged();
    }
    std::copy_n(games.begin(), side.weaker.size(), side.weaker.begin());
    side.odds = games.size() > side.weaker.size() ? std::optional(games.back()) : std::nullopt;
    return side;
}

}  // namespace

search::Weights usual_weights(const Variant& variant, const Variant* compared) {
    return compared == nullptr || (variant.weights().network && compared->weights().network)
               ? variant.weights()
               : search::derive_weights(variant.knowledge());
}

Study::Study(const search::Knowledge& knowledge, search::Weights weights, Record start, Provenance provenance,
             const Plan& plan, bool usual)
    : knowledge_(knowledge),
      weights_(std::move(weights)),
      start_(std::move(start)),
      plan_(plan),
      provenance_(std::move(provenance)) {
    check_range("the number of games", plan.games, 1, max_games);
    check_range("the ply limit", plan.max_plies, 1, max_game_plies);
    check_range("the opening's plies", plan.opening_plies, 0, max_game_plies);
    check_range("the time for a move", plan.move_milliseconds, 0, INT32_MAX);
    if (plan.nodes == 0 && plan.move_milliseconds == 0) {
        throw InputError("a study needs a limit on the nodes or on the time for a move");
    }
    if (const Outcome* outcome = start_.outcome()) {
        throw InputError("there is nothing to study, as the game is already over: " + outcome->reason);
    }
    const bool derived = usual || weights_ == search::derive_weights(knowledge);
    identity_ = identify(game(), provenance_, start_.positions().front());
    identity_.insert(identity_.begin(), {"job", "study"});
    identity_.insert(identity_.end(),
                     {{"moves", move_words(game(), start_.moves())},
                      {"nodes", std::to_string(plan.nodes)},
                      {"movetime", std::to_string(plan.move_milliseconds)},
                      {"seed", std::to_string(plan.seed)},
                      {"opening-plies", std::to_string(plan.opening_plies)},
                      {"max-plies", std::to_string(plan.max_plies)},
                      {"weights", derived ? "derived" : digest(search::write_weights(knowledge, weights_))}});
    id_ = digest(identity_);
}

std::string Study::engine_signature() const {
    const Plan brief{.nodes = 500, .opening_plies = 4, .max_plies = 24};
    SelfPlay sample(knowledge_, weights_, start_, brief, all_at(1), 0, nullptr);
    return digest(search::write_weights(knowledge_, weights_) + move_words(game(), sample.play().record().moves()));
}

std::string Study::play(int number, const search::Signals* signals) const {
    check_range("a game's number", number, 0, max_games - 1);
    SelfPlay self_play(knowledge_, weights_, start_, plan_, all_at(1), number, signals);
    const Referee& referee = self_play.play();
    return fmt::format("{} {} {} {} {}{} {}", id_, number, self_play.opening_plies(),
                       result_word(game(), referee.outcome()),
                       move_words(game(), std::span(referee.record().moves()).subspan(start_.moves().size())),
                       referee.verdict() ? fmt::format(" {}", verdict_word) : "", play_side_games(number, signals));
}

std::string Study::play_side_games(int number, const search::Signals* signals) const {
    std::string word(side_word);
    const auto add = [&](std::vector<int> divisors) {
        SelfPlay self_play(knowledge_, weights_, start_, plan_, std::move(divisors), number, signals);
        word += side_text(self_play.play(), start_.moves().size());
    };
    for (const int divisor : weaker_divisors) {
        add(all_at(divisor));
    }
    if (number % 2 == 0) {
        std::vector<int> divisors = all_at(weaker_divisors.back());
        divisors[slot(odds_taker(number, divisors.size()))] = 1;
        add(divisors);
    }
    return word;
}

bool Study::owns(std::string_view record) const {
    return record.starts_with(id_ + " ") || record.starts_with(earlier_id() + " ");
}

int Study::number_of(std::string_view record) const {
    const std::vector<std::string_view> words = split(record, ' ');
    const auto is_word = [](std::string_view word) {
        return !word.empty() && word.find_first_of("\t\r\n") == std::string_view::npos;
    };
    if (owns(record) && words.size() > leading_words && std::ranges::all_of(words, is_word)) {
        const std::int64_t number = parse_integer(words[1]).value_or(-1);
        const std::int64_t opening = parse_integer(words[2]).value_or(-1);
        if (number >= 0 && number < max_games && opening >= 0 && opening <= plan_.max_plies) {
            return static_cast<int>(number);
        }
    }
    throw InputError("this is not a game of this study: " + quote(record));
}

PlayedGame Study::replay(std::string_view record) const {
    PlayedGame played{.number = number_of(record), .record = start_};
    const std::vector<std::string_view> words = split(record, ' ');
    std::span moves = std::span(words).subspan(leading_words);
    if (moves.back().starts_with(side_word)) {
        played.side_games = read_side_games(moves.back());
        moves = moves.first(moves.size() - 1);
    }
    const bool is_adjudicated = !moves.empty() && moves.back() == verdict_word;
    moves = moves.first(moves.size() - (is_adjudicated ? 1 : 0));
    played.opening_plies = static_cast<int>(parse_integer(words[2]).value_or(0));
    const bool is_earlier = words[0] == earlier_id();
    bool is_legal = true;
    try {
        for (const std::string_view word : moves) {
            played.record.play(find_move(played.record, word));
        }
    } catch (const InputError&) {
        if (!is_earlier) {
            throw;
        }
        is_legal = false;
    }
    const Outcome* outcome = is_legal ? played.record.outcome() : nullptr;
    if (outcome != nullptr && result_word(game(), outcome) == words[3]) {
        played.outcome = *outcome;
        return played;
    }
    Outcome recorded{.reason = std::string(earlier_rules)};
    // Some journals give a game that was cut off as a draw.
    if (std::ssize(moves) == plan_.max_plies && (outcome == nullptr || is_earlier) &&
        (words[3] == result_word(game(), nullptr) || words[3] == result_word(game(), &recorded))) {
        return played;
    }
    for (; (is_earlier || (is_adjudicated && outcome == nullptr)) &&
           recorded.winners < 1U << game().description().players.size();
         ++recorded.winners) {
        if (result_word(game(), &recorded) == words[3]) {
            played.outcome = recorded;
            if (is_adjudicated && is_legal && outcome == nullptr) {
                played.outcome->reason = recorded.is_draw() ? adjudicated_draw : adjudicated_win;
            }
            return played;
        }
    }
    throw InputError(fmt::format("the moves of game {} do not lead to its recorded result", played.number + 1));
}

}  // namespace ferz::study
