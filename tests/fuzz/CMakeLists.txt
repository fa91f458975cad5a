# Every build compiles the targets, so that they stay whole. Only the fuzzers' own links them, as that needs Clang.
file(GLOB targets CONFIGURE_DEPENDS *.cpp)
foreach(source ${targets})
    cmake_path(GET source STEM name)
    if(FERZ_FUZZ)
        add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT ${source})
        # The ordinary build has compiled them already.
        set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ${FERZ_SANITIZE})
    endif()
    target_link_libraries(fuzz_${name} PRIVATE ferz_sema ferz_interp ferz_passes ferz_runtime ferz_pgn ferz_protocols)
endforeach()
