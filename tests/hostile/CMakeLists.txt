find_package(Python3 REQUIRED)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/capi/include/culvert/*.h)
add_custom_command(OUTPUT catalogue.cpp
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/catalogue.py catalogue.cpp ${headers}
  DEPENDS catalogue.py ${headers}
  VERBATIM)
set_source_files_properties(catalogue.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(every_function
  every_function_test.cpp bad_arguments.cpp hints.cpp scene.cpp sound_calls.cpp catalogue.cpp)
target_include_directories(every_function PRIVATE .)
target_link_libraries(every_function PRIVATE harness)
add_dependencies(every_function fake_toolkit)
set_target_properties(every_function PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Never on a real GPU: its driver takes a native stream on trust.
foreach(device cpu cuda)
  if(device STREQUAL cpu OR CUDA_INCLUDE_DIR)
    add_test(NAME every_function_on_${device} COMMAND every_function --gtest_brief=1)
    set_tests_properties(every_function_on_${device} PROPERTIES
      ENVIRONMENT "${fake_toolkit_environment};CULVERT_DEVICE=${device};CULVERT_CACHE_BYTES=0")
  endif()
endforeach()
