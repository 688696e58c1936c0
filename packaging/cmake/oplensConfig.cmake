# What find_package(oplens) loads.
find_program(OPLENS_EXECUTABLE oplens HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REQUIRED)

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
    set(folder "${spec}")
    while(NOT EXISTS "${folder}/.oplens.yaml" AND NOT folder STREQUAL "/")
      cmake_path(GET folder PARENT_PATH folder)
    endwhile()
    if(EXISTS "${folder}/.oplens.yaml")
      list(APPEND configs "${folder}/.oplens.yaml")
    endif()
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
