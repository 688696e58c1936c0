oplens_library(spec oplens_op)
