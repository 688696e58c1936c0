set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Records are built with designated initializers that leave the other fields at their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# libstdc++ 12's own stable_sort trips this one under clang.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(OPLENS_WERROR)
  add_compile_options(-Werror)
endif()

# A fused multiply-add rounds once where MLIR rounds twice, which would change results.
add_compile_options(-ffp-contract=off)

add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(-Wl,--gc-sections)

if(OPLENS_SANITIZE)
  add_compile_options(-fsanitize=${OPLENS_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${OPLENS_SANITIZE})
  if(OPLENS_SANITIZE MATCHES undefined)
    # Not every build of LLVM has the type information that this check reads.
    add_compile_options(-fno-sanitize=vptr)
  endif()
endif()
if(OPLENS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
