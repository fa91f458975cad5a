ferz_library(ferz_search ferz_eval ferz_secrets Threads::Threads)
# Unlike the rest of the C++, the search is hot.
target_compile_options(ferz_search PRIVATE -O3 -fno-semantic-interposition)
