ferz_library(ferz_count ferz_game ferz_jobs)
set_source_files_properties(perft.cpp playouts.cpp PROPERTIES COMPILE_OPTIONS -O2)
