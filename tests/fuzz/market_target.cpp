// Matrix Market, plain or gzipped. Its two readers must agree, and what is written must read back the same.
#include <algorithm>
#include <cmath>
#include <vector>

#include "target.hpp"

namespace fuzz {
namespace {

std::vector<double> parts(const Context& context, culvert_array array) {
    const std::string bytes = context.bytes_of(array);
    std::vector<double> values(bytes.size() / sizeof(double));
    std::ranges::copy(bytes, reinterpret_cast<char*>(values.data()));
    return values;
}

bool same(const std::vector<double>& a, const std::vector<double>& b) {
    return std::ranges::equal(a, b, [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

void round_trip_integers(const Context& context, const File& file, culvert_type type) {
    culvert_array array = nullptr;
    const culvert_status status = culvert_io_read_dense(context.stream, file.path(), type, nullptr, &array);
    expect(status != CULVERT_INTERNAL_ERROR, "the integer reader refuses in order");
    if (status != CULVERT_OK) return;
    const File copy;
    culvert_array again = nullptr;
    expect(culvert_io_write_dense(context.stream, array, copy.path(), nullptr) == CULVERT_OK &&
               culvert_io_read_dense(context.stream, copy.path(), type, nullptr, &again) == CULVERT_OK &&
               context.bytes_of(again) == context.bytes_of(array),
           "integers read back the same");
}

void feed(std::string_view input) {
    const Context context;
    const File file(input);
    culvert_sparse sparse = nullptr;
    culvert_array dense = nullptr;
    const culvert_status dense_status =
        culvert_io_read_dense(context.stream, file.path(), CULVERT_ANY_TYPE, nullptr, &dense);
    expect(dense_status != CULVERT_INTERNAL_ERROR, "the dense reader refuses in order");
    for (const culvert_type type : {CULVERT_INT8, CULVERT_UINT64}) round_trip_integers(context, file, type);
    ok(culvert_io_read_sparse(context.stream, file.path(), CULVERT_ANY_TYPE, nullptr, &sparse));
    if (dense_status == CULVERT_OVER_BUDGET) return;
    expect(dense_status == CULVERT_OK, "what reads as sparse reads as dense");

    const File copy;
    expect(culvert_io_write_sparse(context.stream, sparse, copy.path(), nullptr) == CULVERT_OK, "it can be written");
    culvert_array again = nullptr;
    const culvert_status status = culvert_io_read_dense(context.stream, copy.path(), CULVERT_ANY_TYPE, nullptr, &again);
    if (status == CULVERT_OVER_BUDGET) return;
    expect(status == CULVERT_OK && same(parts(context, dense), parts(context, again)), "it reads back the same");
    ok(culvert_io_read_sparse(context.stream, file.path(), CULVERT_COMPLEX64, nullptr, &sparse));
}

const Target target("market", feed);

}  // namespace
}  // namespace fuzz
