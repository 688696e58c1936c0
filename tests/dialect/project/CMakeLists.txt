# The example, which oplens generates whole, and a fork whose dialect has ODS and C++ of its own.
cmake_minimum_required(VERSION 3.20)
project(dialects LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Werror)
add_subdirectory(../../../examples/dialect example)

find_package(MLIR REQUIRED CONFIG)
find_package(oplens REQUIRED)
oplens_generate_ops(AcmeNamedOps SPEC ops.formula)

list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
foreach(part IN ITEMS dialect-decls dialect-defs enum-decls enum-defs attrdef-decls attrdef-defs
                      op-decls op-defs)
  add_custom_command(OUTPUT ${part}.inc
                     COMMAND mlir-tblgen -gen-${part} ${includes} -I. --write-if-changed
                             ${CMAKE_CURRENT_SOURCE_DIR}/Acme.td -o ${part}.inc
                     DEPENDS Acme.td ${CMAKE_CURRENT_BINARY_DIR}/AcmeNamedOps.td)
  list(APPEND generated ${part}.inc)
endforeach()
add_executable(acme-opt acme-opt.cc ${generated})
target_include_directories(acme-opt PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(acme-opt SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(acme-opt PRIVATE MLIR LLVM)
