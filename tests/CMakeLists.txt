find_package(GTest REQUIRED)

# Optimising the tests themselves would take longer than running them.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(oplens_test_support STATIC ${support})
target_link_libraries(oplens_test_support PUBLIC oplens_source GTest::gmock)
target_precompile_headers(oplens_test_support PRIVATE ${OPLENS_COMMON_HEADERS} <random>
                          <gmock/gmock.h> <nlohmann/json.hpp>)
set_source_files_properties(support/project.cpp PROPERTIES COMPILE_DEFINITIONS
  "OPLENS_BINARY=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/oplens\";OPLENS_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

# oplens_tests(FOLDER LIBRARY...): the program NAME_tests, from every source of that folder.
function(oplens_tests folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_tests ${sources})
  oplens_unite(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} oplens_test_support GTest::gmock_main)
  target_precompile_headers(${name}_tests REUSE_FROM oplens_test_support)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

oplens_tests(core/source oplens_source)
oplens_tests(core/affine oplens_affine)
oplens_tests(core/types oplens_types)
oplens_tests(core/op oplens_ir)
oplens_tests(core/spec oplens_spec)
oplens_tests(core/ir oplens_ir)
oplens_tests(core/exec oplens_exec oplens_spec nlohmann_json::nlohmann_json)
oplens_tests(core/rewrite oplens_rewrite oplens_exec)
oplens_tests(tablegen oplens_tablegen)
oplens_tests(linter oplens_linter)
oplens_tests(formatter oplens_formatter)
oplens_tests(workspace oplens_workspace)
oplens_tests(lsp oplens_lsp)
oplens_tests(cli oplens_cli)
add_dependencies(lsp_tests oplens)
add_dependencies(cli_tests oplens)
# It compiles generated code against MLIR, which is slow and which no sanitizer would see.
oplens_tests(dialect oplens_spec)
add_dependencies(dialect_tests oplens)
if(OPLENS_SANITIZE)
  set_target_properties(dialect_tests PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(dialect PROPERTIES DISABLED ON)
endif()

add_executable(oplens_bench bench/bench.cpp lsp/client.cpp)
target_link_libraries(oplens_bench PRIVATE oplens_lsp oplens_test_support)
target_precompile_headers(oplens_bench REUSE_FROM oplens_test_support)

if(OPLENS_FUZZ)
  add_executable(oplens_fuzzer fuzz/fuzzer.cpp)
  target_link_libraries(oplens_fuzzer PRIVATE oplens_lsp)
  target_link_options(oplens_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
