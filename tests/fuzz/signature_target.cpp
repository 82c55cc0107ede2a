// A kernel's signature, and the demangled name that it may come from.
#include "kernel/signature.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace culvert::kernel;

void feed(std::string_view input) {
    const size_t start = parameters_start(input);
    expect(start == std::string_view::npos || input[start] == '(', "parameters start at a bracket");
    const std::vector<Parameter> parameters = parse_signature(input);
    expect(parameters.size() <= most_parameters, "the parameters are within the limit");
    for (const Parameter& parameter : parameters) {
        expect(parameter.size >= 0 && parameter.lanes >= 1 && parameter.lanes <= 16, "a parameter's size is sound");
        expect(parameter.pointee.size >= 0 && parameter.pointee.alignment >= 1, "what it points to is sound");
        expect(parameter.kind != Parameter::Kind::number || parameter.type.has_value(), "a number has a type");
    }
}

const Target target("signature", feed);

}  // namespace
}  // namespace fuzz
