// Every op of the known dialects, under each name that it has had. The named Linalg ops are in the
// built-in library instead.
#pragma once

#include "core/ir/op_kind.h"
#include "core/types/release.h"
#include "core/types/scalar_op.h"

namespace oplens::ir {

struct OpInfo {
  StringRef name;  ///< With its dialect: `std.addf`, `builtin.func`.
  OpKind kind = OpKind::Unknown;
  ScalarOp scalarOp = ScalarOp::AddI;  ///< For `OpKind::Scalar`.
  ReleaseSet releases;
  /// Its operands and results, as `source, indices*: index -> result: element(source)`.
  StringRef signature;
  /// Its custom form, in the notation of parse/format.h.
  StringRef format;
  StringRef summary;  ///< One sentence; empty for an old name.
  /// For an old name: the op that took its place. Their custom forms may differ.
  StringRef successor;
};

ArrayRef<OpInfo> allOps();
/// Null if no release has an op of this full name, or if it is a named Linalg op.
const OpInfo* findOp(StringRef name);
/// The name that the op, or one that it replaced or that replaced it, has in a release; or null.
const OpInfo* findInRelease(const OpInfo& op, Release release);
/// Its own summary, or its successor's.
StringRef summaryOf(const OpInfo& op);
/// Whether the table and the built-in library hold every op of the dialect.
bool isKnownDialect(StringRef dialect);
/// Indexed by the `kind` of an atomic op, or by one of the `reductions` of `affine.parallel`.
ArrayRef<StringRef> atomicKindNames();

}  // namespace oplens::ir
