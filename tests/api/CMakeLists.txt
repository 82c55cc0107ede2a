# api/ lists the public surfaces, so that a change to one shows in its commit.
find_package(Python 3.10 REQUIRED)
list(TRANSFORM CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES PREPEND -isystem OUTPUT_VARIABLE flags)
set(python ${Python_EXECUTABLE} -B)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(arguments ${PROJECT_SOURCE_DIR} ${stage} $<TARGET_EXISTS:raw_sources> ${flags})

add_test(NAME api_listings COMMAND ${python} ${here}/listings.py check ${arguments})
add_test(NAME api_changelog_rule COMMAND ${python} ${here}/changelog_test.py)
add_test(NAME api_generator COMMAND ${python} ${here}/generator_test.py)
add_test(NAME api_standard COMMAND ${python} ${here}/standard_test.py)
add_test(NAME api_reach
  COMMAND ${python} ${here}/reach.py ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated/objects ${flags})
add_custom_target(update_api COMMAND ${python} ${here}/listings.py update ${arguments} VERBATIM)
add_dependencies(update_api java csharp)
