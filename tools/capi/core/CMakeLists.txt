# ferz/board.h, which needs no compiler. It serves libferz, and each library that `ferz compile` writes.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ferz_capi_core OBJECT ${sources})
target_include_directories(ferz_capi_core PUBLIC ../include)
target_link_libraries(ferz_capi_core PUBLIC ferz_report ferz_variant ferz_search ferz_play ferz_count)
set_source_files_properties(boundary.cpp PROPERTIES COMPILE_DEFINITIONS FERZ_VERSION="${PROJECT_VERSION}")
