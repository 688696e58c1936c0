oplens_library(op HEADERS common USES oplens_types)

foreach(family contraction convolution depthwise elementwise llvm13 other pooling)
  oplens_embed(library/${family}.ops)
endforeach()
