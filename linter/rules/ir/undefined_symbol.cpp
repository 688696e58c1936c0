#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kUndefinedSymbol{
    .name = "undefined-symbol",
    .summary = "A call, a function constant or `memref.get_global` names nothing in its module.",
    .why =
        "MLIR looks a symbol up in the nearest enclosing module only. Under an op of an "
        "unknown dialect, nothing is reported.",
    .fix = "Writes the one name that is close.",
    .bad = R"(func.func private @normalize()
func.func @f() {
  func.call @normalise() : () -> ()
  return
}
)",
    .good = R"(func.func private @normalize()
func.func @f() {
  func.call @normalize() : () -> ()
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::UndefinedSymbol>,
};

}  // namespace oplens::linter
