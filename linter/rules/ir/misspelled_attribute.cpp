#include <optional>

#include "core/source/text.h"
#include "linter/ir_lint.h"
#include "linter/rules/ir/attribute_effects.h"
#include "linter/rules/ir/linalg_ops.h"

namespace oplens::linter {
namespace {

/// Learned, Linalg and vector ops. The records of the others leave some attributes to their checks.
bool hasKnownAttributes(const ir::Op& op) {
  return op.kind == ir::OpKind::None || isLinalg(op) || op.name.starts_with("vector.");
}

void checkMisspelled(const OpContext& context, Reporter& out) {
  const ir::Op& op = context.op;
  for (const ir::NamedAttr& written : op.attributes) {
    const std::optional<StringRef> intended = intendedName(context, written);
    if (!intended) continue;
    out.report(placeOfName(op, written), "'{0}' has no attribute '{1}'; did you mean '{2}'?",
               op.name, printable(written.name), *intended)
        .fix(Safety::Unsafe, formatted("Rename it to '{0}'", *intended),
             Edit::replace(written.nameRange, *intended));
  }
}

}  // namespace

extern const Rule kMisspelledAttribute{
    .name = "misspelled-attribute",
    .severity = Severity::Warning,
    .summary = "An attribute that the op does not define is one edit away from one that it does.",
    .why =
        "MLIR keeps any attribute as extra data without a word, and the default of the "
        "intended one applies.",
    .fix = "Renames it.",
    .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {casts = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .visits = hasKnownAttributes,
    .checkOp = checkMisspelled,
};

}  // namespace oplens::linter
