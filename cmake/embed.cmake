# Writes OUTPUT, a C++ file that holds the text of each of HEADERS, for NVRTC to include.
set(entries "")
foreach(header IN LISTS HEADERS)
  file(READ ${ROOT}/${header} content)
  string(APPEND entries "        {\"${header}\", R\"embedded(${content})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.hpp\"

std::span<const culvert::Header> culvert::embedded_headers() {
    static constexpr Header headers[] = {
${entries}    };
    return headers;
}
")
