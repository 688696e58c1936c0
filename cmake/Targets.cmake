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

# oplens_library(NAME DEPENDENCY...): the library oplens_NAME, from every source of this folder.
function(oplens_library name headers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(oplens_${name} STATIC ${sources})
  oplens_unite(oplens_${name} ${sources})
  target_include_directories(oplens_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(oplens_${name} PUBLIC ${ARGN})
  target_precompile_headers(oplens_${name} REUSE_FROM oplens_${headers}_headers)
  target_compile_options(oplens_${name} PRIVATE $<TARGET_PROPERTY:oplens_${headers}_headers,COMPILE_OPTIONS>)
endfunction()

# oplens_embed(TARGET FILE): lets TARGET's sources include "FILE.inc", the file as a string literal.
function(oplens_embed target file)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
  file(READ ${path} content)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.inc
       CONTENT "R\"embedded(@content@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded)
endfunction()
