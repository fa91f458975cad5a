ferz_library(ferz_eval ferz_game)
# Unlike the rest of the C++, the evaluation is hot.
target_compile_options(ferz_eval PRIVATE -O3 -fno-semantic-interposition)
