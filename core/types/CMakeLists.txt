oplens_library(types HEADERS common USES oplens_affine)
