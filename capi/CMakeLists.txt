file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
# In one large source GCC stops inlining the guards, which makes the shortest call a tenth slower.
if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
  unify(sources capi/UnifiedSource ${sources})
endif()
add_library(culvert SHARED ${sources})
if(CMAKE_BUILD_TYPE STREQUAL Release)
  precompile_standard_headers(culvert src/guard.hpp)
endif()
add_library(culvert::culvert ALIAS culvert)
target_include_directories(culvert PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(culvert PRIVATE culvert_core)
target_compile_definitions(culvert PRIVATE CULVERT_VERSION_TEXT="${PROJECT_VERSION}")

# It needs nothing but glibc, exports nothing but the C API, and stays loaded because its threads outlive any caller.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(culvert PRIVATE -static-libstdc++ -static-libgcc LINKER:--version-script=${exports}
  LINKER:-z,nodelete LINKER:--no-undefined)
set_target_properties(culvert PROPERTIES SOVERSION 1 LINK_DEPENDS ${exports})
