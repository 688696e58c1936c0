oplens_library(op common oplens_types)

foreach(family contraction convolution depthwise elementwise llvm13 other pooling)
  oplens_embed(oplens_op library/${family}.ops)
endforeach()
