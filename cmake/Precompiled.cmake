# Reading headers would be a third of the time that a folder takes to compile. So each library is
# compiled with one of these sets, which hold the headers that most of its sources include.

# oplens_headers(NAME HEADER...): the target oplens_NAME_headers, whose headers others reuse.
function(oplens_headers name)
  set(source ${PROJECT_BINARY_DIR}/${name}_headers.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(oplens_${name}_headers OBJECT ${source})
  target_link_libraries(oplens_${name}_headers PRIVATE llvm_support)
  target_precompile_headers(oplens_${name}_headers PRIVATE ${ARGN})
endfunction()

set(OPLENS_COMMON_HEADERS <algorithm> <array> <atomic> <deque> <functional> <map> <memory> <mutex>
    <optional> <set> <string> <variant> <vector> <llvm/ADT/APFloat.h> <llvm/ADT/DenseMap.h>
    <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
    <llvm/ADT/StringSet.h> <llvm/Support/Allocator.h> <llvm/Support/FormatProviders.h>)
oplens_headers(common ${OPLENS_COMMON_HEADERS})

set(headers ${OPLENS_COMMON_HEADERS} <core/op/instantiate.h> <core/op/library.h>
    <core/source/diagnostic.h> <core/source/line_index.h> <core/source/text.h> <core/types/type.h>)
oplens_headers(op ${headers})

list(APPEND headers <chrono> <cmath> <llvm/ADT/SmallBitVector.h> <core/exec/evaluate.h>
     <core/exec/values/view.h> <core/file_settings.h> <core/ir/file.h> <core/ir/structured.h>
     <core/ir/symbols.h> <core/spec/file.h>)
oplens_headers(core ${headers})

# Optimising for size takes 40% less time, since it inlines so little.
set(OPLENS_COLD_OPTIONS $<$<CONFIG:Release>:-Oz>)
oplens_headers(cold ${headers} <llvm/Support/FileSystem.h> <llvm/Support/Path.h>)
target_compile_options(oplens_cold_headers PRIVATE ${OPLENS_COLD_OPTIONS})
