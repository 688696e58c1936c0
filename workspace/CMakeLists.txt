oplens_library(workspace oplens_ir oplens_spec oplens_ir yaml_cpp)
