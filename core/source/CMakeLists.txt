oplens_library(source common llvm_support)
