// .npy files, plain or gzipped. What is read must survive being written and read again.
#include "target.hpp"

namespace fuzz {
namespace {

void feed(std::string_view input) {
    const Context context;
    culvert_array array = nullptr;
    ok(culvert_io_read_npy(context.stream, File(input).path(), CULVERT_ANY_TYPE, nullptr, &array));
    const File copy;
    culvert_array again = nullptr;
    expect(culvert_io_write_npy(context.stream, array, copy.path(), nullptr) == CULVERT_OK &&
               culvert_io_read_npy(context.stream, copy.path(), CULVERT_ANY_TYPE, nullptr, &again) == CULVERT_OK &&
               context.bytes_of(again) == context.bytes_of(array),
           "it reads back the same");
}

const Target target("npy", feed);

}  // namespace
}  // namespace fuzz
