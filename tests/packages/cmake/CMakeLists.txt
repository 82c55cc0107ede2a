# A user's project. The test copies it out of the checkout, and sets CULVERT_VERSION and CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.25)
project(example C)
find_package(culvert ${CULVERT_VERSION} REQUIRED)
add_executable(solve solve.c)
target_link_libraries(solve PRIVATE culvert::culvert)
