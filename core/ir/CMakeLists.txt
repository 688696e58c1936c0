oplens_library(ir op oplens_op)

foreach(family common control index linalg memref old_names scalar tensor vector)
  oplens_embed(oplens_ir dialect/builtin/${family}.ops)
endforeach()
