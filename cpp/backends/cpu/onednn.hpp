// Calls into oneDNN, through its C interface.
#pragma once

#include <oneapi/dnnl/dnnl.h>

#include "backends/cpu/queue.hpp"
#include "dnn/backend.hpp"
#include "loader/routine.hpp"

namespace culvert::cpu {

struct Onednn {
    static VendorLibrary& library(dnnl_status_t status);
    [[noreturn]] static void raise(dnnl_status_t status, const char* routine);
};

#define DNNL(name) (::culvert::Routine<::culvert::cpu::Onednn, #name, decltype(::name)>{})

dnnl_engine_t engine();

/// How a float32 tensor lies.
struct Arrangement : Owned<dnnl_memory_desc_t, DNNL(dnnl_memory_desc_destroy)> {
    /// As a view does or, with `free`, as a primitive likes.
    explicit Arrangement(const View& view, bool free = false);
};

/// One of oneDNN's computations. Threads may run it at once, since each run has its own scratch memory.
class Primitive : public std::enable_shared_from_this<Primitive> {
public:
    using Description = Owned<dnnl_primitive_desc_t, DNNL(dnnl_primitive_desc_destroy)>;
    using Filter = std::function<bool(const std::string&)>;
    using Arguments = std::vector<std::pair<int, void*>>;

    /// describe(&description, attributes) returns oneDNN's status. Null if it has no implementation whose name suits.
    static std::shared_ptr<Primitive> find(
        const std::function<dnnl_status_t(dnnl_primitive_desc_t*, const_dnnl_primitive_attr_t)>& describe,
        const Filter& suits = nullptr);

    [[nodiscard]] const_dnnl_primitive_desc_t description() const { return description_; }
    [[nodiscard]] std::string name() const;
    [[nodiscard]] const_dnnl_memory_desc_t arrangement(int argument) const;
    [[nodiscard]] int64_t bytes(int argument) const;

    void run(Operation& op, Arguments arguments) const;

private:
    int threads_ = 1;
    Description description_;
    Owned<dnnl_primitive_t, DNNL(dnnl_primitive_destroy)> primitive_;
};

/// Refuses a primitive that was not found.
std::shared_ptr<Primitive> required(std::shared_ptr<Primitive> primitive, const char* what);

std::unique_ptr<dnn::Plan> plan_convolution(const dnn::Convolution& convolution);

}  // namespace culvert::cpu
