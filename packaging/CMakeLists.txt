# The target `packages` fills the folder of that name in the build. It carries libraries from the conda toolchain.
find_package(Python 3.10 REQUIRED)
find_program(PATCHELF patchelf REQUIRED)
find_path(CARRIED_PREFIX lib/libdnnl.so.3 PATHS $ENV{CONDA_PREFIX} NO_DEFAULT_PATH REQUIRED)

set(packages ${PROJECT_BINARY_DIR}/packages)
set(natives ${CMAKE_CURRENT_BINARY_DIR}/natives)
file(MAKE_DIRECTORY ${packages})

# Each library of glue, after the package that it rides in.
set(glue java/culvert $<TARGET_FILE:culvert_jni> csharp/Culvert $<TARGET_FILE:culvert_csharp>)
if(TARGET culvert_jcuda)
  list(APPEND glue java/culvert-jcuda $<TARGET_FILE:culvert_jcuda>)
endif()
file(GLOB licenses CONFIGURE_DEPENDS licenses/*)
add_custom_command(OUTPUT ${natives}/index
  COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} NM=${CMAKE_NM} OBJCOPY=${CMAKE_OBJCOPY}
          STRIP=${CMAKE_STRIP} PATCHELF=${PATCHELF} ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/natives.py
          ${PROJECT_VERSION} ${CARRIED_PREFIX} ${natives} $<TARGET_FILE:culvert> ${glue}
  DEPENDS natives.py ${licenses} culvert culvert_jni culvert_csharp $<TARGET_NAME_IF_EXISTS:culvert_jcuda>
  COMMENT "Gathering the native libraries"
  VERBATIM)
add_custom_target(natives DEPENDS ${natives}/index)

set(java ${PROJECT_SOURCE_DIR}/bindings/java)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${java} ${java}/*/pom.xml)
if(NOT TARGET culvert_jcuda)
  list(REMOVE_ITEM modules culvert-jcuda/pom.xml)
endif()
list(JOIN modules , modules)
add_custom_command(OUTPUT ${packages}/culvert.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${packages}/maven java
  COMMAND ${MAVEN} ${maven_flags} -f ${java} -pl ${modules} -P packages deploy
  COMMAND ${CMAKE_COMMAND} -E copy java/culvert/culvert.jar ${packages}
  DEPENDS natives ${natives}/index java ${PROJECT_BINARY_DIR}/bindings/java.stamp javadoc.css
  COMMENT "Packing the jars"
  VERBATIM)

set(nuget_package ${packages}/nuget/Culvert.${PROJECT_VERSION}.nupkg)
add_custom_command(OUTPUT ${nuget_package}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${packages}/nuget
  COMMAND ${DOTNET} pack ${solution} --no-build ${dotnet_flags}
  DEPENDS natives ${natives}/index csharp ${PROJECT_BINARY_DIR}/bindings/csharp.stamp
  COMMENT "Packing the NuGet packages"
  VERBATIM)

set(tree culvert-${PROJECT_VERSION}-linux-x86_64)
add_custom_command(OUTPUT ${packages}/${tree}.tar.gz
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${tree}
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${tree}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${natives}/shared ${tree}/${CMAKE_INSTALL_LIBDIR}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${natives}/licenses ${tree}/share/doc/culvert/licenses
  COMMAND ${CMAKE_COMMAND} -E tar czf ${packages}/${tree}.tar.gz ${tree}
  DEPENDS natives ${natives}/index ${PROJECT_SOURCE_DIR}/cmake/install.cmake ${PROJECT_BINARY_DIR}/culvert.pc
  COMMENT "Packing the C archive"
  VERBATIM)

add_custom_target(packages DEPENDS ${packages}/culvert.jar ${nuget_package} ${packages}/${tree}.tar.gz)
