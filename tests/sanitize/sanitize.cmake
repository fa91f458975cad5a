# Turns every target into one that runs under AddressSanitizer and UBSan, at the least cost in build time. Needs Clang.
# The top folder includes this last, when FERZ_SANITIZE is on.

# Tests spend their time in these. Optimising any other would take longer than it saves.
set(optimised ferz_study ferz_grammar ferz_syntax ferz_sema ferz_ir ferz_interp ferz_passes ferz_text ferz_game ferz_notation
    ferz_count ferz_compare ferz_secrets ferz_play ferz_eval ferz_search ferz_train)

# Their coverage guides libFuzzer. Counting it in the others would only slow the tests.
set(fuzzed ferz_syntax ferz_sema ferz_ir ferz_passes ferz_text ferz_files ferz_notation ferz_protocols)

# Clang takes a sixth less time with this allocator.
find_library(MIMALLOC libmimalloc.so.2)
set(launcher "")
if(MIMALLOC)
    set(launcher env MIMALLOC_LARGE_OS_PAGES=1 LD_PRELOAD=${MIMALLOC})
endif()

function(ferz_compiled_targets folder result)
    get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
    set(found)
    foreach(target ${targets})
        get_target_property(type ${target} TYPE)
        if(NOT type MATCHES "INTERFACE_LIBRARY|UTILITY")
            list(APPEND found ${target})
        endif()
    endforeach()
    get_property(folders DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
    foreach(below ${folders})
        ferz_compiled_targets(${below} more)
        list(APPEND found ${more})
    endforeach()
    set(${result} ${found} PARENT_SCOPE)
endfunction()

function(ferz_sanitize target)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all
        -fsanitize-address-use-after-return=never
        -fsanitize-ignorelist=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ignored.txt
        # One precompiled header then serves every level of optimisation.
        "SHELL:-Xclang -fno-validate-pch"
        # The ordinary build gives the warnings.
        -w)
    target_link_options(${target} PRIVATE -fsanitize=address,undefined)
    # ccache cannot keep what uses a precompiled header.
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "${launcher}")
endfunction()

function(ferz_precompiled name)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE ferz_options)
    target_precompile_headers(${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/common_headers.h ${ARGN})
    ferz_sanitize(${name})
endfunction()

ferz_compiled_targets(${PROJECT_SOURCE_DIR} targets)
ferz_precompiled(ferz_headers)
ferz_precompiled(ferz_test_headers <gmock/gmock.h>)

foreach(target ${targets})
    ferz_sanitize(${target})
    if(NOT target IN_LIST optimised)
        target_compile_options(${target} PRIVATE -O0)
    endif()
    if(target MATCHES "_tests$")
        target_precompile_headers(${target} REUSE_FROM ferz_test_headers)
    else()
        if(target IN_LIST fuzzed OR target MATCHES "^fuzz_")
            # Its tracing of comparisons is slow, so dictionaries stand in for it.
            target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
        endif()
        if(NOT target STREQUAL ferz_grammar)
            target_precompile_headers(${target} REUSE_FROM ferz_headers)
        endif()
    endif()
endforeach()
