oplens_library(ir oplens_op)
