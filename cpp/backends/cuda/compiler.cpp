#include "backends/cuda/compiler.hpp"

#include <dlfcn.h>

#include "backends/cuda/device.hpp"

namespace culvert::cuda {
namespace {

// NVRTC opens its built-ins by bare name, which fails unless they are on the system's path or already loaded.
void load_builtins() {
    VendorLibrary& nvrtc = library_of(nvrtcResult{});
    const std::string path = nvrtc.path();
    const std::string builtins = text(path.substr(0, path.rfind('/') + 1), "libnvrtc-builtins.so.", nvrtc.version());
    dlopen(builtins.c_str(), RTLD_NOW | RTLD_LOCAL);
}

// The newest architecture that NVRTC knows, up to the device's own.
int best_architecture(int capability) {
    int count = 0;
    CUDA(nvrtcGetNumSupportedArchs)(&count);
    std::vector<int> known(count);
    CUDA(nvrtcGetSupportedArchs)(known.data());
    int best = 0;
    for (const int architecture : known) {
        if (architecture <= capability) best = std::max(best, architecture);
    }
    return best;
}

struct DestroyProgram {
    static void attempt(nvrtcProgram program) { CUDA(nvrtcDestroyProgram).attempt(&program); }
};

template <class Size, class Get>
std::string fetch(nvrtcProgram program, Size size_of, Get get) {
    size_t size = 0;
    size_of(program, &size);
    std::string bytes(size, '\0');
    get(program, bytes.data());
    return bytes;
}

}  // namespace

int Compiler::capability() const {
    return static_cast<int>(10 * device_.integer(CULVERT_DEVICE_CAPABILITY_MAJOR) +
                            device_.integer(CULVERT_DEVICE_CAPABILITY_MINOR));
}

std::string Compiler::compile(const std::string& source) const {
    static std::once_flag builtins_loaded;
    std::call_once(builtins_loaded, load_builtins);

    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const Header& header : embedded_headers()) {
        names.push_back(header.name);
        texts.push_back(header.text);
    }
    Owned<nvrtcProgram, DestroyProgram{}> program;
    CUDA(nvrtcCreateProgram)(program.out(), source.c_str(), "culvert.cu", static_cast<int>(names.size()), texts.data(),
                             names.data());

    // Machine code where possible, because a driver older than NVRTC refuses its PTX.
    const int architecture = best_architecture(capability());
    const bool machine_code = architecture == capability();
    const std::string target = text(machine_code ? "-arch=sm_" : "-arch=compute_", architecture);
    const std::array options{target.c_str(), "-std=c++20", "-default-device"};
    const nvrtcResult status = CUDA(nvrtcCompileProgram).attempt(program, options.size(), options.data());
    if (status == NVRTC_ERROR_COMPILATION) {
        fail(CULVERT_BUILD_FAILED, "a kernel did not compile:\n",
             fetch(program, CUDA(nvrtcGetProgramLogSize), CUDA(nvrtcGetProgramLog)).c_str());
    }
    if (status != NVRTC_SUCCESS) raise(status, "nvrtcCompileProgram");
    return machine_code ? fetch(program, CUDA(nvrtcGetCUBINSize), CUDA(nvrtcGetCUBIN))
                        : fetch(program, CUDA(nvrtcGetPTXSize), CUDA(nvrtcGetPTX));
}

CUfunction Compiler::kernel(std::string_view key, const std::function<std::string()>& source) {
    std::unique_lock lock(mutex_);
    const auto found = kernels_.find(key);
    Slot& slot = found != kernels_.end() ? found->second : kernels_[std::string(key)];
    lock.unlock();

    const std::scoped_lock building(slot.building);
    if (slot.function == nullptr) {
        Owned<CUmodule, CUDA(cuModuleUnload)> module;
        CUDA(cuModuleLoadData)(module.out(), compile(source()).data());
        CUDA(cuModuleGetFunction)(&slot.function, module, "entry");
        // It stays loaded for good.
        *module.out() = nullptr;
    }
    return slot.function;
}

}  // namespace culvert::cuda
