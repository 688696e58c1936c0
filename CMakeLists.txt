cmake_minimum_required(VERSION 3.25)
project(oplens VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Checks, formats, explains and evaluates MLIR Linalg ops")

option(OPLENS_TESTS "Build the tests" ON)
option(OPLENS_STATIC "Link the binary statically, so that it needs no library" OFF)
option(OPLENS_UNITY "Compile the sources of each folder as one" ON)
option(OPLENS_WERROR "Treat compiler warnings as errors" OFF)
option(OPLENS_FUZZ "Build the fuzzer, which takes clang" OFF)
set(OPLENS_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/embedded)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Precompiled.cmake)
include(cmake/Targets.cmake)

# In the order of their includes: each may use only those before it.
foreach(folder IN ITEMS core/source core/affine core/types core/op core/spec core/ir core/exec
                        core/rewrite tablegen linter formatter workspace lsp cli)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(packaging)

if(OPLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
