# A user's project. The test copies it out of the checkout with ../cmake/solve.c, and sets CULVERT_URL.
cmake_minimum_required(VERSION 3.25)
project(example C)
include(FetchContent)
FetchContent_Declare(culvert GIT_REPOSITORY ${CULVERT_URL} GIT_TAG main)
FetchContent_MakeAvailable(culvert)
add_executable(solve solve.c)
target_link_libraries(solve PRIVATE culvert::culvert)
