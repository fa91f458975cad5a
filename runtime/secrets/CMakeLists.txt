ferz_library(ferz_secrets ferz_game)
