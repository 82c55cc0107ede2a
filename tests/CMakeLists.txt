find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)

add_library(harness OBJECT conformance/harness.cpp sanitizers/settings.cpp)
target_include_directories(harness PUBLIC conformance)
target_link_libraries(harness PUBLIC culvert GTest::gtest_main)
target_compile_definitions(harness PRIVATE CULVERT_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
# Optimising tests costs more time than it saves.
target_compile_options(harness PUBLIC $<$<CONFIG:Release>:-O1> -Wno-missing-field-initializers)

file(GLOB conformance CONFIGURE_DEPENDS conformance/*_test.cpp)
add_executable(conformance conformance/algebra.cpp conformance/layers.cpp)
# In several parts, so that a change to one test does not compile them all.
while(conformance)
  list(SUBLIST conformance 0 8 part)
  list(REMOVE_ITEM conformance ${part})
  list(LENGTH conformance left)
  unify(sources tests/conformance_${left} ${part})
  target_sources(conformance PRIVATE ${sources})
endwhile()
target_link_libraries(conformance PRIVATE harness ZLIB::ZLIB)
include(GoogleTest)
set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
# These take most of a machine's memory, or all of its cores. OpenBLAS's threads slow to a crawl if they must share one.
set(greedy */Huge.*:*/PublicData.*)
gtest_discover_tests(conformance ${discovery} TEST_FILTER -${greedy})
gtest_discover_tests(conformance ${discovery} TEST_FILTER ${greedy} PROPERTIES RUN_SERIAL ON)

add_subdirectory(fake_vendor)
if(CUDA_INCLUDE_DIR)
  # These conformance tests look at no kernel's results, so NVRTC and the fake driver are enough for them.
  add_test(NAME cuda_builds COMMAND conformance --gtest_filter=*Pointees.*cuda0:*OpenclCBuilds.*cuda0)
  set_tests_properties(cuda_builds PROPERTIES FAIL_REGULAR_EXPRESSION "SKIPPED; 0 tests"
    ENVIRONMENT "${fake_vendor_environment};CULVERT_DEVICE=;CULVERT_CACHE_BYTES=0")
endif()
add_subdirectory(faults)
add_subdirectory(hostile)
add_subdirectory(fuzz)
if(CULVERT_SANITIZERS)
  add_subdirectory(sanitizers)
  return()
endif()

add_subdirectory(structure)
add_test(NAME library_needs_only_glibc_and_exports_only_its_api
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/library_test.sh $<TARGET_FILE:culvert> ${CMAKE_READELF})
add_test(NAME bundle_unpacks_once_and_names_a_damaged_part
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bundle_test.sh ${stage}/run.sh)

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
add_test(NAME numpy COMMAND ${stage}/run.sh test numpy)
add_subdirectory(docs)
add_subdirectory(load)

if(CULVERT_JAVA)
  add_subdirectory(polyglot)
  add_test(NAME java_virtual_threads COMMAND ${stage}/run.sh test java --include-classname .*OnVirtualThreads)
  cmake_path(GET JAVA_25 PARENT_PATH java_25_folder)
  set_tests_properties(java_virtual_threads PROPERTIES
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${java_25_folder} DISABLED $<NOT:$<BOOL:${JAVA_25}>>)
  add_subdirectory(spark)
  # These fail on a wrong result, and never on a time.
  add_test(NAME small_sweep COMMAND ${stage}/run.sh bench sweep --seed=2 --cases=72 --most-bytes=100000)
  add_test(NAME small_direct_solves COMMAND ${stage}/run.sh bench direct --seed=2 --each=1 --share=0.004)
endif()
if(TARGET raw_sources)
  add_subdirectory(raw)
endif()

if(CULVERT_JAVA AND CULVERT_CSHARP)
  add_subdirectory(api)
  add_subdirectory(lambdas)
endif()
if(CULVERT_PACKAGES)
  add_subdirectory(packages)
endif()
