// The errors in syntax and names.

#include <array>

#include <llvm/ADT/DenseSet.h>

#include "core/source/text.h"
#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

using ir::FaultKind;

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
  reportFaults(FaultKind::UnknownOp, context, out);
  reportBrokenSpecs(context.file, out);
}

constexpr std::array kReadingRules{
    Rule{
        .name = "syntax-error",
        .summary = "The text breaks the grammar, or the form of a known op.",
        .why = "MLIR stops reading at this point. oplens goes on with the next op, so the rest of "
               "the file is still checked.",
        .fix = "Inserts the missing token, if only one fits.",
        .bad = R"(func.func @f(%a: f32, %b: f32) -> f32 {
  %p = arith.mulf %a %b : f32
  return %p : f32
}
)",
        .good = R"(func.func @f(%a: f32, %b: f32) -> f32 {
  %p = arith.mulf %a, %b : f32
  return %p : f32
}
)",
        .checkIr = reportFaults<FaultKind::SyntaxError>,
    },
    Rule{
        .name = "unknown-op",
        .summary = "Neither a release nor a registered spec defines this op of a known dialect.",
        .why = "MLIR refuses a name that a dialect it knows does not define. It is only a warning "
               "where a later release, or a dialect with specs, may have the op, and where the "
               "op's spec has an error. Ops of other dialects are never reported.",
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
    },
    Rule{
        .name = "op-not-in-release",
        .summary = "The target release has dropped the op, or does not have it yet.",
        .why = "MLIR says only that the op is unknown. With no target, a Linalg op that LLVM 23 no "
               "longer has is a warning.",
        .fix = "Writes the replacement, where it is exact.",
        .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul_unsigned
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
        .exampleRelease = Release::V22,
        .checkIr = reportFaults<FaultKind::OpNotInRelease>,
    },
    Rule{
        .name = "syntax-not-in-release",
        .summary = "The text uses a spelling of another release.",
        .why = "The forms of ops, types and attributes change between releases, and MLIR gives a "
               "parse error with no hint of the cause.",
        .fix = "Writes the target's spelling, if that needs no new values.",
        .bad = R"(func.func @f(%v: f32, %m: memref<8xf32>) {
  linalg.fill(%v, %m) : f32, memref<8xf32>
  return
}
)",
        .good = R"(func.func @f(%v: f32, %m: memref<8xf32>) {
  linalg.fill ins(%v : f32) outs(%m : memref<8xf32>)
  return
}
)",
        .exampleRelease = Release::V22,
        .checkIr = reportFaults<FaultKind::SyntaxNotInRelease>,
    },
    Rule{
        .name = "undefined-alias",
        .summary = "A `#name` or `!name` has no earlier definition.",
        .why = "An alias must be defined before its first use, except in a location.",
        .fix = "Writes the one name that is close.",
        .bad = R"(!pixel = i8
func.func private @f(!pixle)
)",
        .good = R"(!pixel = i8
func.func private @f(!pixel)
)",
        .checkIr = reportFaults<FaultKind::UndefinedAlias>,
    },
    Rule{
        .name = "undefined-value",
        .summary = "A value, result number or block is not defined where it is used.",
        .why = "A value can be used only after its definition, and only within the region and the "
               "function that hold it.",
        .fix = "Writes the one name in scope that is close.",
        .bad = R"(func.func @f(%left: i32, %right: i32) -> i32 {
  %sum = arith.addi %left, %rihgt : i32
  return %sum : i32
}
)",
        .good = R"(func.func @f(%left: i32, %right: i32) -> i32 {
  %sum = arith.addi %left, %right : i32
  return %sum : i32
}
)",
        .checkIr = reportFaults<FaultKind::UndefinedValue>,
    },
    Rule{
        .name = "undefined-symbol",
        .summary =
            "A call, a function constant or `memref.get_global` names nothing in its module.",
        .why = "MLIR looks a symbol up in the nearest enclosing module only. Under an op of an "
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
        .checkIr = reportFaults<FaultKind::UndefinedSymbol>,
    },
    Rule{
        .name = "redefinition",
        .summary = "A value, block, alias, symbol, dictionary key or switch case is defined twice "
                   "in one scope.",
        .why = "Each name has one definition. A nested region may not reuse a name that is visible "
               "in it.",
        .bad = R"(func.func @f(%x: f32) {
  %y = arith.addf %x, %x : f32
  %y = arith.mulf %x, %x : f32
  return
}
)",
        .good = R"(func.func @f(%x: f32) {
  %y = arith.addf %x, %x : f32
  %z = arith.mulf %x, %x : f32
  return
}
)",
        .checkIr = reportFaults<FaultKind::Redefinition>,
    },
    Rule{
        .name = "use-type-mismatch",
        .summary = "The type written at a use is not the type of the definition.",
        .why = "A type written at a use restates the type of the value; it converts nothing.",
        .bad = R"(func.func @f(%x: f32) {
  %y = arith.negf %x : f64
  return
}
)",
        .good = R"(func.func @f(%x: f32) {
  %y = arith.negf %x : f32
  return
}
)",
        .checkIr = reportFaults<FaultKind::UseTypeMismatch>,
    },
};

}  // namespace

ArrayRef<Rule> readingRules() { return kReadingRules; }

}  // namespace oplens::linter
