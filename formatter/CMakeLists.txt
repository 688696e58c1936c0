oplens_library(formatter HEADERS core USES oplens_ir oplens_spec yaml_cpp)
