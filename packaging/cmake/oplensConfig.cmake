# What find_package(oplens) loads.
find_program(OPLENS_EXECUTABLE oplens HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REQUIRED)

# Appends the configurations and baselines above a file, since the nearest may extend the others.
function(_oplens_append_config list file)
  set(folder "${file}")
  while(NOT folder STREQUAL "/")
    cmake_path(GET folder PARENT_PATH folder)
    foreach(name .oplens.yaml .oplens-baseline.txt)
      if(EXISTS "${folder}/${name}")
        list(APPEND ${list} "${folder}/${name}")
      endif()
    endforeach()
  endwhile()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# oplens_check_specs(NAME SPECS FILE... [BEFORE TARGET...] [LLVM N] [STRICT])
#
# Adds the target NAME, which runs `oplens check` on the specs whenever one of them, or the
# configuration above it, has changed. Each BEFORE target builds only once the check has passed.
function(oplens_check_specs name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT" "LLVM" "SPECS;BEFORE")
  if(NOT arg_SPECS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
            "Usage: oplens_check_specs(NAME SPECS FILE... [BEFORE TARGET...] [LLVM N] [STRICT])")
  endif()

  set(flags)
  if(arg_LLVM)
    list(APPEND flags --llvm ${arg_LLVM})
  endif()
  if(arg_STRICT)
    list(APPEND flags --strict)
  endif()

  set(specs)
  set(configs)
  foreach(spec IN LISTS arg_SPECS)
    cmake_path(ABSOLUTE_PATH spec NORMALIZE)
    list(APPEND specs "${spec}")
    _oplens_append_config(configs "${spec}")
  endforeach()

  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${name}.stamp")
  add_custom_command(OUTPUT "${stamp}"
                     COMMAND "${OPLENS_EXECUTABLE}" check ${flags} -- ${specs}
                     COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
                     DEPENDS ${specs} ${configs} "${OPLENS_EXECUTABLE}"
                     COMMENT "Checking op specs with oplens" VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${stamp}")
  foreach(target IN LISTS arg_BEFORE)
    add_dependencies(${target} ${name})
  endforeach()
endfunction()

# oplens_generate_ops(NAME SPEC FILE [DIALECT NAME] [CPP_NAMESPACE NAME] [BASE_CLASS NAME]
#                     [DIALECT_DEF NAME] [LLVM N] [LIBRARY [HEADERS FILE...]])
#
# Writes NAME.td and NAME.impl.inc into the current binary folder, and adds the target NAME. With
# LIBRARY that target is the whole dialect, compiled, and NAME.h declares it; HEADERS declare a
# fork's hooks. LLVM defaults to the release that find_package(MLIR) found.
function(oplens_generate_ops name)
  set(options DIALECT CPP_NAMESPACE BASE_CLASS DIALECT_DEF LLVM)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LIBRARY" "SPEC;${options}" "HEADERS")
  if(NOT arg_SPEC OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Usage: oplens_generate_ops(NAME SPEC FILE [DIALECT NAME] "
            "[CPP_NAMESPACE NAME] [BASE_CLASS NAME] [DIALECT_DEF NAME] [LLVM N] "
            "[LIBRARY [HEADERS FILE...]])")
  endif()
  if(arg_LIBRARY AND (arg_BASE_CLASS OR arg_DIALECT_DEF OR NOT MLIR_INCLUDE_DIRS))
    message(FATAL_ERROR "oplens_generate_ops: LIBRARY defines the dialect itself. It takes no "
            "BASE_CLASS or DIALECT_DEF, and needs find_package(MLIR) before it.")
  endif()

  if(NOT arg_LLVM)
    set(arg_LLVM ${LLVM_VERSION_MAJOR})
  endif()
  set(flags)
  foreach(option IN LISTS options)
    if(arg_${option})
      string(TOLOWER "--${option}" flag)
      string(REPLACE "_" "-" flag "${flag}")
      list(APPEND flags "${flag}=${arg_${option}}")
    endif()
  endforeach()

  cmake_path(ABSOLUTE_PATH arg_SPEC NORMALIZE)
  set(inputs "${arg_SPEC}" "${OPLENS_EXECUTABLE}")
  _oplens_append_config(inputs "${arg_SPEC}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(outputs "${stem}.td" "${stem}.impl.inc")
  add_custom_command(OUTPUT ${outputs}
                     COMMAND "${OPLENS_EXECUTABLE}" generate ${flags} "--o-ods-decl=${stem}.td"
                             "--o-impl=${stem}.impl.inc" -- "${arg_SPEC}"
                     DEPENDS ${inputs} COMMENT "Generating ${name} with oplens" VERBATIM)
  if(arg_LIBRARY)
    _oplens_add_dialect_library(${name} "${stem}" ${arg_HEADERS})
  else()
    add_custom_target(${name} DEPENDS ${outputs})
  endif()
endfunction()

# Runs mlir-tblgen on STEM.td, and compiles all that is generated as one source.
function(_oplens_add_dialect_library name stem)
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE include_flags)
  set(generated "${stem}.impl.inc")
  foreach(part IN ITEMS dialect enum attrdef op)
    foreach(half IN ITEMS decls defs)
      set(file "${stem}.${part}-${half}.inc")
      add_custom_command(OUTPUT "${file}"
                         COMMAND ${MLIR_TABLEGEN_EXE} -gen-${part}-${half} ${include_flags}
                                 --write-if-changed "${stem}.td" -o "${file}"
                         DEPENDS "${stem}.td" VERBATIM)
      list(APPEND generated "${file}")
    endforeach()
  endforeach()

  set(hooks)
  foreach(header IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH header NORMALIZE)
    string(APPEND hooks "#include \"${header}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT "${stem}.h" @ONLY CONTENT [[
#pragma once
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "@name@.dialect-decls.inc"
#include "@name@.enum-decls.inc"
#define GET_ATTRDEF_CLASSES
#include "@name@.attrdef-decls.inc"
#define GET_OP_CLASSES
#include "@name@.op-decls.inc"
]])
  file(CONFIGURE OUTPUT "${stem}.cpp" @ONLY CONTENT [[
#include "@name@.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/DialectImplementation.h"
@hooks@#include "@name@.enum-defs.inc"
#define GET_ATTRDEF_CLASSES
#include "@name@.attrdef-defs.inc"
#define GET_OP_CLASSES
#include "@name@.op-defs.inc"
#include "@name@.impl.inc"
#include "@name@.dialect-defs.inc"
]])

  add_library(${name} STATIC "${stem}.cpp" ${generated})
  target_compile_features(${name} PUBLIC cxx_std_17)
  target_include_directories(${name} PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
  target_include_directories(${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${name} PUBLIC -fno-rtti)
  endif()
  if(TARGET MLIR AND TARGET LLVM)
    target_link_libraries(${name} PUBLIC MLIR LLVM)
  else()
    target_link_libraries(${name} PUBLIC MLIRAsmParser MLIRBufferizationDialect MLIRComplexDialect
                          MLIRLinalgDialect MLIRLinalgUtils MLIRTilingInterface)
  endif()
endfunction()
