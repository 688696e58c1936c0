oplens_library(tablegen outer oplens_ir llvm_tablegen)
