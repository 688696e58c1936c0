oplens_library(exec oplens_ir)
