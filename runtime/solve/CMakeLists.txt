find_package(PkgConfig REQUIRED)
pkg_check_modules(libzstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

ferz_library(ferz_solve ferz_game ferz_jobs ferz_files)
target_link_libraries(ferz_solve PRIVATE PkgConfig::libzstd)
# Each is an object of its own, so a program that only probes tables needs nothing but ferz_game.
set_source_files_properties(tables.cpp make_table.cpp table_summary.cpp search.cpp
    retrograde_forward.cpp retrograde_backward.cpp PROPERTIES COMPILE_OPTIONS -O2)
