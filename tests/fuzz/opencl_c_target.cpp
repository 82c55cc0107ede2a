// The preprocessor and the translator of OpenCL C, and the tokens beneath them.
#include "kernel/opencl_c/translation.hpp"
#include "kernel/tokens.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace culvert::kernel;

void feed(std::string_view input) {
    std::string joined;
    for (const std::string_view token : all_tokens(input)) joined += token;
    expect(joined == input, "the tokens are the whole source");
    // With any other header, it would read the machine's files.
    if (input.find('/') != std::string_view::npos && input.find("include") != std::string_view::npos) return;
    const Recipe recipe{CULVERT_LANGUAGE_OPENCL, "k.cl", joined, "", {{"h", "#define H(x) x"}}};
    const size_t outlined = opencl_c::outline(recipe).size();
    const opencl_c::Translation translation = opencl_c::translate(recipe);
    expect(translation.kernels.size() == outlined, "an outline has the kernels of the translation");
    expect(opencl_c::is_translated(translation.source), "a translation is marked as one");
}

const Target target("opencl_c", feed);

}  // namespace
}  // namespace fuzz
