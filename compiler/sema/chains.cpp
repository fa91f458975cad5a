// A chain may be longer than a move has squares, so a move names only its ends and what sets it apart, and the rest is
// found again by a search. The search is a move set that folds itself: one action jumps and asks again, and the other
// stops and answers. Scratch variables carry the question.

#include "compiler/sema/chains.h"

#include <array>

#include "compiler/sema/evaluate.h"
#include "compiler/sema/geometry.h"
#include "compiler/sema/measures.h"
#include "compiler/sema/variables.h"

namespace ferz::sema {
namespace {

/// `origin` is `from`. The piece may stand on any of `here`, having passed `taken`. Only chains count that reach
/// `goal`, if that is given, that pass all of `common` and none of `barred`, and whose next fork is `fork`.
constexpr std::array<std::string_view, 9> chain_variables{"origin", "here",     "taken", "goal", "common",
                                                          "barred", "doubtful", "fork",  "known"};

/// A fork is the first square that not all the chains pass, which may rule out only one of them. So the last few
/// are codes instead, which tell of several `doubtful` squares each.
constexpr int coded_forks = 2;

class Chain {
public:
    Chain(const syntax::Item& item, Draft& draft, ExprId guard, Program& program)
        : item_(item), draft_(draft), program_(program), build_(program.build), emitter_(draft, guard, program) {}

    void run() {
        const ExprId from = draft_.frame.facts.from;
        if (from == ExprId::none || build_[from].op != ir::Op::Choice) {
            program_.reporter.fail(item_.span, "a chain starts at 'from'; choose that first");
        }
        read_jumps();
        for (const std::string_view name : chain_variables) {
            assign(name, name == "origin" || name == "here" ? from : build_.nowhere());
        }
        // Most pieces have one way only, which one search tells whole. The others need a search for each question.
        const ExprId trail = build_.fold(ir::Type::Set, search_trail(), draft_.moment);
        const ExprId branches = build_.some(build_.both(trail, from));
        const ExprId occupied = build_.occupied(draft_.moment);
        if (measure_ != ExprId::none) {
            const ExprId best = build_.fold(ir::Type::Int, search(build_.truth(true), measure_), draft_.moment);
            assign("best", build_.select(branches, best, build_.number(0)));
        }
        const ir::MoveSetId answers = search(is_wanted(), answer());
        const auto ask = [&] { return build_.fold(ir::Type::Set, answers, draft_.moment); };
        const ExprId to = *emitter_.choose(build_.select(branches, ask(), build_.without(trail, occupied)), item_.span);
        assign("goal", to);

        // Each round finds what the remaining chains share, and chooses among their next forks.
        ExprId shared = build_.select(branches, build_.negate(ask()), build_.both(trail, occupied));
        for (ExprId is_open = branches;;) {
            if (draft_.choices + coded_forks >= ir::max_choices) {
                const ExprId any = build_.fold(ir::Type::Set, search(is_wanted(), read("taken")), draft_.moment);
                const ExprId doubtful = build_.select(is_open, build_.without(any, shared), build_.nowhere());
                is_open = build_.some(doubtful);
                if (draft_.choices == ir::max_choices) {
                    emitter_.require(build_.negate(is_open));
                    break;
                }
                assign("common", shared);
                assign("barred", build_.negate(build_.either(shared, doubtful)));
                assign("doubtful", doubtful);
                assign("fork", build_.nowhere());
            }
            assign("known", build_.either(shared, from));
            const ExprId forks = build_.select(is_open, ask(), from);
            const ExprId fork = *emitter_.choose(forks, item_.span);
            draft_.frame.suffix.push_back(
                {static_cast<int>(build_[fork].value), "/", static_cast<int>(build_[from].value)});
            assign("common", shared);
            assign("fork", fork);
            assign("known", build_.nowhere());
            is_open = build_.negate(build_.some(build_.both(fork, from)));
            shared = build_.select(is_open, build_.negate(ask()), shared);
        }
        for (const std::string_view name : chain_variables) {
            assign(name, build_.nowhere());
        }
        if (measure_ != ExprId::none) {
            assign("best", build_.number(0));
        }
        draft_.frame.facts.to = to;
        draft_.scope = extend(draft_.scope, {.kind = Scope::Kind::OfMove, .name = "to"});
        draft_.scope = with_value(draft_.scope, item_.name(), value_of(shared, draft_.context(program_)));
    }

private:
    ir::VariableId variable(std::string_view name) {
        const auto [found, is_new] = program_.outline.scratch.try_emplace(name);
        if (is_new) {
            const bool is_number = name == "best";
            found->second = add_variable({.name = "chain." + std::string(name),
                                          .role = is_number ? ir::Variable::Role::Number : ir::Variable::Role::Squares,
                                          .most = is_number ? INT32_MAX : 0,
                                          .is_scratch = true},
                                         item_.span, program_);
        }
        return found->second;
    }

