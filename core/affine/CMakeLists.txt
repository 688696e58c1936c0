oplens_library(affine oplens_source)
