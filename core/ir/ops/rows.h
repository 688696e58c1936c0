// The data behind op_table.h. Signatures and formats are in the notation of parse/format.h.
#pragma once

#include "core/ir/op_table.h"

namespace oplens::ir::rows {

using enum Release;

constexpr ReleaseSet since(Release first) { return ReleaseSet::since(first); }
constexpr ReleaseSet only(Release release) { return ReleaseSet::only(release); }
constexpr ReleaseSet between(Release first, Release last) {
  return ReleaseSet::between(first, last);
}
inline constexpr ReleaseSet kAlways = ReleaseSet::all();

struct Syntax {
  StringRef signature;
  StringRef format;
};

struct ScalarRow {
  ScalarOp op;
  ReleaseSet releases;
  Syntax syntax;
  StringRef summary;
};

/// A Linalg op takes its releases and its summary from the built-in library.
struct Row {
  StringRef name;
  OpKind kind;
  Syntax syntax;
  ReleaseSet releases;
  StringRef summary;
};

/// It has its successor's syntax unless it gives its own.
struct OldName {
  StringRef name;
  ReleaseSet releases;
  StringRef successor;
  Syntax syntax;
};

inline constexpr Syntax kTerminator{"values* ->", "#attrs { %values : !values }"};
inline constexpr Syntax kYieldOne{"value ->", "%value #attrs : !value"};
inline constexpr Syntax kCast{"source -> result", "%source #attrs : !source to !result"};

ArrayRef<ScalarRow> scalarOps();
ArrayRef<Row> controlOps();
ArrayRef<Row> shapedOps();
ArrayRef<OldName> oldNames();

}  // namespace oplens::ir::rows
