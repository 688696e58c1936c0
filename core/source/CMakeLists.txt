oplens_library(source HEADERS common USES llvm_support)
