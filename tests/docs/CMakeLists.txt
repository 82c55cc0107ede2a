# The manual's examples are compiled into the stage, so that a bundle runs them on a GPU host.
find_package(Python 3.10 REQUIRED)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(examples ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${here} files/*)
foreach(file IN LISTS files ITEMS docs_test.sh)
  configure_file(${file} ${stage}/docs/${file} COPYONLY)
endforeach()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT extracted.stamp
  BYPRODUCTS examples.c Examples.java SparkExamples.java Examples.cs examples.js
  COMMAND ${Python_EXECUTABLE} -B ${here}/extract.py ${examples}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/docs/backends.md examples.js ${here}/js/runner.js ${stage}/docs
  COMMAND ${CMAKE_COMMAND} -E touch extracted.stamp
  DEPENDS ${pages} extract.py pages.py js/runner.js
  COMMENT "Extracting the manual's examples"
  VERBATIM)
add_custom_target(docs_extracted ALL DEPENDS extracted.stamp)

add_test(NAME docs.pages COMMAND ${Python_EXECUTABLE} -B ${here}/pages_test.py)
set_tests_properties(docs.pages PROPERTIES ENVIRONMENT EXAMPLES=${examples})

add_executable(docs-support support_test.cpp)
target_link_libraries(docs-support PRIVATE harness)
add_executable(docs-examples c/runner.c ${examples}/examples.c)
target_include_directories(docs-examples PRIVATE c)
target_link_libraries(docs-examples PRIVATE culvert)
add_dependencies(docs-examples docs_extracted)
set(parts support c)

if(CULVERT_JAVA)
  find_package(Java 17 REQUIRED COMPONENTS Development)
  add_custom_command(OUTPUT ${stage}/docs/examples.jar
    COMMAND ${Java_JAVAC_EXECUTABLE} --release 17 -encoding UTF-8 -proc:none -d classes
            -cp ${stage}/java/culvert.jar:${stage}/truffle/polyglot.jar ${here}/java/Runner.java Examples.java
    COMMAND ${Java_JAR_EXECUTABLE} --create --file ${stage}/docs/examples.jar -C classes .
    DEPENDS ${examples}/Examples.java java/Runner.java ${PROJECT_BINARY_DIR}/bindings/java.stamp
    COMMENT "Compiling the manual's Java examples"
    VERBATIM)
  add_custom_target(docs_java ALL DEPENDS ${stage}/docs/examples.jar)
  add_dependencies(docs_java docs_extracted java)
  list(APPEND parts java js)

  add_test(NAME docs.spark
    COMMAND ${here}/spark_test.sh ${stage} ${PROJECT_BINARY_DIR}/spark ${examples}/SparkExamples.java)
  set_tests_properties(docs.spark PROPERTIES FIXTURES_REQUIRED spark RESOURCE_LOCK spark)
endif()

if(CULVERT_CSHARP)
  add_custom_command(OUTPUT csharp.stamp
    COMMAND ${DOTNET} build ${here}/csharp ${dotnet_flags}
    COMMAND ${CMAKE_COMMAND} -E touch csharp.stamp
    DEPENDS ${examples}/Examples.cs csharp/Runner.cs csharp/Culvert.Examples.csproj
            ${PROJECT_BINARY_DIR}/bindings/csharp.stamp
    COMMENT "Compiling the manual's C# examples"
    VERBATIM)
  add_custom_target(docs_csharp ALL DEPENDS csharp.stamp)
  add_dependencies(docs_csharp docs_extracted csharp)
  list(APPEND parts csharp)
endif()

foreach(part IN LISTS parts)
  add_test(NAME docs.${part} COMMAND ${stage}/run.sh test docs ${part})
endforeach()
