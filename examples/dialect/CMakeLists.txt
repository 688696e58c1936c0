cmake_minimum_required(VERSION 3.20)
project(dsp LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
find_package(oplens 0.1 REQUIRED)

# The dialect's name comes from .oplens.yaml.
oplens_generate_ops(DspOps SPEC ops.yaml LIBRARY)

add_executable(dsp-opt dsp-opt.cpp)
target_link_libraries(dsp-opt PRIVATE DspOps)
