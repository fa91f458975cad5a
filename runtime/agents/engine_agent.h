#pragma once

#include "runtime/play/agent.h"
#include "runtime/search/engine.h"

namespace ferz::search {

/// The engine, as a player whom the referee asks for moves.
class EngineAgent : public runtime::Agent {
public:
    /// `knowledge` must outlive this.
    EngineAgent(const Knowledge& knowledge, Weights weights, const EngineOptions& options, Limits limits = {})
        : engine(knowledge, std::move(weights), options), limits(std::move(limits)) {}

    std::string name() const override { return "Ferz"; }
    /// Forgets the last game, and goes on to the next seed.
    void start_game(const runtime::Record& opening, const runtime::Clocks& clocks) override;
    std::optional<Move> choose(const runtime::Record& record, const runtime::Clocks& clocks) override;
    /// Of its last move.
    const Analysis& analysis() const { return analysis_; }

    Engine engine;
    /// For each move. The clock is added.
    Limits limits;
    /// It resigns after three moves this far behind; never if 0.
    int resign_score = 0;

private:
    Analysis analysis_;
    int hopeless_moves_ = 0;
};

}  // namespace ferz::search
