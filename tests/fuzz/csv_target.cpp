// CSV files. What is read must survive being written and read again.
#include "target.hpp"

namespace fuzz {
namespace {

void feed(std::string_view input) {
    const Context context;
    culvert_array array = nullptr;
    const char* names = nullptr;
    culvert_io_read_csv(context.stream, File(input).path(), CULVERT_FLOAT32, nullptr, &array, &names);
    ok(culvert_io_read_csv(context.stream, File(input).path(), CULVERT_INT64, nullptr, &array, &names));
    const File copy;
    culvert_array again = nullptr;
    expect(culvert_io_write_csv(context.stream, array, copy.path(), nullptr) == CULVERT_OK, "it can be written");
    if (context.bytes_of(array).empty()) return;
    expect(culvert_io_read_csv(context.stream, copy.path(), CULVERT_INT64, nullptr, &again, &names) == CULVERT_OK &&
               context.bytes_of(again) == context.bytes_of(array),
           "it reads back the same");
}

const Target target("csv", feed);

}  // namespace
}  // namespace fuzz
