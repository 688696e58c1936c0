oplens_library(cli COLD ALL USES oplens_lsp)

add_executable(oplens main.cpp)
target_link_libraries(oplens PRIVATE oplens_cli)
if(OPLENS_STATIC)
  target_link_options(oplens PRIVATE -static)
endif()
