# oplens_unite(TARGET SOURCE...): compiles each folder's sources as one, which takes a third of the
# time. So the names that are private to a file must still differ within its folder.
function(oplens_unite target)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${OPLENS_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# oplens_library(NAME [HEADERS SET] [COLD ALL|FOLDER...] USES DEPENDENCY...): the library oplens_NAME,
# from every source of this folder, with a set of headers from Precompiled.cmake.
#
# Cold folders are those in which a run spends little time. To shorten the build they are optimised
# for size and compiled all as one, so the names that are private to a file must differ among them.
function(oplens_library name)
  cmake_parse_arguments(arg "" HEADERS "COLD;USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(oplens_${name} STATIC)
  target_link_libraries(oplens_${name} PUBLIC ${arg_USES})

  if(arg_COLD)
    set(cold oplens_${name}_cold)
    add_library(${cold} OBJECT)
    foreach(source IN LISTS sources)
      file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
      string(REGEX REPLACE "/.*" "" folder ${path})
      if(arg_COLD STREQUAL ALL OR folder IN_LIST arg_COLD)
        target_sources(${cold} PRIVATE ${source})
        list(REMOVE_ITEM sources ${source})
      endif()
    endforeach()
    set_target_properties(${cold} PROPERTIES UNITY_BUILD ${OPLENS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${cold} PRIVATE ${OPLENS_COLD_OPTIONS})
    target_precompile_headers(${cold} REUSE_FROM oplens_cold_headers)
    target_link_libraries(${cold} PRIVATE ${arg_USES})
    target_sources(oplens_${name} PRIVATE $<TARGET_OBJECTS:${cold}>)
  endif()
  if(sources)
    target_sources(oplens_${name} PRIVATE ${sources})
    oplens_unite(oplens_${name} ${sources})
    target_precompile_headers(oplens_${name} REUSE_FROM oplens_${arg_HEADERS}_headers)
  endif()
endfunction()

# oplens_embed(FILE): lets sources include "FILE.inc", the file as a string literal.
function(oplens_embed file)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
  file(READ ${path} content)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.inc
       CONTENT "R\"embedded(@content@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endfunction()
