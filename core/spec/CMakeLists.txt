oplens_library(spec op oplens_op)

foreach(template attribute_builder.cpp attribute_builder.td dialect.cpp dialect.td enum.td file.cpp
                 file.td models.cpp op.cpp op.td)
  oplens_embed(oplens_spec generate/templates/${template}.in)
endforeach()
