oplens_library(ir HEADERS op USES oplens_op)

foreach(family common control index linalg memref old_names scalar tensor vector)
  oplens_embed(dialect/builtin/${family}.ops)
endforeach()
