#include <fmt/core.h>

#include <algorithm>

#include "compiler/sema/evaluate.h"
#include "runtime/notation/fen.h"
#include "runtime/secrets/view.h"
#include "tools/check/subject.h"

namespace ferz::check {
namespace {

using runtime::Position;
using runtime::Record;

/// The states of a `hide ... when false`, which says that they are seen on purpose.
std::set<std::size_t> shown_states(sema::Program& program) {
    std::set<std::size_t> shown;
    for (const sema::Declaration* hide : program.declared("hide")) {
        const syntax::Expr* when = hide->item->find("when");
        if (when == nullptr || when->kind != syntax::Expr::Kind::Truth || when->number != 0) {
            continue;
        }
        for (const ir::PlayerId player : program.players()) {
            for (const sema::Value& value : sema::members_of(hide->item->all("hide"), {program, hide->scope, player})) {
                for (const sema::Target& target : value.targets) {
                    shown.insert(slot(target.variable));
                }
            }
        }
    }
    return shown;
}

/// Follows a game beside a twin of it, which has other secrets and has looked the same to one player so far.
class LeakFinder {
public:
    LeakFinder(const Subject& subject, runtime::PlayerId player)
        : subject_(subject),
          game_(subject.game),
          viewer_(game_, runtime::start_position(game_), player),
          shown_(shown_states(subject.program)) {}

    std::optional<Diagnostic> operator()(const Record& record) {
        std::vector<Record> bases;
        if (!record.moves().empty() && conceals(game_, record.position(), viewer_.player())) {
            bases.push_back(first_plies(record, record.moves().size() - 1));
            if (twin_) {
                bases.push_back(std::move(*twin_));
            }
        }
        twin_.reset();
        // Now and then the twin starts afresh, so that every sort of secret has its turn.
        const bool starts_afresh = game_.hash(record.position()) % 8 == 0;
        for (Record& base : bases) {
            bool has_twin = twin_ && starts_afresh;
            for (const runtime::Move move : alternatives(record, base)) {
                base.play(move);
                const std::optional<std::vector<std::size_t>> states = differences(record, base);
                if (states && (!states->empty() || !has_twin) && has_same_known_plies(record, base)) {
                    if (!states->empty()) {
                        return report(states->front(), record, base);
                    }
                    twin_ = base;
                    has_twin = true;
                }
                base.undo();
            }
        }
        return std::nullopt;
    }

private:
    /// What the last ply might have been in `base`, for all that the player knows.
    std::vector<runtime::Move> alternatives(const Record& record, const Record& base) const {
        const runtime::Move last = record.moves().back();
        if (knows_ply(record, base.moves().size(), viewer_.player())) {
            return std::vector(std::ranges::count(game_.moves(base.position()), last), last);
        }
        std::vector<runtime::Move> moves = subject_.some_moves(base.position());
        if (!moves.empty()) {
            std::ranges::rotate(moves, moves.begin() + game_.hash(record.position()) % moves.size());
        }
        return moves;
    }

    /// The states that look different. Nothing if the positions are one, or the board or the turn tells them apart.
    std::optional<std::vector<std::size_t>> differences(const Record& a, const Record& b) const {
        const runtime::Description& description = game_.description();
        const auto is_alike = [&](const runtime::Secret& secret) {
            return holds(game_, a.position(), secret) == holds(game_, b.position(), secret);
        };
        if (a.position() == b.position() ||
            !std::ranges::all_of(description.secrets[slot(viewer_.player())], is_alike)) {
            return std::nullopt;
        }
        const Position one = viewer_.seen(a.position());
        const Position other = viewer_.seen(b.position());
        std::vector<std::size_t> states;
        for (std::size_t index = 0; index < description.variables.size(); ++index) {
            const auto id = static_cast<runtime::VariableId>(index);
            if (description[id].is_set() ? game_.squares(one, id) == game_.squares(other, id)
                                         : game_.number(one, id) == game_.number(other, id)) {
                continue;
            }
            if (description[id].role < runtime::Variable::Role::Mark || id == description.turn ||
                id == description.phase || shown_.contains(index)) {
                return std::nullopt;
            }
            states.push_back(index);
        }
        return states;
    }

    bool has_same_known_plies(const Record& a, const Record& b) const {
        const std::vector<bool> known = known_plies(a, viewer_.player());
        for (std::size_t ply = 0; ply < known.size(); ++ply) {
            if (known[ply] && a.moves()[ply] != b.moves()[ply]) {
                return false;
            }
        }
        return known == known_plies(b, viewer_.player()) && a.ending() == nullptr && b.ending() == nullptr;
    }

    /// As `hide` would name it.
    std::string name_of(std::size_t state) const {
        const ir::Game& rules = subject_.program.game;
        for (const ir::Kind& kind : rules.kinds) {
            for (std::size_t owner = 0; owner < kind.hand.size(); ++owner) {
                if (kind.hand[owner] == static_cast<ir::VariableId>(state)) {
                    return fmt::format("hand({}) of {}", kind.name, rules.players[owner].name);
                }
            }
        }
        std::string name = rules.variables[state].name;
        const std::size_t dot = name.find('.');
        return dot == std::string::npos ? name : name.replace(dot, 1, " of ");
    }

    Diagnostic report(std::size_t state, const Record& a, const Record& b) const {
        const std::string name = name_of(state);
        return warning(subject_.authors_place(*subject_.program.declared("hide").front()).location(),
                       fmt::format("'{}' gives away what is hidden from {}: nothing else tells these two games apart",
                                   name, game_.description()[viewer_.player()].name),
                       {shown_by(a),
                        shown_by(b),
                        {{}, fmt::format("if it is a secret too, add '{}' to what is hidden", name)},
                        {{}, fmt::format("if it is meant to be seen, write: hide {} when false", name)}});
    }

    const Subject& subject_;
    const runtime::Game& game_;
    runtime::Viewer viewer_;
    std::set<std::size_t> shown_;
    std::optional<Record> twin_;
};

}  // namespace

Diagnostics find_leak(const Subject& subject) {
    for (const ir::PlayerId player : subject.program.players()) {
        if (subject.program.game.secrets[slot(player)].empty()) {
            continue;
        }
        if (Diagnostics found = subject.find_in_play(LeakFinder(subject, player)); !found.empty()) {
            return found;
        }
    }
    return {};
}

}  // namespace ferz::check
