#include "backends/opencl/backend.hpp"

#include "backends/opencl/exit.hpp"
#include "backends/opencl/queue.hpp"
#include "runtime/device_registry.hpp"

namespace culvert::opencl {
namespace {

constexpr cl_device_info half_abilities = 0x1033;

std::vector<std::shared_ptr<Device>> discover(const Backend& backend) {
    std::vector<std::shared_ptr<Device>> found;
    for (Driver& driver : installation().drivers)
        found.push_back(std::make_shared<OpenclDevice>(backend, driver, static_cast<int>(found.size())));
    if (found.empty()) fail(CULVERT_UNAVAILABLE, installation().problem);
    return found;
}

culvert_device_type_value type_of(cl_device_type bits) {
    if ((bits & CL_DEVICE_TYPE_GPU) != 0) return CULVERT_DEVICE_TYPE_GPU;
    if ((bits & CL_DEVICE_TYPE_CPU) != 0) return CULVERT_DEVICE_TYPE_CPU;
    return (bits & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? CULVERT_DEVICE_TYPE_ACCELERATOR : CULVERT_DEVICE_TYPE_OTHER;
}

cl_platform_id platform_at(int64_t index) {
    require(index >= 0 && index < platform_count(), "platform is ", index, " but there are ", platform_count(),
            " OpenCL platforms");
    return installation().platforms[index];
}

}  // namespace

OpenclDevice::OpenclDevice(const Backend& backend, Driver& driver, int ordinal)
    : Device(backend, text("opencl:", ordinal), ordinal), driver(driver) {
    for (const auto& [key, info] : {std::pair{CULVERT_DEVICE_NAME, CL_DEVICE_NAME},
                                    {CULVERT_DEVICE_VENDOR, CL_DEVICE_VENDOR},
                                    {CULVERT_DEVICE_PROFILE, CL_DEVICE_PROFILE},
                                    {CULVERT_DEVICE_VERSION, CL_DEVICE_VERSION},
                                    {CULVERT_DEVICE_DRIVER_VERSION, CL_DRIVER_VERSION},
                                    {CULVERT_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS}}) {
        texts_[key] = driver.property(info);
    }
    // A 32-bit value fills the low half, which comes first.
    const auto number = [&](cl_device_info info) { return driver.value<int64_t>(info); };
    for (const auto& [key, info] : {std::pair{CULVERT_DEVICE_PROCESSORS, CL_DEVICE_MAX_COMPUTE_UNITS},
                                    {CULVERT_DEVICE_TOTAL_MEMORY, CL_DEVICE_GLOBAL_MEM_SIZE},
                                    {CULVERT_DEVICE_MAX_BLOCK_THREADS, CL_DEVICE_MAX_WORK_GROUP_SIZE},
                                    {CULVERT_DEVICE_MAX_SHARED_BYTES, CL_DEVICE_LOCAL_MEM_SIZE},
                                    {CULVERT_DEVICE_MAX_ALLOCATION, CL_DEVICE_MAX_MEM_ALLOC_SIZE},
                                    {CULVERT_DEVICE_CACHE_BYTES, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE},
                                    {CULVERT_DEVICE_CACHE_LINE_BYTES, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE},
                                    {CULVERT_DEVICE_MAX_CONSTANT_BYTES, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE},
                                    {CULVERT_DEVICE_TIMER_NANOSECONDS, CL_DEVICE_PROFILING_TIMER_RESOLUTION},
                                    {CULVERT_DEVICE_FLOAT32_ABILITIES, CL_DEVICE_SINGLE_FP_CONFIG},
                                    {CULVERT_DEVICE_FLOAT64_ABILITIES, CL_DEVICE_DOUBLE_FP_CONFIG}}) {
        integers_[key] = number(info);
    }
    const std::vector<size_t> block = list_of<size_t>(CL(clGetDeviceInfo), driver.id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    for (int axis = 0; axis < 3; ++axis) {
        integers_[CULVERT_DEVICE_MAX_BLOCK_X + axis] = static_cast<int64_t>(block.at(axis));
        integers_[CULVERT_DEVICE_MAX_GRID_X + axis] = INT32_MAX;
    }
    const int64_t queues = number(CL_DEVICE_QUEUE_PROPERTIES);
    integers_[CULVERT_DEVICE_PLATFORM] = driver.platform;
    integers_[CULVERT_DEVICE_TYPE] = type_of(number(CL_DEVICE_TYPE));
    integers_[CULVERT_DEVICE_CLOCK_HERTZ] = 1'000'000 * number(CL_DEVICE_MAX_CLOCK_FREQUENCY);
    integers_[CULVERT_DEVICE_DEDICATED_LOCAL_MEMORY] = number(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL ? 1 : 0;
    integers_[CULVERT_DEVICE_OUT_OF_ORDER_QUEUES] = (queues & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 ? 1 : 0;
    integers_[CULVERT_DEVICE_PROFILING_QUEUES] = (queues & CL_QUEUE_PROFILING_ENABLE) != 0 ? 1 : 0;
    if (texts_[CULVERT_DEVICE_EXTENSIONS].find("cl_khr_fp16") != std::string::npos)
        integers_[CULVERT_DEVICE_FLOAT16_ABILITIES] = number(half_abilities);
}

bool OpenclDevice::inspect_foreign(const void* /*address*/, int64_t /*bytes*/) const {
    fail(CULVERT_UNSUPPORTED, "the memory of ", *this, " has no addresses, so it can borrow none");
}

std::unique_ptr<Queue> OpenclDevice::make_queue() {
    auto queue = std::make_unique<OpenclQueue>(*this);
    finish_at_exit(*queue);
    return queue;
}

SharedKernel& OpenclDevice::kernel(const std::string& key, const std::function<std::string()>& source) {
    const std::scoped_lock lock(kernels_mutex_);
    if (const auto found = kernels_.find(key); found != kernels_.end()) return found->second;
    const bool correct = (integer(CULVERT_DEVICE_FLOAT32_ABILITIES) & CULVERT_FLOAT_CORRECT_DIVIDE_AND_SQRT) != 0;
    return kernels_
        .try_emplace(key, *driver.compile(source(), correct ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w"),
                     "entry")
        .first->second;
}

void register_backend() {
    Backend backend{.name = "opencl", .discover = discover, .on_request = true};
    backend.libraries[CULVERT_LIBRARY_KERNEL] = make_kernels;
    devices::register_backend(backend);
}

int64_t platform_count() { return std::ssize(installation().platforms); }

std::string platform_text(int64_t platform, culvert_platform_key key) {
    constexpr std::array infos{CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_VERSION, CL_PLATFORM_PROFILE,
                               CL_PLATFORM_EXTENSIONS};
    require(key >= 0 && key < std::ssize(infos), "key is ", key, ", which is no property of a platform");
    return text_of(CL(clGetPlatformInfo), platform_at(platform), infos.at(key));
}

std::vector<Device*> platform_devices(int64_t platform) {
    platform_at(platform);
    std::vector<Device*> found = devices::of("opencl");
    std::erase_if(found, [&](const Device* device) { return device->integer(CULVERT_DEVICE_PLATFORM) != platform; });
    return found;
}

}  // namespace culvert::opencl
