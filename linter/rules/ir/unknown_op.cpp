#include <llvm/ADT/DenseSet.h>

#include "core/source/text.h"
#include "linter/ir_lint.h"

namespace oplens::linter {
namespace {

/// Warns at the first use of each registered op that has no definition to be checked against.
void reportBrokenSpecs(const ir::File& file, Reporter& out) {
  if (file.options().dialects == ir::DialectSet::builtin()) return;
  llvm::DenseSet<const ir::OpDefinition*> reported;
  for (const ir::Unit& unit : file.units()) {
    ir::walk(*unit.body, [&](const ir::Op& op) {
      const bool isBroken =
          op.definition != nullptr && op.definition->isRegistered() && op.model == nullptr;
      if (!isBroken || !reported.insert(op.definition).second) return;
      out.report(op.nameRange,
                 "'{0}' is not checked, because its definition in {1} has an error; "
                 "'oplens check' on that file shows it",
                 op.name, printable(op.definition->docs.path))
          .severity = Severity::Warning;
    });
  }
}

void checkUnknownOps(const IrContext& context, Reporter& out) {
  reportFaults(ir::FaultKind::UnknownOp, context, out);
  reportBrokenSpecs(context.file, out);
}

}  // namespace

extern const Rule kUnknownOp{
    .name = "unknown-op",
    .summary = "Neither a release nor a registered spec defines this op of a known dialect.",
    .why =
        "MLIR refuses a name that a dialect it knows does not define. It is only a warning where a "
        "later release, or a dialect with specs, may have the op, and where the op's spec has an "
        "error. Ops of other dialects are never reported.",
    .fix = "Writes the one op whose name is within two edits, if the rest of the op fits it.",
    .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmull
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .checkIr = checkUnknownOps,
};

}  // namespace oplens::linter
