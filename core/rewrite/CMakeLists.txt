oplens_library(rewrite outer oplens_ir oplens_spec)
