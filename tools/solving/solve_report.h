// The answers of the solver and of tables, in words.
#pragma once

#include "runtime/problems/problem_file.h"
#include "runtime/solve/position_value.h"
#include "runtime/solve/table_summary.h"
#include "tools/report/json.h"

namespace ferz::solving {

struct Answer {
    std::string text;
    report::Json json;
    std::string pgn;
};

/// Writing a large tree in SAN can take longer than solving, so it is written only in the forms that are wanted.
struct AnswerForms {
    /// Or else text.
    bool json = false;
    bool pgn = false;
};

/// The problem has a stipulation.
Answer present(const runtime::Game& game, const solve::Problem& problem, const solve::Solution& solution,
               AnswerForms forms);
Answer present(const runtime::Game& game, const solve::Problem& problem, const solve::Verdict& verdict);

/// The shares of wins, draws and losses, and each player's longest win.
std::string table_text(const solve::Tablebase& tablebase, const solve::Material& material,
                       const solve::TableSummary& summary);

}  // namespace ferz::solving
