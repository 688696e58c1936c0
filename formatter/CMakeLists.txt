oplens_library(formatter core oplens_ir oplens_spec yaml_cpp)
