#include "tools/check/subject.h"

#include "runtime/compare/random_play.h"

namespace ferz::check {

Diagnostics Subject::find_in_play(const Inspection& inspect) const {
    std::vector<Inspection> inspections(games.size(), inspect);
    std::vector<runtime::Record> records;
    std::size_t longest = 0;
    for (const runtime::Record& played : games) {
        records.emplace_back(game, played.positions().front());
        longest = std::max(longest, played.moves().size());
    }
    for (std::size_t ply = 0; ply <= longest; ++ply) {
        for (std::size_t i = 0; i < games.size(); ++i) {
            if (ply > games[i].moves().size()) {
                continue;
            }
            if (ply > 0) {
                records[i].play(games[i].moves()[ply - 1]);
            }
            if (std::optional<Diagnostic> found = inspections[i](records[i])) {
                return {std::move(*found)};
            }
        }
    }
    return {};
}

syntax::Span Subject::authors_place(const sema::Declaration& declaration) const {
    syntax::Span place = declaration.item->span;
    for (const sema::Origin* origin = declaration.origin.get(); origin != nullptr && !program.is_authors(place);
         origin = origin->outer.get()) {
        place = origin->link.span;
    }
    return place;
}

const std::vector<runtime::Move>& Subject::some_moves(const runtime::Position& position) const {
    const auto [found, is_new] = sampled_moves.try_emplace(game.hash(position));
    if (is_new) {
        const runtime::MoveList all = game.moves(position);
        for (std::size_t i = 0; i < all.size(); i += 1 + (all.size() / 64)) {
            found->second.push_back(all[i]);
        }
    }
    return found->second;
}

Diagnostic warning(syntax::Location place, std::string message, std::vector<syntax::Note> notes) {
    return {syntax::Severity::Warning, std::move(place), std::move(message), std::move(notes)};
}

syntax::Note shown_by(const runtime::Record& record) { return {{}, runtime::Finding{{}, record}.where()}; }

}  // namespace ferz::check
