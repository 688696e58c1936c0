oplens_library(op oplens_types)
