// A random use of each vector op. The cases keep to what MLIR 22 can lower for any CPU, and to
// defined behaviour.
#pragma once

#include "tests/core/exec/vector/case_writer.h"

namespace oplens::exec::test {

using CaseMaker = void (*)(CaseWriter& out);

ArrayRef<CaseMaker> moveCases();
ArrayRef<CaseMaker> memoryCases();
ArrayRef<CaseMaker> arithmeticCases();

inline Indices pickedFrom(ArrayRef<int64_t> values, ArrayRef<int64_t> positions) {
  Indices picked;
  for (const int64_t position : positions) picked.push_back(values[position]);
  return picked;
}
inline int64_t laneCount(const Indices& shape) { return View{.shape = shape}.count(); }

}  // namespace oplens::exec::test
