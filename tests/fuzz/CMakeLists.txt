file(GLOB targets CONFIGURE_DEPENDS *_target.cpp)
if(NOT CUDA_INCLUDE_DIR)
  list(FILTER targets EXCLUDE REGEX binary_target)
endif()
# Every build has this, so that the linter knows how to compile it.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL target.cpp ${targets})
target_link_libraries(fuzz_targets PUBLIC culvert_core)
target_include_directories(fuzz_targets SYSTEM PRIVATE $<$<BOOL:${CUDA_INCLUDE_DIR}>:${CUDA_INCLUDE_DIR}>)
if(NOT CULVERT_SANITIZERS MATCHES address)
  return()
endif()

# The fuzzer shares the library's objects. Only the parsers among them are optimised, and count their coverage.
unify_folders(parsers io io/csv io/npz kernel kernel/opencl_c lambda lambda/front operations/formula
  backends/cuda/programs)
set_source_files_properties(${parsers} TARGET_DIRECTORY culvert_core
  PROPERTIES COMPILE_OPTIONS "-O1;-fsanitize=fuzzer-no-link" SKIP_PRECOMPILE_HEADERS ON)
target_compile_options(fuzz_targets PRIVATE -fsanitize=fuzzer-no-link)
add_executable(fuzz $<TARGET_OBJECTS:culvert>)
target_link_libraries(fuzz PRIVATE fuzz_targets culvert_core)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)

foreach(target IN LISTS targets)
  string(REGEX REPLACE ".*/(.*)_target.cpp" "\\1" name ${target})
  add_test(NAME fuzz_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh ${PROJECT_BINARY_DIR} ${name} -seed=1 -runs=20000)
endforeach()
