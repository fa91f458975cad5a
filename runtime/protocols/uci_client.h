#pragma once

#include <cstdint>
#include <functional>

#include "runtime/protocols/opponent.h"
#include "runtime/protocols/process.h"
#include "runtime/protocols/words.h"

namespace ferz::protocols {

/// Another engine, spoken to in UCI. Every function throws PeerError if it fails.
class UciClient : public runtime::Agent {
public:
    explicit UciClient(const std::string& command);

    /// False if the engine does not announce the game. Some play another one without a word.
    bool select(const ForeignName& game);
    bool has_option(const std::string& name) const { return contains(options_, runtime::lower(name)); }
    void set_option(const std::string& name, const std::string& value);

    struct Count {
        std::uint64_t nodes = 0;
        double seconds = 0;
    };
    Count perft(const runtime::Record& record, int depth);
    /// Searches with an empty table. The count is the last that the engine gives, with its own time for it.
    Count search(const runtime::Record& record, std::chrono::milliseconds time);

    std::string name() const override { return name_; }
    void start_game(const runtime::Record& opening, const runtime::Clocks& clocks) override;
    std::optional<runtime::Move> choose(const runtime::Record& record, const runtime::Clocks& clocks) override;

private:
    /// Asks for its name, options and games.
    void greet();
    bool announces(const ForeignName& game) const;
    /// The next line that starts with `word`. `other` gets those before it.
    Words await(std::string_view word, std::chrono::milliseconds wait,
                const std::function<void(const Words&)>& other = {});
    void synchronise();
    void send_position(const runtime::Record& record);

    Process process_;
    std::string command_;
    std::string name_;
    Words options_;
    Words variants_;
    /// Since the greeting. An option may add games.
    bool has_set_option_ = false;
};

}  // namespace ferz::protocols
