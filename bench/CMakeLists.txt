add_executable(bench-c c/culvert.cpp)
target_link_libraries(bench-c PRIVATE culvert)

if(CUDA_INCLUDE_DIR)
  add_executable(bench-baseline c/baseline.cpp)
  target_include_directories(bench-baseline SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_link_libraries(bench-baseline PRIVATE ${CMAKE_DL_LIBS})
endif()
