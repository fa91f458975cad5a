#include "compiler/passes/print_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/passes/print_facts.h"

namespace ferz::passes {
namespace {

constexpr std::array op_names{"constant",  "variable", "argument", "choice",  "action",   "frontier", "and",
                              "or",        "not",      "select",   "single",  "some",     "many",     "count",
                              "nth",       "equal",    "less",     "add",     "subtract", "multiply", "divide",
                              "remainder", "spread",   "ride",     "closure", "call"};

std::string action_name(const ir::Game& game, ir::ActionId id) {
    const ir::Action& action = game[id];
    return action.piece ? fmt::format("{} of {}", action.name, game[*action.piece].name) : action.name;
}

class Printer {
public:
    explicit Printer(const Program& program) : program_(program), terms_(program.terms), game_(terms_.game()) {}

    std::string print() {
        for (const Function& function : program_.functions) {
            heading(function.name);
            if (function.formula) {
                line(1, "give " + term(*function.formula, 1));
            }
            block(function.body, 1);
        }
        for (const auto& [name, body] : {std::pair{"list", &program_.list}, {"list_groups", &program_.list_groups}}) {
            for (std::size_t player = 0; player < body->size(); ++player) {
                heading(fmt::format("{} for {}", name, game_.players[player].name));
                block((*body)[player], 1);
            }
        }
        for (const auto& [name, formula] : {std::pair{"count", program_.count},
                                            {"ending", program_.ending},
                                            {"threatened", program_.threatened},
                                            {"claim", program_.claim},
                                            {"status", program_.status}}) {
            if (formula) {
                heading(name);
                line(1, "give " + term(*formula, 1));
            }
        }
        for (std::size_t player = 0; player < game_.players.size(); ++player) {
            batch("make for " + game_.players[player].name, program_.make[player]);
            if (!program_.status_after.empty()) {
                batch("status_after for " + game_.players[player].name, program_.status_after[player]);
                line(1, "give " + term(program_.later_status[player], 1));
            }
            if (!program_.count_after.empty()) {
                batch("count_after for " + game_.players[player].name, program_.count_after[player]);
                line(1, "tally " + term(program_.replies[player], 1));
            }
        }
        line(0, fmt::format("\n{} operations in all", program_.operations));
        return text_;
    }

private:
    void line(int depth, const std::string& text) {
        text_ += std::string(2 * static_cast<std::size_t>(depth), ' ') + text + '\n';
    }

    void heading(const std::string& name) {
        printed_.clear();
        line(0, (text_.empty() ? "" : "\n") + name + ":");
    }

    void assign(ir::VariableId variable, TermId value, int depth) {
        if (const std::string text = term(value, depth); text != game_[variable].name) {
            line(depth, fmt::format("{} := {}", game_[variable].name, text));
        }
    }

    void batch(const std::string& name, const Batch& batch) {
        heading(name);
        for (const auto& [variable, value] : batch.values) {
            assign(variable, value, 1);
        }
        for (const Batch::Patch& patch : batch.patches) {
            line(1, (patch.costly ? "if " : "where ") + term(patch.applies, 1));
            for (const auto& [variable, value] : patch.values) {
                assign(variable, value, 2);
            }
        }
    }

    std::string constant(TermId id) const {
        if (terms_[id].type == Type::Set) {
            const auto& words = terms_.squares_of(id).words;
            return id == terms_.all() ? "board"
                   : id == terms_.none()
                       ? "nowhere"
                       : fmt::format("{{{:#x}}}",
                                     fmt::join(words.begin(), words.begin() + game_.board.word_count(), " "));
        }
        return terms_[id].type == Type::Int ? std::to_string(terms_[id].value) : id == terms_.yes() ? "true" : "false";
    }

    std::string term(TermId id, int depth) {
        const Term& node = terms_[id];
        if (node.op == TermOp::Constant) {
            return constant(id);
        }
        if (node.op == TermOp::Variable) {
            return game_.variables[node.value].name;
        }
        if (node.operands.empty() && node.op != TermOp::Call) {
            return fmt::format("{}{}", op_names.at(slot(node.op)), node.value);
        }
        if (printed_.insert(id).second) {
            std::string text =
                node.op == TermOp::Call ? program_.functions[node.value].name : op_names.at(slot(node.op));
            for (const TermId operand : node.operands) {
                text += " " + term(operand, depth);
            }
            for (const Offset offset : node.offsets) {
                text += fmt::format(" ({},{}{})", offset.file, offset.rank,
                                    offset.layer == 0 ? "" : fmt::format(",{}", offset.layer));
            }
            line(depth, fmt::format("%{} = {}", slot(id), text));
        }
        return fmt::format("%{}", slot(id));
    }

    void block(const Block& at, int depth) {
        using enum Block::Kind;
        const std::string value = term(at.term, depth);
        if (at.kind == Guard || at.kind == Tally) {
            line(depth, (at.kind == Guard ? "if " : "tally ") + value);
        } else if (at.kind == Loop) {
            line(depth, fmt::format("for choice{} in {}", at.choice, value));
        } else if (at.kind == Emit) {
            line(depth, fmt::format("list {} ({})", slot(at.action), action_name(game_, at.action)));
        }
        for (const Block& inner : at.body) {
            block(inner, at.kind == Group ? depth : depth + 1);
        }
    }

    const Program& program_;
    const Terms& terms_;
    const ir::Game& game_;
    std::set<TermId> printed_;
    std::string text_;
};

}  // namespace

std::string print_program(const Program& program) { return Printer(program).print(); }

std::string explain(const Program& program) {
    const ir::Game& game = program.terms.game();
    // An action that is split by promotions, or the same for every player, is told once.
    std::vector<std::string> entries;
    for (const Remark& remark : program.remarks) {
        std::string entry = fmt::format("{} ({})\n  counted {}\n", action_name(game, remark.action),
                                        game[remark.action].place, remark.counting);
        for (const std::string& legality : remark.legality) {
            entry += fmt::format("  {}\n", legality);
        }
        if (std::ranges::find(entries, entry) == entries.end()) {
            entries.push_back(entry);
        }
    }
    return fmt::format("{}{}", fmt::join(entries, ""), print_facts(game));
}

}  // namespace ferz::passes
