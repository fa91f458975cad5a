#include "runtime/resume/job_text.h"

#include "runtime/notation/fen.h"
#include "runtime/notation/move_text.h"
#include "runtime/text/input_error.h"
#include "runtime/text/text.h"

namespace ferz::runtime {
namespace {

std::string options_text(const std::vector<Option>& options) {
    std::vector<std::string> settings;
    for (const Option& option : options) {
        settings.push_back(option.name + "=" + option.value);
    }
    std::ranges::sort(settings);
    return join(settings, " ");
}

/// An option that a later release added was as good as at its default.
std::string with_new_options(const Game& game, const std::string& saved) {
    std::vector<Option> known = game.description().options;
    std::erase_if(known, [&](const Option& option) {
        return option.value == option.default_value && (" " + saved).find(" " + option.name + "=") == std::string::npos;
    });
    return options_text(known) == saved ? options_text(game.description().options) : saved;
}

std::string fen_of_today(const Game& game, const std::string& saved) {
    try {
        return write_fen(game, read_fen(game, saved));
    } catch (const InputError&) {
        return saved;  // The journal then names the difference.
    }
}

}  // namespace

std::string move_word(const Game& game, Move move) {
    const std::string text = move_text(game, move);
    return text.empty() ? "%" : percent_escaped(text, " ");
}

std::string move_words(const Game& game, std::span<const Move> moves) {
    std::vector<std::string> words;
    for (const Move move : moves) {
        words.push_back(move_word(game, move));
    }
    return join(words, " ");
}

Identity identify(const Game& game, const Provenance& provenance, const Position& position) {
    return {{"game", game.description().name},
            {"rules", provenance.rules},
            {"options", options_text(game.description().options)},
            {"fen", write_fen(game, position)}};
}

std::string carry_over(Identity& heading, const std::string& prefix, const Game& game, const Provenance& provenance) {
    Identity job;
    for (const auto& [name, value] : heading) {
        std::string_view bare = name;
        if (name == "job" || (take(bare, prefix) && !bare.starts_with("vs-") && !bare.starts_with("note."))) {
            job.emplace_back(bare, value);
        }
    }
    const std::string own = value_of(heading, "note." + prefix + "own");
    const std::string rules = value_of(job, "rules");
    const bool unedited = own.empty() ? rules == provenance.first_release : own == provenance.own;
    if (rules == provenance.rules || unedited) {
        for (auto& [name, value] : heading) {
            if (name == prefix + "rules") {
                value = provenance.rules;
            } else if (name == prefix + "options") {
                value = with_new_options(game, value);
            } else if (name == prefix + "fen") {
                value = fen_of_today(game, value);
            }
        }
    }
    return digest(job);
}

std::string relabelled(std::string_view record, std::string_view from, std::string_view to) {
    return take(record, from) ? std::string(to).append(record) : std::string(record);
}

}  // namespace ferz::runtime
