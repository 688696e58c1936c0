oplens_library(formatter oplens_ir oplens_spec yaml_cpp)
