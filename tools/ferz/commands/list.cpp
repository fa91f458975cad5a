#include <fmt/core.h>

#include "compiler/ir/game.h"
#include "stdlib/embedded.h"
#include "tools/ferz/command.h"
#include "tools/ferz/json.h"
#include "tools/ferz/loaded_game.h"

namespace ferz::cli {
namespace {

Json describe(const ir::Option& option) {
    Json json = Json::object({{"name", option.name}, {"default", option.default_value}});
    if (option.values.empty()) {
        json.add("least", option.least).add("most", option.most);
    } else {
        json.add("values", option.values);
    }
    return json;
}

Json describe(const ShippedGame& game) {
    const Rules rules = load_rules(game.name);
    Json options = Json::array();
    for (const ir::Option& option : rules->options) {
        options.push(describe(option));
    }
    return Json::object({{"name", game.name},
                         {"title", rules->title},
                         {"source", game.source},
                         {"origin", rules->origin},
                         {"options", options},
                         {"rulings", rules->rulings}});
}

class List : public Command {
public:
    void declare(Parser& parser) override { parser.add_json(json_); }

    Exit run() override {
        const std::vector<ShippedGame> games = shipped_games();
        std::size_t width = 0;
        for (const ShippedGame& game : games) {
            width = std::max(width, game.name.size());
        }
        Json all = Json::array();
        for (const ShippedGame& game : games) {
            if (json_) {
                all.push(describe(game));
            } else {
                fmt::print("{:<{}}  {}\n", game.name, width, stdlib::find_game(game.name)->title());
            }
        }
        if (json_) {
            Json::object({{"games", all}}).print();
        }
        return Exit::Done;
    }

private:
    bool json_ = false;
};

const Registration<List> list_command("list", "List the shipped games");

}  // namespace
}  // namespace ferz::cli
