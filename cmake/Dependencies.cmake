find_package(Threads REQUIRED)

# llvm-config rather than LLVM's CMake package, which demands libraries that Support does not use.
find_program(OPLENS_LLVM_CONFIG REQUIRED
             NAMES llvm-config-23 llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19
                   llvm-config)
foreach(item IN ITEMS version includedir libdir)
  execute_process(COMMAND ${OPLENS_LLVM_CONFIG} --${item} OUTPUT_VARIABLE llvm_${item}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(llvm_version VERSION_LESS 19)
  message(FATAL_ERROR "oplens needs LLVM 19 or later, but ${OPLENS_LLVM_CONFIG} is "
                      "${llvm_version}. Install llvm-19-dev or set OPLENS_LLVM_CONFIG.")
endif()
add_library(llvm_support INTERFACE IMPORTED)
target_include_directories(llvm_support INTERFACE ${llvm_includedir})
target_link_libraries(llvm_support INTERFACE ${llvm_libdir}/libLLVMSupport.a
                      ${llvm_libdir}/libLLVMDemangle.a Threads::Threads)
add_library(llvm_tablegen INTERFACE IMPORTED)
target_link_libraries(llvm_tablegen INTERFACE ${llvm_libdir}/libLLVMTableGen.a llvm_support)

find_path(OPLENS_YAML_CPP_INCLUDE yaml-cpp/yaml.h REQUIRED)
find_library(OPLENS_YAML_CPP_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)
add_library(yaml_cpp INTERFACE IMPORTED)
target_include_directories(yaml_cpp INTERFACE ${OPLENS_YAML_CPP_INCLUDE})
target_link_libraries(yaml_cpp INTERFACE ${OPLENS_YAML_CPP_LIBRARY})

find_package(nlohmann_json 3.11 REQUIRED)
