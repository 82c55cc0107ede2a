// A setting such as 512M.
#include "base/byte_count.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

void feed(std::string_view input) {
    const std::optional<int64_t> count = culvert::parse_byte_count(std::string(input));
    expect(!count || (*count >= 0 && culvert::parse_byte_count(std::to_string(*count)) == count),
           "a count reads back the same");
}

const Target target("byte_count", feed);

}  // namespace
}  // namespace fuzz
