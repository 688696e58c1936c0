# The release of MLIR that this dialect is built with.
llvm: 22
