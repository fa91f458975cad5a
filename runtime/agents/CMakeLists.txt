ferz_library(ferz_agents ferz_search ferz_play)
