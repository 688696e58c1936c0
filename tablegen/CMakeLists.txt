oplens_library(tablegen COLD ALL USES oplens_ir llvm_tablegen)
