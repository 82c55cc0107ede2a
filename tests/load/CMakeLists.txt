add_executable(load crowd_test.cpp gauge.cpp sustained_test.cpp)
target_link_libraries(load PRIVATE harness)

foreach(language c java csharp)
  string(TOUPPER ${language} name)
  if(language STREQUAL c OR CULVERT_${name})
    add_test(NAME ${language}_load COMMAND ${stage}/run.sh test ${language}-load 4)
  endif()
endforeach()