    ExprId read(std::string_view name) { return build_.read(variable(name), ir::Type::Set, 0); }
    void assign(std::string_view name, ExprId value) { emitter_.assign_scratch(variable(name), value); }
    ExprId lowest(ExprId set) { return build_.nth(set, build_.number(0)); }

    void read_jumps() {
        const MoveFacts facts{.from = read("origin"), .piece = draft_.frame.facts.piece};
        Context context = draft_.context(program_).at(0);
        const Aside aside(context);
        context.move = &facts;
        context.scope = with_value(context.scope, item_.name(), value_of(read("taken"), context));
        victims_ = landings_ = build_.nowhere();
        for (const Value& jump : as_list(evaluate(item_[1], context), context)) {
            if (!jump.is(Value::Type::List) || jump.members->size() != 2) {
                fail_type(jump, "a jump: a list of two paths, to what is jumped and on from there", context);
            }
            const ExprId reached = build_.walk(read("here"), as_path(jump.members->front(), context));
            const ExprId on = as_path(jump.members->back(), context);
            const ExprId passable = build_.walk(build_.everywhere(), reversed(on, item_.span, context));
            victims_ = build_.either(victims_, build_.both(reached, passable));
            landings_ = build_.either(landings_, build_.walk(build_.both(reached, build_.choice(0)), on));
        }
        victims_ = build_.without(victims_, build_.either(read("taken"), read("origin")));
        if (const syntax::Expr* by = item_.find("by")) {
            measure_ = raised(as_number(evaluate(*by, context), context), build_);
        }
    }

    /// The chain's first square that is not one of these, or its origin if it has no more. A code is any square but
    /// the origin, whose number has a bit for each of the first doubtful ones.
    ExprId fork_beyond(std::string_view passed) {
        ExprId code = build_.number(0);
        for (int bit = 0; 2 << bit < program_.game.board.squares.size(); ++bit) {
            const ExprId is_set =
                build_.some(build_.both(read("taken"), build_.nth(read("doubtful"), build_.number(bit))));
            code =
                build_.arithmetic(ir::Op::Add, code, build_.select(is_set, build_.number(1 << bit), build_.number(0)));
        }
        const ExprId rest = build_.without(read("taken"), read(passed));
        return build_.select(build_.some(read("doubtful")), build_.nth(build_.negate(read("origin")), code),
                             build_.select(build_.some(rest), lowest(rest), read("origin")));
    }

    ExprId is_wanted() {
        const auto unless_given = [&](std::string_view name, ExprId squares) {
            return build_.either(build_.negate(build_.some(read(name))), build_.some(build_.both(read(name), squares)));
        };
        ExprId wanted = build_.without(unless_given("goal", read("here")),
                                       build_.some(build_.without(read("common"), read("taken"))));
        wanted = build_.without(wanted, build_.some(build_.both(read("barred"), read("taken"))));
        wanted = build_.both(wanted, unless_given("fork", fork_beyond("common")));
        if (measure_ == ExprId::none) {
            return wanted;
        }
        return build_.both(wanted, build_.equal(measure_, build_.read(variable("best"), ir::Type::Int, 0, INT32_MAX)));
    }

