oplens_library(workspace oplens_ir oplens_spec yaml_cpp)
