// The programs that describe lambdas, from the parser to the source of their kernels.
#include "target.hpp"

namespace fuzz {
namespace {

void feed(std::string_view input) {
    const Context context;
    culvert_lambda lambda = nullptr;
    ok(culvert_lambda_create(std::string(input).c_str(), &lambda));
    const char* text = nullptr;
    const bool is_whole = culvert_lambda_captures(lambda, &text) == CULVERT_OK &&
                          culvert_lambda_source(context.stream, lambda, &text) == CULVERT_OK;
    culvert_discard(lambda);
    expect(is_whole, "a lambda that is accepted has a source");
}

const Target target("lambda", feed);

}  // namespace
}  // namespace fuzz
