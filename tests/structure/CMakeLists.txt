find_package(Python 3.10 REQUIRED)
add_test(NAME layers COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py)

if(CUDA_INCLUDE_DIR)
  # It is linked with the library's objects, to reach each kernel without the work that would lead to it.
  add_executable(gpu_kernels gpu_kernels_test.cpp $<TARGET_OBJECTS:culvert>)
  target_include_directories(gpu_kernels PRIVATE ${PROJECT_SOURCE_DIR}/capi/src)
  target_include_directories(gpu_kernels SYSTEM PRIVATE ${CUDA_INCLUDE_DIR} $<$<BOOL:${CUDNN_INCLUDE_DIR}>:${CUDNN_INCLUDE_DIR}>)
  target_compile_definitions(gpu_kernels PRIVATE $<TARGET_PROPERTY:culvert_core,COMPILE_DEFINITIONS>)
  target_compile_options(gpu_kernels PRIVATE -O0)
  target_link_libraries(gpu_kernels PRIVATE culvert_core GTest::gtest_main)
  set_target_properties(gpu_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(gpu_kernels fake_vendor)
  gtest_discover_tests(gpu_kernels DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT ${fake_vendor_environment})

  set(cuda_12 ${PROJECT_SOURCE_DIR}/.toolchain/cuda-12/targets/x86_64-linux)
  if(EXISTS ${cuda_12})
    gtest_discover_tests(gpu_kernels DISCOVERY_MODE PRE_TEST TEST_PREFIX cuda_12.
      PROPERTIES TIMEOUT 900 ENVIRONMENT_MODIFICATION "CULVERT_CUDA=set:12"
      ENVIRONMENT "${fake_12_environment}:${cuda_12}/lib")
    list(TRANSFORM CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES PREPEND -isystem OUTPUT_VARIABLE system_folders)
    add_test(NAME cuda_12.headers_agree COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/cuda_12_test.py
      $<TARGET_FILE:culvert> ${CUDA_INCLUDE_DIR} ${cuda_12}/include ${system_folders})
  endif()
endif()
