find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)

add_library(harness OBJECT conformance/harness.cpp)
target_include_directories(harness PUBLIC conformance)
target_link_libraries(harness PUBLIC culvert GTest::gtest_main)
target_compile_definitions(harness PRIVATE CULVERT_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
# Optimising tests costs more time than it saves.
target_compile_options(harness PUBLIC -O1 -Wno-missing-field-initializers)

file(GLOB conformance CONFIGURE_DEPENDS conformance/*_test.cpp)
add_executable(conformance ${conformance} conformance/algebra.cpp conformance/layers.cpp)
target_link_libraries(conformance PRIVATE harness ZLIB::ZLIB)
include(GoogleTest)
gtest_discover_tests(conformance DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

if(CUDA_INCLUDE_DIR)
  # One library under each vendor's file name, in a folder that only this test searches.
  set(fakes ${CMAKE_CURRENT_BINARY_DIR}/fakes)
  add_library(fake_vendor SHARED fake_vendor/fake_vendor.cpp)
  set_target_properties(fake_vendor PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${fakes})
  file(MAKE_DIRECTORY ${fakes})
  foreach(name cuda.so.1 cublas.so.13 cusparse.so.12 cusolver.so.12 curand.so.10 cudnn.so.9)
    file(CREATE_LINK libfake_vendor.so ${fakes}/lib${name} SYMBOLIC)
  endforeach()
  add_executable(cuda_paths fake_vendor/cuda_paths_test.cpp)
  set_target_properties(cuda_paths PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${fakes})
  target_link_libraries(cuda_paths PRIVATE harness fake_vendor)
  add_test(NAME cuda_paths COMMAND cuda_paths)
  set_tests_properties(cuda_paths PROPERTIES ENVIRONMENT "CULVERT_LIBRARY_PATH=${fakes};CULVERT_DEVICE=;CULVERT_CACHE_BYTES=0")
endif()

add_test(NAME library_needs_only_glibc_and_exports_only_its_api
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/library_test.sh $<TARGET_FILE:culvert> ${CMAKE_READELF})

foreach(language c java csharp)
  string(TOUPPER ${language} name)
  if(language STREQUAL c OR CULVERT_${name})
    add_test(NAME ${language}_samples COMMAND ${stage}/run.sh test ${language}-samples)
  endif()
  if(CULVERT_${name})
    add_test(NAME ${language}_binding COMMAND ${stage}/run.sh test ${language})
  endif()
endforeach()

add_test(NAME interop COMMAND ${stage}/run.sh test interop)

if(CULVERT_JAVA)
  add_subdirectory(polyglot)
  add_subdirectory(spark)
endif()
if(CULVERT_JAVA OR CULVERT_CSHARP)
  add_subdirectory(raw)
endif()

if(CULVERT_PACKAGES)
  add_subdirectory(packages)
endif()
