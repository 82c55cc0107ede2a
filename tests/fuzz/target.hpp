// A fuzz target feeds any bytes to one parser. The parser may refuse them, and must do nothing worse.
#pragma once

#include <culvert/culvert.h>

#include <string>
#include <string_view>

namespace fuzz {

/// Makes a function the target that --parser=name chooses. It may throw a refusal: an Error that is not internal.
struct Target {
    Target(const char* name, void (*feed)(std::string_view input)) noexcept;
};

/// Ends the run unless something holds.
void expect(bool holds, const char* claim);

/// Throws the failure of a call of the C API.
void ok(culvert_status status);

/// Removes the input's next field, which ends at a form feed.
std::string_view take_field(std::string_view& input);

/// A context on the CPU for one input, with a budget that keeps a file's sizes quick to serve.
class Context {
public:
    Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() { culvert_discard(context_); }

    /// An array's elements, in row-major order.
    [[nodiscard]] std::string bytes_of(culvert_array array) const;

    culvert_stream stream = nullptr;

private:
    culvert_context context_ = nullptr;
};

/// A file in memory.
class File {
public:
    explicit File(std::string_view content = {});
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    [[nodiscard]] const char* path() const { return path_.c_str(); }

private:
    int descriptor_;
    std::string path_;
};

}  // namespace fuzz
