# The library's own objects, linked once more so that their allocations can fail.
add_library(failing_culvert SHARED $<TARGET_OBJECTS:culvert> failing_allocator.cpp)
target_link_libraries(failing_culvert PRIVATE culvert_core injector)
set(wrapped malloc calloc realloc aligned_alloc posix_memalign free mmap munmap pthread_create)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(failing_culvert PRIVATE $<TARGET_PROPERTY:culvert,LINK_OPTIONS> -static-libstdc++ ${wrapped})

add_executable(typical_runs typical_runs_test.cpp sweep.cpp)
# It comes before the harness, and so before the plain library.
target_link_libraries(typical_runs PRIVATE failing_culvert harness fake_toolkit)
target_compile_definitions(typical_runs PRIVATE $<TARGET_PROPERTY:culvert_core,COMPILE_DEFINITIONS>)
set_target_properties(failing_culvert typical_runs PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Each has a process of its own, in which its first run is the first of all.
gtest_discover_tests(typical_runs TEST_PREFIX faults: DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
  PROPERTIES ENVIRONMENT ${fake_toolkit_environment})
