include "mlir/Dialect/Linalg/IR/LinalgInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def ACME_Dialect : Dialect {
  let name = "acme";
  let cppNamespace = "::acme::ops";
  let dependentDialects = ["::mlir::linalg::LinalgDialect"];
  let useDefaultAttributePrinterParser = 1;
}

// It repeats some of the generated traits, as a copy of Linalg's base class does.
class ACME_Op<string mnemonic, list<Trait> traits>
    : Op<ACME_Dialect, mnemonic, [SingleBlockImplicitTerminator<"mlir::linalg::YieldOp">,
                                  DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
                                  LinalgStructuredInterface] # traits>;

include "AcmeNamedOps.td"
