oplens_library(affine common oplens_source)
