// OpenCL's own platforms and devices.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "backends/opencl/vendor.hpp"

namespace culvert::opencl {

/// One of OpenCL's devices, with the one context that Culvert has on it.
class Driver {
public:
    Driver(cl_device_id id, int64_t platform) : id(id), platform(platform) {}

    template <class T>
    [[nodiscard]] T value(cl_device_info key) const {
        return value_of<T>(CL(clGetDeviceInfo), id, key);
    }

    [[nodiscard]] std::string property(cl_device_info key) const { return text_of(CL(clGetDeviceInfo), id, key); }

    /// The first call proves that the driver can run a kernel, and is CULVERT_UNAVAILABLE if it cannot.
    cl_context context();

    cl_command_queue new_queue() { return CL_CREATE(clCreateCommandQueue, context(), id, CL_QUEUE_PROFILING_ENABLE); }

    /// A source that does not compile is CULVERT_BUILD_FAILED, with the log.
    std::shared_ptr<HeldProgram> compile(const std::string& source, const std::string& flags);
    std::shared_ptr<HeldProgram> load(const std::string& binary);

    [[nodiscard]] std::string log(cl_program program) const;

    cl_device_id const id;
    const int64_t platform;

private:
    std::shared_ptr<HeldProgram> compile(cl_context context, const std::string& source, const std::string& flags) const;
    void build(cl_program program, const std::string& flags, std::string_view what = "a program") const;
    void warm_up(cl_context context) const;

    std::mutex starting_;
    cl_context context_ = nullptr;
};

struct Installation {
    std::vector<cl_platform_id> platforms;
    std::deque<Driver> drivers;
    std::string problem;  // Why there are none.
};

/// It loads every driver on its first call.
Installation& installation();

}  // namespace culvert::opencl
