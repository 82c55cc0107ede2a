// A compiler that takes no time. It makes one module of every lambda, and another of every other source.
#include <algorithm>
#include <string_view>

#include "routines.hpp"

using fake::Word;

namespace {

thread_local std::string_view ptx;

void read(std::string_view source) {
    ptx = source.find(" general(") != std::string_view::npos
              ? ".version 9.0\n.visible .entry _Z5quickv(\n.visible .entry _Z7generalv(\n"
              : ".version 9.0\n.visible .entry scale(\n";
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* nvrtcGetErrorString() { return "NVRTC_ERROR_FAKE"; }
ANSWERS(nvrtcVersion, (int* major), *major = 13)
ANSWERS(nvrtcGetNumSupportedArchs, (int* count), *count = 1)
ANSWERS(nvrtcGetSupportedArchs, (int* known), *known = 90)
ANSWERS(nvrtcCreateProgram, (void** program, const char* source), (read(source), *program = fake::acquire()))
int nvrtcDestroyProgram(void** program) { return fake::release("nvrtcDestroyProgram", *program); }
ANSWERS(nvrtcAddNameExpression, (), )
ANSWERS(nvrtcCompileProgram, (), )
ANSWERS(nvrtcGetProgramLogSize, (Word, size_t* size), *size = 1)
ANSWERS(nvrtcGetProgramLog, (), )
ANSWERS(nvrtcGetCUBINSize, (), )
ANSWERS(nvrtcGetPTXSize, (Word, size_t* size), *size = ptx.size() + 1)
ANSWERS(nvrtcGetPTX, (Word, char* text), std::ranges::copy(ptx, text))
ANSWERS(nvrtcGetLoweredName, (Word, Word, const char** name), *name = "_Z21culvert_parameters_ofIFvPdEEvv")
}
#pragma GCC visibility pop
