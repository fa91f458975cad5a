#include "tools/describe/parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/ir/game.h"
#include "runtime/text/text.h"
#include "tools/describe/prose.h"

namespace ferz::describe {
namespace {

using namespace runtime;
using Topic = Sentence::Topic;

std::string with_text(const std::string& heading, const std::string& text) {
    return text.empty() ? heading : heading + ". " + text;
}

/// Visits the actions that some player may be able to play.
template <typename Visit>
void each_action(const ir::Game& rules, Visit visit) {
    for (const ir::Player& player : rules.players) {
        for (const ir::ActionId id : rules[player.moves].actions) {
            if (!rules.tries_phase || rules[id].phase != rules.tries_phase) {
                visit(rules[id]);
            }
        }
    }
}

Lines special_moves(const ir::Game& rules) {
    Lines names;
    each_action(rules, [&](const ir::Action& action) { add_once(names, action.name); });
    std::erase(names, "piece-move");
    for (std::string& name : names) {
        name = special_move_text(rules, name);
    }
    return names;
}

Lines reasons_against(const ir::Game& rules) {
    Lines reasons;
    each_action(rules, [&](const ir::Action& action) {
        for (const ir::Statement& statement : action.statements) {
            if (!statement.message.empty()) {
                add_once(reasons, statement.message);
            }
        }
    });
    return reasons;
}

/// In the order in which they come, as far as the order of the sentences tells.
Lines phases_of(const ir::Game& rules) {
    Lines phases;
    for (const Sentence& sentence : rules.sentences) {
        if (sentence.topic == Topic::Phase) {
            add_once(phases, with_text(headed(sentence.subject), rules.explanation(Topic::Phase, sentence.subject)));
        }
    }
    return phases;
}

Lines sentences_on(const ir::Game& rules, Topic topic) {
    Lines lines;
    for (const Sentence& sentence : rules.sentences) {
        if (sentence.topic == topic) {
            lines.push_back(sentence.subject.empty() ? sentence.text : sentence.subject + ": " + sentence.text);
        }
    }
    return lines;
}

Lines secrets_of(const ir::Game& rules) {
    Lines lines;
    for (const std::vector<Secret>& secrets : rules.secrets) {
        for (const Secret& secret : secrets) {
            const std::string when = rules[secret.condition].op == ir::Op::Constant ? "" : " at times";
            if (secret.squares != ir::ExprId::none &&
                (rules[secret.squares].op != ir::Op::Constant || !rules.exprs.squares(secret.squares).empty())) {
                add_once(lines, "Some pieces on the board are hidden from a player" + when + ".");
            }
        }
    }
    if (rules.has_secrets()) {
        lines.emplace_back("A player from whom anything is hidden sees another's move only if the rules reveal it.");
    }
    if (rules.tries_phase) {
        lines.emplace_back("A player tries moves until an umpire finds one legal.");
    }
    for (const Field& announcement : rules.announcements) {
        std::string text;
        for (const FieldItem& item : announcement.items.front()) {
            text += item.kind == FieldItem::Kind::Sign ? item.text : "…";
        }
        add_once(lines, "When it is so, everybody is told ‘" + text + "’.");
    }
    return lines;
}

/// An outcome for each player to move.
using Cases = std::vector<std::pair<PlayerId, Outcome>>;

std::string verdict(const ir::Game& rules, const Cases& cases) {
    const auto always = [&](auto holds) {
        return std::ranges::all_of(cases,
                                   [&](const auto& one) { return holds(1U << slot(one.first), one.second.winners); });
    };
    const unsigned everybody = (1U << rules.players.size()) - 1;
    const Outcome& first = cases.front().second;
    const std::string worth = first.share == first.whole
                                  ? ""
                                  : fmt::format(", and the winner has {}/{} of the point", first.share, first.whole);
    if (!first.scores.empty()) {
        return "the highest score wins";
    }
    if (always([](unsigned, unsigned winners) { return winners == 0; })) {
        return "a draw";
    }
    if (always([&](unsigned, unsigned winners) { return winners == first.winners; })) {
        Lines names;
        for (std::size_t seat = 0; seat < rules.players.size(); ++seat) {
            if (first.won_by(static_cast<PlayerId>(seat))) {
                names.push_back(rules.players[seat].name);
            }
        }
        return "a win for " + listed(names) + worth;
    }
    if (always([](unsigned mover, unsigned winners) { return winners == mover; })) {
        return "the player to move wins" + worth;
    }
    if (always([&](unsigned mover, unsigned winners) { return winners == (everybody & ~mover); })) {
        return "the player to move loses" + worth;
    }
    return always([](unsigned, unsigned winners) { return winners != 0; }) ? "one side wins" : "a win or a draw";
}

/// The reasons in an order that suits every seat: one that only some have goes before those that it is judged before.
std::vector<std::pair<std::string, Cases>> in_order(const PerPlayer<std::vector<Outcome>>& outcomes,
                                                    std::size_t skipped, bool declared) {
    std::vector<std::pair<std::string, Cases>> reasons;
    for (std::size_t seat = 0; seat < outcomes.size(); ++seat) {
        std::size_t next = reasons.size();
        for (std::size_t index = outcomes[seat].size() - skipped; index-- > 0;) {
            const Outcome& outcome = outcomes[seat][index];
            if (outcome.is_declared != declared) {
                continue;
            }
            auto place = std::ranges::find(reasons, outcome.reason, &std::pair<std::string, Cases>::first);
            if (place == reasons.end()) {
                place = reasons.emplace(reasons.begin() + static_cast<std::ptrdiff_t>(next), outcome.reason, Cases{});
            }
            place->second.emplace_back(static_cast<PlayerId>(seat), outcome);
            next = place - reasons.begin();
        }
    }
    return reasons;
}

Lines outcomes_of(const ir::Game& rules, const PerPlayer<std::vector<Outcome>>& outcomes, std::size_t skipped,
                  bool declared = false) {
    Lines lines;
    for (const auto& [reason, cases] : in_order(outcomes, skipped, declared)) {
        lines.push_back(with_text(reason + ": " + verdict(rules, cases), rules.explanation(Topic::Ending, reason)));
    }
    return lines;
}

Lines zones_of(const ir::Game& rules) {
    Lines zones;
    for (const Zone& zone : rules.zones) {
        Lines squares;
        for (const Square square : zone.squares[0]) {
            add_once(squares, rules.board.name(square));
        }
        zones.push_back(fmt::format("{}, for {}: {}", zone.name, rules.players[0].name, fmt::join(squares, " ")));
    }
    return zones;
}

Lines options_of(const ir::Game& rules) {
    Lines options;
    for (const Option& option : rules.options) {
        const std::string values =
            option.values.empty() ? fmt::format("{} to {}", option.least, option.most) : listed(option.values, "or");
        options.push_back(with_text(fmt::format("{} = {} ({})", option.name, option.value, values),
                                    rules.explanation(Topic::Option, option.name)));
    }
    return options;
}

}  // namespace

std::string special_move_text(const ir::Game& rules, const std::string& name) {
    Lines pieces;
    each_action(rules, [&](const ir::Action& action) {
        if (action.name == name && action.piece) {
            add_once(pieces, rules[*action.piece].name);
        }
    });
    const std::string text = rules.explanation(Topic::Action, name);
    return with_text(headed(name) + (pieces.empty() || !text.empty() ? "" : ", by " + listed(pieces, "or")), text);
}

std::string aim_of(const ir::Game& rules) {
    Lines wins;
    for (const auto& [reason, cases] : in_order(rules.endings, 1, false)) {
        if (std::ranges::any_of(cases, [](const auto& one) { return !one.second.is_draw(); })) {
            wins.push_back(reason);
        }
    }
    const std::string told = rules.explanation(Topic::Aim);
    if (wins.empty() || (!told.empty() && wins.size() == 1)) {
        return told;
    }
    return fmt::format("{}{}The game is won or lost by: {}.", told, told.empty() ? "" : " ", listed(wins, "or"));
}

std::vector<Part> parts_of(const ir::Game& rules) {
    Lines sources = sentences_on(rules, Topic::Source);
    if (!rules.origin.empty()) {
        sources.insert(sources.begin(), rules.origin);
    }
    // Every game's last ending is the draw that the language itself adds.
    std::vector<Part> parts{{"The course of the game", phases_of(rules)},
                            {"Special moves", special_moves(rules)},
                            {"Other rules", sentences_on(rules, Topic::Rule)},
                            {"Secrets", secrets_of(rules)},
                            {"Endings, in the order judged", outcomes_of(rules, rules.endings, 1)},
                            {"Results that need no claim", outcomes_of(rules, rules.claims, 0, true)},
                            {"Results that may be claimed", outcomes_of(rules, rules.claims, 0)},
                            {"Zones", zones_of(rules)},
                            {"Reasons against a move", reasons_against(rules)},
                            {"Options", options_of(rules)},
                            {"Rulings", rules.rulings},
                            {"Sources", sources}};
    std::erase_if(parts, [](const Part& part) { return part.items.empty(); });
    return parts;
}

}  // namespace ferz::describe
