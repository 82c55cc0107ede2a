# Most of a source's time in the compiler, and in clang-tidy, goes to the headers that it shares with its neighbours.
option(CULVERT_UNITY_BUILD "Compile the sources of each folder as one" ON)

# Sets OUT to what to compile for some C++ sources. Their private names must differ.
# Clang's analyser follows the includes of a file only if its name has the word UnifiedSource.
function(unify out name)
  list(LENGTH ARGN count)
  if(NOT CULVERT_UNITY_BUILD OR count LESS 2)
    set(${out} ${ARGN} PARENT_SCOPE)
    return()
  endif()
  set(content "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    string(APPEND content "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  set(${out} ${PROJECT_BINARY_DIR}/unified/${name}.cpp)
  file(CONFIGURE OUTPUT ${${out}} CONTENT "@content@" @ONLY)
  return(PROPAGATE ${out})
endfunction()

# The same for folders of cpp/, each as one. The sources that the list `apart` names are left out.
function(unify_folders out)
  set(all "")
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cpp/${folder}/*.cpp)
    list(REMOVE_ITEM sources ${apart})
    unify(unified ${folder}/UnifiedSource ${sources})
    list(APPEND all ${unified})
  endforeach()
  set(${out} ${all} PARENT_SCOPE)
endfunction()
