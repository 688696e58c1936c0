oplens_library(rewrite oplens_ir oplens_spec)
