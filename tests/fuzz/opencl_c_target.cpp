// The rewriter of OpenCL C, and the tokens beneath it.
#include <algorithm>

#include "kernel/source.hpp"
#include "kernel/tokens.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace culvert::kernel;

void feed(std::string_view input) {
    std::string joined;
    for (const std::string_view token : all_tokens(input)) joined += token;
    expect(joined == input, "the tokens are the whole source");
    expect(std::ranges::count(as_cuda(input), '\n') == std::ranges::count(input, '\n'), "every line keeps its number");
}

const Target target("opencl_c", feed);

}  // namespace
}  // namespace fuzz
