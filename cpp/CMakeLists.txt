find_package(Eigen3 REQUIRED NO_MODULE)
# GoogleTest asks for the flag and the cache keeps it. Unless this does too, a second configure rebuilds everything.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
# Only headers are needed from the rest. The libraries are opened at run time.
find_path(ZLIB_INCLUDE_DIR zlib.h REQUIRED)
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_path(CUDA_INCLUDE_DIR cusolverDn.h
  HINTS $ENV{CONDA_PREFIX}/targets/x86_64-linux/include $ENV{CUDA_HOME}/include
  PATHS /usr/local/cuda/include)

find_path(CUDNN_INCLUDE_DIR cudnn_graph.h HINTS ${CUDA_INCLUDE_DIR})
# This header came with oneDNN 3.
find_path(ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl_common.h)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp blas/*.cpp sparse/*.cpp solver/*.cpp random/*.cpp dnn/*.cpp kernel/*.cpp
  kernel/opencl_c/*.cpp io/*.cpp backends/opencl/*.cpp)
add_library(culvert_core OBJECT ${sources})
target_include_directories(culvert_core PUBLIC . ../capi/include)
target_include_directories(culvert_core SYSTEM PUBLIC ${ZLIB_INCLUDE_DIR} PRIVATE ${FAST_FLOAT_INCLUDE_DIR} ${OPENCL_INCLUDE_DIR})
target_link_libraries(culvert_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS} PRIVATE Eigen3::Eigen)
# Designated initialisers may leave out the members that have defaults.
target_compile_options(culvert_core PUBLIC -Wno-missing-field-initializers)

# What is compiled at run time: the kernels, the jobs, and the headers that those share with the host.
file(GLOB kernel_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} backends/cuda/kernels/* */*jobs.hpp)
list(APPEND kernel_headers core/numeric.hpp core/divisor.hpp core/fault.hpp core/steps.hpp core/reduction.hpp core/job_parts.hpp sparse/rows.hpp
  random/philox.hpp solver/front_job.hpp solver/front_kernels.hpp solver/front_solves.hpp backends/opencl/steps.cl)
list(APPEND kernel_headers kernel/opencl_c/predefined.cl)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} "-DHEADERS=${kernel_headers}" -DOUTPUT=${embedded}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${kernel_headers} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)
target_sources(culvert_core PRIVATE ${embedded})

# Adds a back end's sources. Those of its dnn library need a vendor's headers, in the folder that ${vendor}_INCLUDE_DIR names.
function(add_backend name vendor)
  file(GLOB sources CONFIGURE_DEPENDS backends/${name}/*.cpp)
  if(${vendor}_INCLUDE_DIR)
    target_include_directories(culvert_core SYSTEM PRIVATE ${${vendor}_INCLUDE_DIR})
    target_compile_definitions(culvert_core PRIVATE CULVERT_WITH_${vendor})
  else()
    message(WARNING "${vendor}'s headers were not found, so the ${name} back end of this build lacks the dnn library.")
    list(FILTER sources EXCLUDE REGEX "dnn[^/]*$")
  endif()
  target_sources(culvert_core PRIVATE ${sources})
endfunction()

add_backend(cpu ONEDNN)

if(NOT CUDA_INCLUDE_DIR)
  message(WARNING "CUDA 13's headers were not found, so this build has no cuda back end. Set CUDA_HOME to add it.")
  return()
endif()
foreach(header cuda.h nvrtc.h cublas_v2.h cusparse.h curand.h)
  if(NOT EXISTS ${CUDA_INCLUDE_DIR}/${header})
    message(FATAL_ERROR "${CUDA_INCLUDE_DIR} lacks ${header}. Install the rest of the CUDA toolkit's headers.")
  endif()
endforeach()

add_backend(cuda CUDNN)
target_include_directories(culvert_core SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
target_compile_definitions(culvert_core PUBLIC CULVERT_WITH_CUDA)
