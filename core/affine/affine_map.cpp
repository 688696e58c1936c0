#include "core/affine/affine_map.h"

#include <llvm/ADT/SmallBitVector.h>

namespace oplens {

AffineMap AffineMap::identity(unsigned dimCount) {
  AffineMap map{.dimCount = dimCount};
  map.results.reserve(dimCount);
  for (unsigned dim = 0; dim < dimCount; ++dim) map.results.push_back(AffineExpr::dim(dim));
  return map;
}

AffineMap AffineMap::ofDims(unsigned dimCount, ArrayRef<unsigned> dims) {
  AffineMap map{.dimCount = dimCount};
  map.results.reserve(dims.size());
  for (const unsigned dim : dims) map.results.push_back(AffineExpr::dim(dim));
  return map;
}

bool AffineMap::isIdentity() const {
  if (results.size() != dimCount) return false;
  for (unsigned dim = 0; dim < dimCount; ++dim) {
    if (results[dim].asDim() != dim) return false;
  }
  return true;
}

bool AffineMap::isProjectedPermutation() const {
  llvm::SmallBitVector seen(dimCount);
  for (const AffineExpr& result : results) {
    const std::optional<unsigned> dim = result.asDim();
    if (!dim || *dim >= dimCount || seen.test(*dim)) return false;
    seen.set(*dim);
  }
  return true;
}

bool AffineMap::usesDim(unsigned dim) const {
  return llvm::any_of(results, [&](const AffineExpr& result) { return result.usesDim(dim); });
}

bool AffineMap::usesSymbol(unsigned symbol) const {
  return llvm::any_of(results, [&](const AffineExpr& result) { return result.usesSymbol(symbol); });
}

}  // namespace oplens
