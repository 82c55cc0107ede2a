#pragma once

#include <culvert/kernel.h>

#include <map>

#include "kernel/signature.hpp"
#include "runtime/operation.hpp"

namespace culvert::kernel {

/// All that goes into a build.
struct Recipe {
    culvert_language language;
    std::string name;  // For the log.
    std::string content;
    std::string folder;  // Of its file, if it has one.
    std::map<std::string, std::string> headers;
    std::vector<std::string> flags;
    std::vector<std::string> instances;
};

/// One kernel of a build.
struct Listing {
    std::string name;
    std::string symbol;
    std::optional<std::string> signature;
};

using Extents = std::array<int64_t, 3>;

struct Geometry {
    Extents grid;
    Extents block;
    int64_t shared_bytes;
};

/// One checked argument: an array, or some bytes, or with neither that many bytes of local memory.
struct Argument {
    const View* array;
    const void* bytes;
    int64_t size;
    bool written;
    int64_t alignment;  // Of what a pointer points to.
};

/// A kernel that is ready to launch, from any thread.
class Function {
public:
    Function() = default;
    Function(const Function&) = delete;
    Function& operator=(const Function&) = delete;
    virtual ~Function() = default;

    /// The grid has blocks, and is within the limits.
    virtual void launch(Operation& op, const Geometry& geometry, std::span<const Argument> arguments) const = 0;

    std::optional<std::vector<int64_t>> parameter_sizes;
    Extents largest_grid{};
    Extents largest_block{};
    Extents required_block{};  // Zeros, unless the source fixes it.
    int64_t most_threads = 0;
    int64_t most_shared_bytes = 0;
    int64_t most_constant_bytes = INT64_MAX;
};

/// A build. It is a buffer of one byte, which launches read: so the gate orders them against new constants, and it
/// lives for as long as work that is queued or recorded needs it.
class Module : public Buffer {
public:
    explicit Module(Device& device) : Buffer(device, nullptr, 1) {}

    [[nodiscard]] virtual std::string binary() const = 0;
    [[nodiscard]] virtual std::string ptx() const { return ""; }

    /// The device is entered.
    [[nodiscard]] virtual std::unique_ptr<Function> function(const Listing& listing) const = 0;

    /// A variable's memory, as bytes.
    [[nodiscard]] virtual Block variable(const std::string& name) const {
        fail(CULVERT_UNSUPPORTED, "the variable ", Quoted{name}, " cannot be set on ", device(),
             "; pass an array to a __constant parameter");
    }

    std::vector<Listing> kernels;
    std::string log;
    bool cached = false;
    bool opencl_vectors = true;  // Whether its vectors are laid out as OpenCL's, and not as CUDA's.
};

/// What a back end fills.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_KERNEL;

    /// A source that does not compile is CULVERT_BUILD_FAILED, with the log alone as the message.
    virtual std::shared_ptr<Module> build(const Recipe& recipe) = 0;
};

}  // namespace culvert::kernel
