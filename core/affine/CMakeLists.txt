oplens_library(affine HEADERS common USES oplens_source)
