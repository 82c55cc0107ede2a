find_package(SWIG 4.1 REQUIRED)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB swig_inputs CONFIGURE_DEPENDS swig/*.i swig/*.cmake ${PROJECT_SOURCE_DIR}/capi/include/culvert/*.h)

# Runs SWIG over each library, and builds the native glue of one language as TARGET.
function(add_flat_layer target language extension)
  set(folder ${generated}/${language})
  file(MAKE_DIRECTORY ${folder}${FLAT_FOLDER})
  foreach(module Runtime Blas Solver Sparse Random Dnn Kernel Io)
    string(TOLOWER ${module} name)
    set(glue ${generated}/${language}_${name}.cpp)
    set(class ${folder}${FLAT_FOLDER}/${module}Api.${extension})
    set(mend "")
    if(language STREQUAL csharp)
      set(mend
        COMMAND ${CMAKE_COMMAND} -DFILE=${class} -P ${PROJECT_SOURCE_DIR}/cmake/summarize.cmake
        COMMAND ${CMAKE_COMMAND} -DMODULE=${module} -DGLUE=${glue} -DIMPORTS=${folder}/${module}ApiPINVOKE.cs
                -P ${CMAKE_CURRENT_SOURCE_DIR}/swig/csharp_entry_points.cmake)
    endif()
    add_custom_command(OUTPUT ${glue} ${class}
      COMMAND ${SWIG_EXECUTABLE} -Werror -c++ -${language} ${ARGN} -I${PROJECT_SOURCE_DIR}/capi/include
              -outdir ${folder}${FLAT_FOLDER} -o ${glue} ${CMAKE_CURRENT_SOURCE_DIR}/swig/${name}.i
      ${mend}
      DEPENDS ${swig_inputs}
      VERBATIM)
    list(APPEND sources ${glue})
    list(APPEND classes ${class})
  endforeach()
  add_library(${target} SHARED ${sources})
  target_link_libraries(${target} PRIVATE culvert)
  # A callback may outlive the class loader that set it.
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
  set(flat_classes ${classes} PARENT_SCOPE)
endfunction()

add_subdirectory(cuda)

if(CULVERT_JAVA)
  find_package(JNI REQUIRED COMPONENTS JVM)
  find_program(MAVEN mvn REQUIRED)
  set(FLAT_FOLDER /culvert/flat)
  add_flat_layer(culvert_jni java java -doxygen -package culvert.flat)
  target_sources(culvert_jni PRIVATE swig/java_threads.cpp)
  target_include_directories(culvert_jni PRIVATE swig)
  target_include_directories(culvert_jni SYSTEM PRIVATE ${JNI_INCLUDE_DIRS})

  file(GLOB_RECURSE java_inputs CONFIGURE_DEPENDS java/*.java java/*.xml java/*.cl
    ${PROJECT_SOURCE_DIR}/samples/java/* ${PROJECT_SOURCE_DIR}/bench/java/*)
  add_custom_command(OUTPUT java.stamp
    COMMAND ${MAVEN} -q -B -f ${CMAKE_CURRENT_SOURCE_DIR}/java -Drevision=${PROJECT_VERSION}
            -Dculvert.build=${PROJECT_BINARY_DIR} package
    COMMAND ${CMAKE_COMMAND} -E touch java.stamp
    DEPENDS ${java_inputs} ${flat_classes} ${generated}/cuda/stamp
    COMMENT "Building the Java binding"
    VERBATIM)
  add_custom_target(java ALL DEPENDS java.stamp)
  add_dependencies(java culvert_jni culvert_jcuda)
endif()

if(CULVERT_CSHARP)
  find_program(DOTNET dotnet HINTS $ENV{DOTNET_ROOT} REQUIRED)
  set(FLAT_FOLDER "")
  # SWIG carries comments into C# from 4.3 on.
  if(SWIG_VERSION VERSION_GREATER_EQUAL 4.3)
    set(comments -doxygen)
  endif()
  add_flat_layer(culvert_csharp csharp cs ${comments} -namespace Culvert.Flat -dllimport culvert_csharp
    -DSWIG_CSHARP_NO_EXCEPTION_HELPER -DSWIG_CSHARP_NO_STRING_HELPER -DSWIG_CSHARP_NO_STRING_WITH_LENGTH_HELPER
    -DSWIG_CSHARP_NO_IMCLASS_STATIC_CONSTRUCTOR)

  file(GLOB_RECURSE csharp_inputs CONFIGURE_DEPENDS csharp/*
    ${PROJECT_SOURCE_DIR}/samples/csharp/* ${PROJECT_SOURCE_DIR}/bench/csharp/* ${PROJECT_SOURCE_DIR}/tests/api/*.cs)
  add_custom_command(OUTPUT csharp.stamp
    COMMAND ${DOTNET} build ${CMAKE_CURRENT_SOURCE_DIR}/csharp/Culvert.slnx -c Release -v quiet --nologo
            --disable-build-servers -m:1 -p:CulvertBuild=${PROJECT_BINARY_DIR}
    COMMAND ${CMAKE_COMMAND} -E touch csharp.stamp
    DEPENDS ${csharp_inputs} ${flat_classes} ${generated}/cuda/stamp ${PROJECT_SOURCE_DIR}/Directory.Build.props
    COMMENT "Building the C# binding"
    VERBATIM)
  add_custom_target(csharp ALL DEPENDS csharp.stamp)
  add_dependencies(csharp culvert_csharp raw_sources)
endif()
