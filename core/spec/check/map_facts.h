#pragma once

#include <llvm/ADT/SmallBitVector.h>

#include "core/affine/affine_map.h"

namespace oplens::spec {

/// Which loops and symbols a map uses. Positions past the given counts are left out.
struct MapFacts {
  MapFacts(const AffineMap& map, size_t loopCount, size_t symbolCount)
      : plain(loopCount), loops(loopCount), symbols(symbolCount) {
    const auto mark = [](llvm::SmallBitVector& bits, std::optional<unsigned> position) {
      if (position && *position < bits.size()) bits.set(*position);
    };
    for (const AffineExpr& result : map.results) {
      mark(plain, result.asDim());
      result.forEachLeaf([&](const AffineExpr& leaf) {
        mark(loops, leaf.asDim());
        mark(symbols, leaf.asSymbol());
      });
    }
  }
  explicit MapFacts(const AffineMap& map) : MapFacts(map, map.dimCount, map.symbolCount) {}

  llvm::SmallBitVector plain;  ///< The loops that are a result by themselves, and so have a size.
  llvm::SmallBitVector loops;
  llvm::SmallBitVector symbols;
};

}  // namespace oplens::spec
