oplens_library(ir oplens_op)

foreach(family common control linalg memref old_names scalar tensor)
  oplens_embed(oplens_ir dialect/builtin/${family}.ops)
endforeach()
