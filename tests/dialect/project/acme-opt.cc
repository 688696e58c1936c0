// A dialect with C++ of its own around the generated ops.
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

#include "dialect-decls.inc"
#include "enum-decls.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef-decls.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"

namespace acme {
using namespace mlir;

Value buildPopcount(ImplicitLocOpBuilder& builder, Value x) {
  return x.getType().isInteger() ? math::CtPopOp::create(builder, x) : Value();
}

Value buildRound(ImplicitLocOpBuilder& builder, ops::RoundMode mode, bool negate, Value x, Type to) {
  if (negate) x = arith::NegFOp::create(builder, x);
  if (mode == ops::RoundMode::FLOOR) x = math::FloorOp::create(builder, x);
  if (mode == ops::RoundMode::CEIL) x = math::CeilOp::create(builder, x);
  return arith::FPToSIOp::create(builder, to, x);
}
}  // namespace acme

#include "dialect-defs.inc"
#include "enum-defs.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef-defs.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"
#include "AcmeNamedOps.impl.inc"

void acme::ops::ACMEDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "op-defs.inc"
      >();
  addAttributes<UnaryFnAttr, RoundModeAttr>();
  mlir::oplens_acme::attachTilingAndBufferization(*this);
}

/// Makes ops with the C++ builders, and prints each that verifies.
int printBuiltOps() {
  using namespace mlir;
  MLIRContext context;
  context.loadDialect<acme::ops::ACMEDialect>();
  context.getDiagEngine().registerHandler([](Diagnostic& found) { llvm::outs() << found << "\n"; });
  ImplicitLocOpBuilder builder(UnknownLoc::get(&context), &context);
  OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getLoc());
  builder.setInsertionPointToEnd(module->getBody());
  Value floats = tensor::EmptyOp::create(builder, ArrayRef<int64_t>{4}, builder.getF32Type());
  Value integers = tensor::EmptyOp::create(builder, ArrayRef<int64_t>{4}, builder.getI8Type());
  auto ceil = acme::ops::RoundModeAttr::get(&context, acme::ops::RoundMode::CEIL);
  Operation* built[] = {
      acme::ops::NarrowOp::create(builder, floats, integers),
      acme::ops::NarrowOp::create(builder, integers.getType(), floats, integers, ceil, Attribute()),
      acme::ops::def::create(builder, floats, integers)};
  for (Operation* op : built) {
    if (succeeded(verify(op))) op->print(llvm::outs(), OpPrintingFlags().assumeVerified());
  }
  return 0;
}

int main(int argc, char** argv) {
  if (argc == 2 && llvm::StringRef(argv[1]) == "--print-built-ops") return printBuiltOps();
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllPasses();
  registry.insert<acme::ops::ACMEDialect>();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "", registry));
}
