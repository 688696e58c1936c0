oplens_library(exec HEADERS core COLD subjects tracing USES oplens_ir oplens_spec)

# The fast engine's kernels are plain loops that the compiler must vectorize. No flag here changes a
# result: nothing reads the floating-point status. Kernels read each other's bits as any type.
file(GLOB kernels CONFIGURE_DEPENDS fast/kernels/*.cpp)
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS
  "-fno-trapping-math;-fno-strict-aliasing;$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>")
