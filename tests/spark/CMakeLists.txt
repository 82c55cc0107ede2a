# Spark is large, so the sample is built only for these tests, and outside the stage.
set(spark ${PROJECT_BINARY_DIR}/spark)
add_test(NAME spark.build
  COMMAND ${MAVEN} -q -B -f ${CMAKE_CURRENT_SOURCE_DIR} -Drevision=${PROJECT_VERSION} -Dmaven.test.skip=true
          -Dculvert.build=${PROJECT_BINARY_DIR} -Dculvert.output=${spark}/maven -Dculvert.jars=${spark} package)
set_tests_properties(spark.build PROPERTIES FIXTURES_SETUP spark RESOURCE_LOCK maven)

# With the packages, the executors get the natives as a real cluster's do: inside the jar.
if(CULVERT_PACKAGES)
  set(settings SPARK=${spark} CULVERT_JAR=${PROJECT_BINARY_DIR}/packages/culvert.jar)
  set(fixtures spark packages)
else()
  set(settings SPARK=${spark} CULVERT_JAR=${stage}/java/culvert.jar LD_LIBRARY_PATH=${stage}/lib)
  set(fixtures spark)
endif()

set(cases Results BadInput)
if(CUDA_INCLUDE_DIR)
  add_library(two_gpus SHARED two_gpus.cpp)
  set_target_properties(two_gpus PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${spark}/fakes)
  # It calls nothing in the fake, which must still be loaded with it.
  target_link_options(two_gpus PRIVATE LINKER:--no-as-needed)
  target_link_libraries(two_gpus PRIVATE fake_vendor)
  file(MAKE_DIRECTORY ${spark}/fakes)
  file(CREATE_LINK libtwo_gpus.so ${spark}/fakes/libcuda.so.1 SYMBOLIC)
  list(APPEND cases Scheduling)
endif()

foreach(case IN LISTS cases)
  string(TOLOWER spark.${case} test)
  add_test(NAME ${test} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/spark_test.py -v ${case})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT "${settings}" FIXTURES_REQUIRED "${fixtures}" RESOURCE_LOCK spark)
endforeach()
