# `ferz compile --emit library`: the runtime that goes into a game's own library, and the code that writes one.
add_library(ferz_loader OBJECT loader.cpp own_fmt.cpp)
target_link_libraries(ferz_loader PRIVATE ferz_capi_core)
# Inlining would drop functions that the other files call.
set_source_files_properties(own_fmt.cpp PROPERTIES COMPILE_OPTIONS -fno-inline)

# One relocatable object, with only the members of these archives that are called.
set(runtime ${CMAKE_CURRENT_BINARY_DIR}/runtime.o)
set(objects $<TARGET_OBJECTS:ferz_loader> $<TARGET_OBJECTS:ferz_capi_core>)
set(archives ferz_report ferz_variant ferz_search ferz_eval ferz_play ferz_secrets ferz_count ferz_jobs ferz_notation
    ferz_game ferz_text ferz_interp ferz_ir)
foreach(archive ${archives})
    # The last link then drops what is never called.
    target_compile_options(${archive} PRIVATE -ffunction-sections)
endforeach()
list(TRANSFORM archives REPLACE .+ "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archive_files)
add_custom_command(
    OUTPUT ${runtime}
    COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -o ${runtime} ${objects} ${archive_files} -lgcc
    DEPENDS ferz_loader ferz_capi_core ${objects} ${archives}
    COMMENT "Gathering the runtime of a game's library"
    COMMAND_EXPAND_LISTS VERBATIM)

set(header ${PROJECT_SOURCE_DIR}/tools/capi/include/ferz/board.h)
configure_file(embedded.cpp.in embedded.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES OBJECT_DEPENDS "${runtime};${header}")

add_library(ferz_standalone STATIC library_writer.cpp linker.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(ferz_standalone PUBLIC ferz_driver)