    /// With no `goal`, where it ends. Else, with nothing `known`, what it does not pass. Else its next fork.
    ExprId answer() {
        const ExprId fork = fork_beyond("known");
        const ExprId of_goal = build_.select(build_.some(read("known")), fork, build_.negate(read("taken")));
        return build_.select(build_.some(read("goal")), of_goal, read("here"));
    }

    /// The pieces that the only chain passes, and the empty square where it ends. If it is not so, `origin` is there
    /// too.
    ir::MoveSetId search_trail() {
        const ExprId occupied = build_.occupied(0);
        const ExprId is_mixed =
            build_.some(build_.either(build_.without(read("taken"), occupied), build_.both(read("here"), occupied)));
        const ExprId forks = build_.some(build_.without(victims_, build_.choice(0)));
        const auto mark = [&](ExprId condition) { return build_.select(condition, read("origin"), build_.nowhere()); };
        return search(build_.truth(true), build_.either(build_.either(read("taken"), read("here")), mark(is_mixed)),
                      mark(forks));
    }

    /// The set that folds `result` over the whole chains that are `wanted`. A jump may give `instead`, and go no
    /// further.
    ir::MoveSetId search(ExprId wanted, ExprId result, ExprId instead = ExprId::none) {
        using Kind = ir::Statement::Kind;
        ir::Game& game = program_.game;
        const ir::PlayerId mover = draft_.frame.mover;
        const auto [found, is_new] = program_.chain_sets.try_emplace({mover, {victims_, landings_, wanted, result}},
                                                                     static_cast<ir::MoveSetId>(game.move_sets.size()));
        if (!is_new) {
            return found->second;
        }
        if (game.actions.size() + 2 > ir::max_actions) {
            program_.reporter.abandon(item_.span, "the rules expand to more actions than the limit");
        }
        const ExprId always = build_.truth(true);
        const ExprId passed = build_.either(read("taken"), build_.choice(0));
        const ExprId is_whole = build_.without(build_.some(read("taken")), build_.some(victims_));
        ir::MoveSet set{.player = mover};
        const auto add = [&](std::vector<ir::Statement> statements, ExprId measure) {
            set.actions.push_back(static_cast<ir::ActionId>(game.actions.size()));
            game.actions.push_back({{.name = "chain", .place = item_.span.line(), .player = mover},
                                    std::nullopt,
                                    std::move(statements),
                                    build_.truth(false),
                                    measure});
        };
        const ExprId further = build_.fold(build_.type(result), found->second, 2);
        add({{.kind = Kind::Choose, .condition = always, .value = victims_},
             {.kind = Kind::Assign, .condition = always, .value = landings_, .variable = variable("here")},
             {.kind = Kind::Assign, .condition = always, .value = passed, .variable = variable("taken")}},
            instead == ExprId::none ? further : build_.select(build_.some(instead), instead, further));
        add({{.kind = Kind::Require, .condition = build_.both(is_whole, wanted)}}, result);
        game.move_sets.push_back(std::move(set));
        return found->second;
    }

    const syntax::Item& item_;
    Draft& draft_;
    Program& program_;
    ir::Builder& build_;
    Emitter emitter_;
    /// What can be jumped next, and where the jump over choice 0 may land.
    ExprId victims_ = ExprId::none;
    ExprId landings_ = ExprId::none;
    ExprId measure_ = ExprId::none;
};

}  // namespace

void run_chain(const syntax::Item& chain, Draft& draft, ExprId guard, Program& program) {
    Chain(chain, draft, guard, program).run();
}

}  // namespace ferz::sema
