oplens_library(ir oplens_op)

# The reader calls across these files at every token. Compiled as one, it can inline those calls.
file(GLOB reader CONFIGURE_DEPENDS lexer.cpp parse/*.cpp)
set_source_files_properties(${reader} PROPERTIES UNITY_GROUP reader)
if(CMAKE_BUILD_TYPE STREQUAL Release)
  set_target_properties(oplens_ir PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()
