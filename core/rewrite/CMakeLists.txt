oplens_library(rewrite COLD ALL USES oplens_ir oplens_spec)
