#include "runtime/variant/variant.h"

#include <mutex>
#include <optional>

#include "runtime/notation/fen.h"

namespace ferz::runtime {

struct Variant::State {
    const Parts parts;
    /// The weights ask for the knowledge.
    std::recursive_mutex mutex;
    std::shared_ptr<const Game> counting_game;
    std::optional<search::Knowledge> knowledge;
    std::optional<search::Weights> weights;
};

Variant::Variant(Parts parts) : state_(new State{std::move(parts)}) {}

const Variant::Parts& Variant::parts() const { return state_->parts; }

const Game& Variant::counting_game() const {
    const std::scoped_lock lock(state_->mutex);
    if (!state_->counting_game) {
        state_->counting_game = parts().compile_for_perft ? parts().compile_for_perft() : parts().game;
    }
    return *state_->counting_game;
}

const search::Knowledge& Variant::knowledge() const {
    const std::scoped_lock lock(state_->mutex);
    if (!state_->knowledge) {
        state_->knowledge.emplace(game(), start_position(game()),
                                  is_interpreted() ? search::Effort::Glance : search::Effort::Thorough);
        state_->knowledge->endgames = endgames();
    }
    return *state_->knowledge;
}

const search::Weights& Variant::weights() const {
    const std::scoped_lock lock(state_->mutex);
    if (!state_->weights) {
        state_->weights = parts().load_weights ? parts().load_weights(*this) : search::derive_weights(knowledge());
    }
    return *state_->weights;
}

search::Weights Variant::weights_from(std::string_view text, const std::string& file, search::Fit fit) const {
    return search::read_weights(knowledge(), search::derive_weights(knowledge()), text, file, fit);
}

std::optional<search::Weights> Variant::inherited_weights() const {
    const std::string_view text = parts().inherited_weights;
    return text.empty() ? std::nullopt : std::optional(weights_from(text, "inherited weights", search::Fit::Loose));
}

}  // namespace ferz::runtime
