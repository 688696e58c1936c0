oplens_library(source llvm_support)
