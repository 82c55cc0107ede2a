# SWIG names a C# entry point for its namespace and function alone, so SparseApi.Close and RandomApi.Close would share
# one. This puts MODULE in each name, in the native GLUE and in the class of IMPORTS.
foreach(file ${GLUE} ${IMPORTS})
  file(READ ${file} source)
  string(REGEX REPLACE "CSharp_(CulvertfFlat_)?" "CSharp_${MODULE}_" source "${source}")
  file(WRITE ${file} "${source}")
endforeach()
