#pragma once

#include "compiler/passes/bounds.h"
#include "compiler/passes/context.h"
#include "compiler/passes/route.h"

namespace ferz::passes {

/// A piece on `pinned` may move only to a square of `line`.
struct Pin {
    Offset direction{};
    TermId pinned{};
    TermId line{};
};

/// A requirement that is judged move by move.
struct Test {
    TermId guard{};
    /// It is needed only if choice 0 is in the first set or choice 1 in the second.
    std::array<TermId, 2> suspects{};
    /// If given, the other moves pass just when each choice is in its set here.
    std::optional<std::array<TermId, 2>> otherwise;
    /// The guard in a form that does not tell which piece moves, so that actions can share it.
    std::optional<TermId> common_guard;
};

/// What the passes know of one action's moves. Each pass moves requirements out of `tests`.
struct MovePlan {
    ir::ActionId action{};
    std::vector<TermId> choices;
    /// Requirements that depend on no choice.
    std::vector<TermId> conditions;
    /// The squares allowed for each choice, which may depend on earlier ones.
    std::vector<TermId> domains;
    /// With two choices: the ways from the first to the second, which `domains[1]` then only narrows.
    std::optional<Routes> routes;
    std::vector<Pin> pins;
    std::vector<Test> tests;
    /// Terms that other plans of the same player are likely to use too.
    std::vector<TermId> shared;
    std::vector<std::string> remarks;
    /// What each move gives to a fold.
    TermId measure{};
};

/// The squares that a choice's tests suspect.
TermId suspects(Terms& terms, const MovePlan& plan, std::size_t choice);
/// Whether no move is free of tests.
bool is_always_tested(Terms& terms, const MovePlan& plan);
bool is_impossible(const Terms& terms, const MovePlan& plan);
TermId all_pinned(Terms& terms, const MovePlan& plan);
/// For conditions on the choices of a plan that has one or two.
RoughMasks rough_masks(Terms& terms, const MovePlan& plan);
/// Where the piece on choice 0 can go, before pins and tests.
TermId targets(Terms& terms, const MovePlan& plan);

}  // namespace ferz::passes
