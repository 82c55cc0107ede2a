add_executable(bench-c c/culvert.cpp c/culvert_kernels.cpp c/culvert_math.cpp)
target_link_libraries(bench-c PRIVATE culvert)

add_executable(bench-growth c/growth.cpp)
target_link_libraries(bench-growth PRIVATE culvert)

add_executable(bench-openblas c/openblas.cpp)
target_link_libraries(bench-openblas PRIVATE culvert ${CMAKE_DL_LIBS})

if(CUDA_INCLUDE_DIR)
  add_executable(bench-baseline c/baseline.cpp c/baseline_kernels.cpp c/baseline_math.cpp)
  target_include_directories(bench-baseline SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_link_libraries(bench-baseline PRIVATE ${CMAKE_DL_LIBS})
endif()
