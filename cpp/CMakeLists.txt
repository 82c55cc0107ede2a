find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
# Only headers are needed from zlib and CUDA. The libraries are opened at run time.
find_path(ZLIB_INCLUDE_DIR zlib.h REQUIRED)
find_path(CUDA_INCLUDE_DIR cusolverDn.h
  HINTS $ENV{CONDA_PREFIX}/targets/x86_64-linux/include $ENV{CUDA_HOME}/include
  PATHS /usr/local/cuda/include)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp blas/*.cpp sparse/*.cpp solver/*.cpp random/*.cpp io/*.cpp
  backends/cpu/*.cpp)
add_library(culvert_core OBJECT ${sources})
target_include_directories(culvert_core PUBLIC . ../capi/include)
target_include_directories(culvert_core SYSTEM PUBLIC ${ZLIB_INCLUDE_DIR} PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(culvert_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS} PRIVATE Eigen3::Eigen)
# Designated initialisers may leave out the members that have defaults.
target_compile_options(culvert_core PUBLIC -Wno-missing-field-initializers)

if(NOT CUDA_INCLUDE_DIR)
  message(WARNING "CUDA 13's headers were not found, so this build has no cuda back end. Set CUDA_HOME to add it.")
  return()
endif()

# What NVRTC may include: the kernels, the jobs, and the headers that those share with the host.
file(GLOB kernel_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} backends/cuda/kernels/* */*jobs.hpp)
list(APPEND kernel_headers core/numeric.hpp core/steps.hpp core/job_parts.hpp sparse/rows.hpp random/philox.hpp
  solver/front_job.hpp solver/front_kernels.hpp solver/front_solves.hpp)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} "-DHEADERS=${kernel_headers}" -DOUTPUT=${embedded}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${kernel_headers} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)
file(GLOB cuda_sources CONFIGURE_DEPENDS backends/cuda/*.cpp)
target_sources(culvert_core PRIVATE ${cuda_sources} ${embedded})
target_include_directories(culvert_core SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
target_compile_definitions(culvert_core PUBLIC CULVERT_WITH_CUDA)
