add_library(host_functions MODULE host_functions.cpp)
set_target_properties(host_functions PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${stage}/polyglot)

add_test(NAME polyglot COMMAND ${stage}/run.sh test polyglot)
add_test(NAME polyglot_fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh ${PROJECT_BINARY_DIR} -seed=1 -runs=20000)

file(GLOB java_25_homes /usr/lib/jvm/*-25 /usr/lib/jvm/*-25[-.]*)
find_program(JAVA_25 java HINTS ${java_25_homes} PATH_SUFFIXES bin NO_DEFAULT_PATH)
cmake_path(GET JAVA_25 PARENT_PATH java_25_folder)
add_test(NAME polyglot_on_java_25 COMMAND ${stage}/run.sh test polyglot)
set_tests_properties(polyglot_on_java_25 PROPERTIES
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${java_25_folder} DISABLED $<NOT:$<BOOL:${JAVA_25}>>)

if(CUDA_INCLUDE_DIR)
  find_package(JNI REQUIRED COMPONENTS JVM)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/fakes)
  add_library(watched_driver SHARED watched_driver.cpp)
  set_target_properties(watched_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_include_directories(watched_driver PRIVATE ../fake_vendor)
  target_include_directories(watched_driver SYSTEM PRIVATE ${JNI_INCLUDE_DIRS})
  target_link_libraries(watched_driver PRIVATE fake_vendor)
  file(MAKE_DIRECTORY ${folder})
  foreach(name cuda.so.1 cublas.so.13)
    file(CREATE_LINK libwatched_driver.so ${folder}/lib${name} SYMBOLIC)
  endforeach()
  add_test(NAME polyglot_on_a_fake_gpu COMMAND ${stage}/run.sh test polyglot --include-classname .*OnFakeGpu)
  set_tests_properties(polyglot_on_a_fake_gpu PROPERTIES
    ENVIRONMENT "CULVERT_LIBRARY_PATH=${folder};CULVERT_DEVICE=cuda;CULVERT_CACHE_BYTES=0")
endif()
