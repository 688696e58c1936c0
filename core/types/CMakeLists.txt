oplens_library(types oplens_affine)
