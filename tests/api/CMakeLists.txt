# The API is frozen: api/ lists it, and an entry there never goes or changes.
find_package(Python 3.10 REQUIRED)
list(TRANSFORM CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES PREPEND -isystem OUTPUT_VARIABLE flags)
set(listings ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/listings.py)

add_test(NAME api_listings COMMAND ${listings} check ${PROJECT_SOURCE_DIR} ${stage} ${flags})
add_test(NAME api_reach COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/reach.py ${PROJECT_SOURCE_DIR} ${flags})
add_custom_target(update_api COMMAND ${listings} update ${PROJECT_SOURCE_DIR} ${stage} ${flags} VERBATIM)
add_dependencies(update_api java csharp)
