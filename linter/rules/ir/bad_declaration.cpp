#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadDeclaration{
    .name = "bad-declaration",
    .summary = "A function or a global is declared in a way that MLIR refuses.",
    .why = "A function with no body cannot be public, and a global has a static shape.",
    .fix = "Makes the function private.",
    .bad = R"(func.func @log(f32)
)",
    .good = R"(func.func private @log(f32)
)",
    .checkIr = reportFaults<ir::FaultKind::BadDeclaration>,
};

}  // namespace oplens::linter
