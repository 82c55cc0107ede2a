// A cubin, a fatbin or PTX, as far as Culvert looks into one.
#include "backends/cuda/programs/user_code.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace culvert::cuda;

void feed(std::string_view input) {
    image_of_binary(std::string(input));
    std::vector<std::string> symbols = declared_in(input, {".entry ", ".const "});
    // The demangler is libstdc++'s, and a made-up name can keep it busy for hours.
    std::erase_if(symbols, [](const std::string& symbol) { return symbol.size() > 32; });
    expect(list_kernels(symbols).size() == symbols.size(), "each symbol is listed");
}

const Target target("binary", feed);

}  // namespace
}  // namespace fuzz
