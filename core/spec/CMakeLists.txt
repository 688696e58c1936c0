oplens_library(spec HEADERS op COLD formula generate opdsl tc write USES oplens_op)

foreach(template attribute_builder.cpp attribute_builder.td dialect.cpp dialect.td enum.td file.cpp
                 file.td models.cpp op.cpp op.td)
  oplens_embed(generate/templates/${template}.in)
endforeach()
