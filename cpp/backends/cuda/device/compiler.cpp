#include "backends/cuda/device/compiler.hpp"

#include "backends/cuda/device/device.hpp"
#include "kernel/cache.hpp"

namespace culvert::cuda {

int Compiler::capability() const {
    return static_cast<int>(10 * device_.integer(CULVERT_DEVICE_CAPABILITY_MAJOR) +
                            device_.integer(CULVERT_DEVICE_CAPABILITY_MINOR));
}

std::string Compiler::identity() const {
    static const auto& headers = *new std::string([] {
        std::string prints;
        for (const Header& header : embedded_headers()) prints += text(kernel::fingerprint(header.text), " ");
        return prints;
    }());
    return headers + Compilation::identity(capability());
}

std::string Compiler::compile(const std::string& source, bool contracts) const {
    const std::string rounding = contracts ? "--fmad=true" : "--fmad=false";
    const kernel::Record key{identity(), source, rounding};
    if (const auto found = kernel::cache::find(key); found && found->size() == 1) return found->front();
    const std::span<const Header> headers = embedded_headers();
    std::string binary =
        Compilation({"culvert.cu", source, {headers.begin(), headers.end()}, {"-default-device", rounding}},
                    capability())
            .binary();
    kernel::cache::store(key, {binary});
    return binary;
}

CUfunction Compiler::kernel(std::string_view key, const std::function<std::string()>& source, bool contracts) {
    std::unique_lock lock(mutex_);
    const auto found = kernels_.find(key);
    Slot& slot = found != kernels_.end() ? found->second : kernels_[std::string(key)];
    lock.unlock();

    const std::scoped_lock building(slot.building);
    if (slot.function == nullptr) {
        Owned<CUmodule, CUDA(cuModuleUnload)> module;
        CUDA(cuModuleLoadData)(module.out(), compile(source(), contracts).data());
        CUDA(cuModuleGetFunction)(&slot.function, module, "entry");
        // It stays loaded for good.
        *module.out() = nullptr;
    }
    return slot.function;
}

}  // namespace culvert::cuda
