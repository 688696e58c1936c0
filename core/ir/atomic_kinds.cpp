#include "core/ir/atomic_kinds.h"

#include <iterator>

#include "core/types/feature.h"

namespace oplens::ir {

ArrayRef<StringRef> atomicKindNames() {
  static constexpr StringRef kNames[] = {
      "addf",     "addi",    "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu",
      "minimumf", "minnumf", "mins", "minu",   "mulf",     "muli",    "ori",  "xori"};
  return kNames;
}

std::optional<int64_t> currentAtomicKind(int64_t number, Release release) {
  // LLVM 22 sorted the kinds by name.
  static constexpr StringRef kUnsorted[] = {"addf", "addi",     "assign", "maximumf", "maxs",
                                            "maxu", "minimumf", "mins",   "minu",     "mulf",
                                            "muli", "ori",      "andi",   "maxnumf",  "minnumf"};
  const ArrayRef<StringRef> sorted = atomicKindNames();
  const ArrayRef<StringRef> names =
      has(release, Feature::SortedAtomicKinds) ? sorted : ArrayRef(kUnsorted);
  if (number < 0 || number >= std::ssize(names)) return std::nullopt;
  return llvm::find(sorted, names[number]) - sorted.begin();
}

}  // namespace oplens::ir
