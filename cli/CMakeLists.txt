oplens_library(cli COLD ALL USES oplens_lsp)

add_executable(oplens main.cpp)
target_link_libraries(oplens PRIVATE oplens_cli)
# The linker keeps the first copy of a template. These come first so that theirs is the one that is
# optimised for speed, and lies on the pages that every run loads anyway.
foreach(hot source affine types op ir formatter linter)
  target_link_options(oplens PRIVATE
                      -Wl,--whole-archive,$<TARGET_FILE:oplens_${hot}>,--no-whole-archive)
endforeach()
if(OPLENS_STATIC)
  target_link_options(oplens PRIVATE -static)
endif()
