# What the presets `address` and `thread` need beyond their flags. They are built unoptimised, to keep CI short.

# The sanitizer's run-time is in the program, and must see the library's calls into libstdc++.
get_target_property(options culvert LINK_OPTIONS)
list(FILTER options EXCLUDE REGEX "^-static-|no-undefined")
set_target_properties(culvert PROPERTIES LINK_OPTIONS "${options}")

# Other threads, and the program's exit handlers, may call Culvert while static objects are being destroyed.
target_compile_options(culvert_core PRIVATE -Wexit-time-destructors)
target_compile_options(culvert PRIVATE -Wexit-time-destructors)

# A fake routine declares only the arguments that it looks at, and each side of DLPack has its own struct.
target_compile_options(fake_vendor PRIVATE -fno-sanitize=function)
target_compile_options(fake_toolkit PRIVATE -fno-sanitize=function)
set_source_files_properties(${PROJECT_SOURCE_DIR}/cpp/array/dlpack.cpp TARGET_DIRECTORY culvert_core
  PROPERTIES COMPILE_OPTIONS -fno-sanitize=function SKIP_PRECOMPILE_HEADERS ON)

if(CULVERT_SANITIZERS STREQUAL thread)
  add_custom_target(sanitized_tests DEPENDS conformance)
else()
  # The search for sound calls spends most of its time in its own code and in the fakes.
  target_compile_options(every_function PRIVATE -fsanitize-address-use-after-return=never)
  foreach(target injector fake_vendor fake_toolkit)
    target_compile_options(${target} PRIVATE -O1 -fsanitize-address-use-after-return=never)
  endforeach()
  add_custom_target(sanitized_tests DEPENDS conformance cuda_paths every_function fuzz typical_runs)
endif()
