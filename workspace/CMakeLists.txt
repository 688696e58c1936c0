oplens_library(workspace COLD ALL USES oplens_spec oplens_tablegen yaml_cpp)
