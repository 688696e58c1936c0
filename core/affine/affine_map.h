#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/affine/affine_expr.h"

namespace oplens {

struct AffineMap {
  unsigned dimCount = 0;
  unsigned symbolCount = 0;
  std::vector<AffineExpr> results;

  static AffineMap identity(unsigned dimCount);
  /// `(d0, ...) -> (d_dims[0], d_dims[1], ...)`.
  static AffineMap ofDims(unsigned dimCount, ArrayRef<unsigned> dims);

  bool isIdentity() const;
  /// Every result is a dim, and no two are the same.
  bool isProjectedPermutation() const;
  bool usesDim(unsigned dim) const;
  bool usesSymbol(unsigned symbol) const;

  /// `(d0, d1)[s0] -> (d0 + s0)`, without `affine_map<>`.
  std::string str() const;
  /// `affine_map<(d0) -> (d0)>`.
  std::string attributeText() const { return "affine_map<" + str() + ">"; }

  friend bool operator==(const AffineMap&, const AffineMap&) = default;
};

/// The points at which every constraint holds.
struct AffineSet {
  AffineMap constraints;
  std::vector<bool> isEquality;  ///< For each constraint: `== 0`, else `>= 0`.

  friend bool operator==(const AffineSet&, const AffineSet&) = default;
};

}  // namespace oplens
