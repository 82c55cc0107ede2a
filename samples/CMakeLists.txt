file(GLOB samples CONFIGURE_DEPENDS c/*.c)
foreach(source IN LISTS samples)
  cmake_path(GET source STEM name)
  add_executable(sample-${name} ${source})
  target_link_libraries(sample-${name} PRIVATE culvert)
endforeach()

find_package(ZLIB REQUIRED)
target_link_libraries(sample-lenet PRIVATE ZLIB::ZLIB)
