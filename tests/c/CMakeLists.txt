# The engine again, with its insides visible and its validators on.
set(allocator ${PROJECT_SOURCE_DIR}/c/base/memory.c)
list(REMOVE_ITEM cairn_sources ${allocator})
add_library(cairn_checked OBJECT ${cairn_sources})
target_include_directories(cairn_checked PUBLIC ${PROJECT_SOURCE_DIR}/c)
target_compile_definitions(cairn_checked PUBLIC CN_VALIDATE)
target_link_libraries(cairn_checked PUBLIC Threads::Threads m)
if(CAIRN_LIBFUZZER)
    # Only the engine's coverage guides the search. Inputs are choices, not values, so comparisons would tell it nothing.
    target_compile_options(cairn_checked PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()
# Linters see each source once: this copy, which has the validators.
set_target_properties(cairn PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
if(CAIRN_SANITIZE)
    set_target_properties(cairn_checked PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(cairn PRIVATE cairn_checked)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(cairn_test_support OBJECT ${support_sources} ${allocator})
# Tests can make allocations fail.
set_source_files_properties(${allocator} PROPERTIES COMPILE_DEFINITIONS aligned_alloc=fallible_aligned_alloc)
target_link_libraries(cairn_test_support PUBLIC cairn_checked)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.c)
foreach(source ${test_sources})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE cairn_test_support cairn_checked)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
target_compile_definitions(fixtures_test PRIVATE FORMATS_FOLDER="${PROJECT_SOURCE_DIR}/tests/formats")
