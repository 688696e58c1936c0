oplens_library(types common oplens_affine)
