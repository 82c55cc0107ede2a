// Formulas, and the engine that runs what they become. The fields are the formula and, if wanted, the names.
#include <array>
#include <vector>

#include "target.hpp"

namespace fuzz {
namespace {

void feed(std::string_view input) {
    const std::string formula(take_field(input));
    const std::string names(input.empty() ? "x, h, i, u, l, z, w, m, r, n, c" : input);
    const Context context;
    // As any type, these bytes hold its extremes: the lowest integer, -1, zero and NaN.
    constexpr std::array<uint64_t, 4> bits{0x8000000080008080, UINT64_MAX, uint64_t{1} << 63, 0};
    std::vector<culvert_scalar> arguments;
    for (const culvert_type type : {CULVERT_FLOAT64, CULVERT_FLOAT16, CULVERT_INT32, CULVERT_UINT8, CULVERT_INT64,
                                    CULVERT_COMPLEX64, CULVERT_UINT64, CULVERT_BOOL}) {
        const int64_t count = 4;
        culvert_array array = nullptr;
        expect(culvert_array_create(context.stream, type, &count, 1, nullptr, &array) == CULVERT_OK &&
                   culvert_array_upload(context.stream, CULVERT_ANY_TYPE, bits.data(), count * culvert_type_size(type),
                                        array) == CULVERT_OK,
               "an argument is made");
        arguments.push_back(culvert_on_device(array));
    }
    arguments.insert(arguments.end(), {culvert_real(0.5), culvert_integer(-1), culvert_complex(0, 1)});
    culvert_array result = nullptr;
    ok(culvert_kernel_map(context.stream, formula.c_str(), names.c_str(), arguments.data(), arguments.size(), nullptr,
                          &result));
    culvert_array bracketed = nullptr;
    ok(culvert_kernel_map(context.stream, ("(" + formula + ")").c_str(), names.c_str(), arguments.data(),
                          arguments.size(), nullptr, &bracketed));
    expect(context.bytes_of(result) == context.bytes_of(bracketed), "brackets around the whole change nothing");
}

const Target target("formula", feed);

}  // namespace
}  // namespace fuzz
