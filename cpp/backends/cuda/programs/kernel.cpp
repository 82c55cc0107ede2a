// Users' programs, once they are loaded.
#include "backends/cuda/programs/kernel.hpp"

#include "backends/cuda/device/queue.hpp"
#include "backends/cuda/programs/user_code.hpp"
#include "kernel/opencl_c/translation.hpp"

namespace culvert::cuda {
namespace {

class CudaFunction final : public kernel::Function {
public:
    CudaFunction(const Device& device, CUfunction function) : function_(function) {
        const auto attribute = [&](CUfunction_attribute which) {
            int value = 0;
            CUDA(cuFuncGetAttribute)(&value, which, function);
            return value;
        };
        for (int axis = 0; axis < 3; ++axis) {
            largest_grid[axis] = device.integer(CULVERT_DEVICE_MAX_GRID_X + axis);
            largest_block[axis] = device.integer(CULVERT_DEVICE_MAX_BLOCK_X + axis);
        }
        most_threads = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        most_shared_bytes =
            device.integer(CULVERT_DEVICE_MAX_SHARED_BYTES) - attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
        // Without this, a launch may use only 48 KiB.
        CUDA(cuFuncSetAttribute)(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                 static_cast<int>(most_shared_bytes));

        // The driver has no count of parameters: asking for one too many fails.
        std::vector<int64_t>& sizes = parameter_sizes.emplace();
        size_t offset = 0;
        size_t size = 0;
        CUresult status = CUDA_SUCCESS;
        while ((status = CUDA(cuFuncGetParamInfo).attempt(function, sizes.size(), &offset, &size)) == CUDA_SUCCESS) {
            sizes.push_back(static_cast<int64_t>(size));
            offsets_.push_back(offset);
            packed_size_ = offset + size;
        }
        require(packed_size_ <= most_parameter_bytes, "the kernel's parameters are past the limit of ",
                most_parameter_bytes, " bytes");
        if (status != CUDA_ERROR_INVALID_VALUE) raise(status, "cuFuncGetParamInfo");
    }

    void launch(Operation& op, const kernel::Geometry& geometry,
                std::span<const kernel::Argument> arguments) const override {
        // Packed here, the parameters cost the driver one copy and no look at the kernel's layout.
        alignas(16) std::array<std::byte, most_parameter_bytes> packed;
        int64_t shared = geometry.shared_bytes;
        for (size_t i = 0; i < arguments.size(); ++i) {
            const kernel::Argument& argument = arguments[i];
            if (argument.bytes != nullptr) {
                std::memcpy(&packed[offsets_[i]], argument.bytes, argument.size);
                continue;
            }
            // Local memory is passed as an offset into the block's shared memory.
            const uint64_t word = argument.array != nullptr
                                      ? device_pointer(argument.array->data())
                                      : divide_up(shared, argument.alignment) * argument.alignment;
            if (argument.array == nullptr) shared = static_cast<int64_t>(word) + argument.size;
            std::memcpy(&packed[offsets_[i]], &word, sizeof word);
        }
        size_t size = packed_size_;
        std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, packed.data(), CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                                   CU_LAUNCH_PARAM_END};
        const auto& [grid, block, ignored] = geometry;
        CUDA(cuLaunchKernel)(function_, grid[0], grid[1], grid[2], block[0], block[1], block[2], shared,
                             static_cast<CudaQueue&>(op.queue()).stream(), nullptr, size > 0 ? extra.data() : nullptr);
    }

private:
    static constexpr size_t most_parameter_bytes = 32764;

    CUfunction function_;
    std::vector<size_t> offsets_;
    size_t packed_size_ = 0;
};

class CudaModule final : public kernel::Module {
public:
    CudaModule(Device& device, Image image)
        : Module(device),
          binary_(std::move(image.binary)),
          ptx_(std::move(image.ptx)),
          variables_(std::move(image.variables)) {
        kernels = std::move(image.kernels);
        log = std::move(image.log);
        cached = image.cached;
        opencl_vectors = kernel::opencl_c::is_translated(binary_);
        load();
    }
    CudaModule(const CudaModule&) = delete;
    CudaModule& operator=(const CudaModule&) = delete;

    ~CudaModule() override {
        Unloader& unloader = static_cast<CudaDevice&>(device()).unloader;
        CUmodule module = std::exchange(*module_.out(), nullptr);
        device().after_uses(*this, [&unloader, module](const std::exception_ptr&) { unloader.unload(module); });
    }

    /// For a binary, which came with no list.
    void find_kernels() {
        unsigned count = 0;
        CUDA(cuModuleGetFunctionCount)(&count, module_);
        std::vector<CUfunction> functions(count);
        if (count > 0) CUDA(cuModuleEnumerateFunctions)(functions.data(), count, module_);
        std::vector<std::string> symbols;
        for (CUfunction function : functions) {
            const char* symbol = nullptr;
            CUDA(cuFuncGetName)(&symbol, function);
            symbols.emplace_back(symbol);
        }
        kernels = list_kernels(symbols);
    }

    [[nodiscard]] std::string binary() const override { return binary_; }
    [[nodiscard]] std::string ptx() const override { return ptx_; }

    [[nodiscard]] std::unique_ptr<kernel::Function> function(const kernel::Listing& listing) const override {
        CUfunction function = nullptr;
        CUDA(cuModuleGetFunction)(&function, module_, listing.symbol.c_str());
        auto made = std::make_unique<CudaFunction>(device(), function);
        if (opencl_vectors) made->required_block = kernel::opencl_c::required_block(binary_, listing.symbol);
        return made;
    }

    [[nodiscard]] Block variable(const std::string& name) const override {
        const auto known = std::ranges::find(variables_, name, source_name);
        CUdeviceptr address = 0;
        size_t bytes = 0;
        const CUresult status =
            CUDA(cuModuleGetGlobal)
                .attempt(&address, &bytes, module_, (known != variables_.end() ? *known : name).c_str());
        require(status != CUDA_ERROR_NOT_FOUND, "the program has no variable ", Quoted{name});
        if (status != CUDA_SUCCESS) raise(status, "cuModuleGetGlobal");
        const View view = View::packed(Type::uint8, {static_cast<int64_t>(bytes)});
        return {view, std::make_shared<Buffer>(device(), std::bit_cast<void*>(address), view.bytes())};
    }

private:
    void load() {
        std::string errors(16384, '\0');
        std::array keys{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
        std::array values{static_cast<void*>(errors.data()), std::bit_cast<void*>(errors.size() - 1)};
        const CUresult status =
            CUDA(cuModuleLoadDataEx).attempt(module_.out(), binary_.c_str(), keys.size(), keys.data(), values.data());
        if (status == CUDA_ERROR_NO_BINARY_FOR_GPU)
            fail(CULVERT_BUILD_FAILED, "the binary has no code for this GPU's architecture");
        constexpr std::array its_own_fault{CUDA_ERROR_INVALID_IMAGE, CUDA_ERROR_INVALID_PTX,
                                           CUDA_ERROR_UNSUPPORTED_PTX_VERSION, CUDA_ERROR_INVALID_SOURCE};
        if (std::ranges::count(its_own_fault, status) > 0)
            fail(CULVERT_BUILD_FAILED, "the binary is damaged, or is not for this GPU and driver: ",
                 errors[0] != '\0' ? errors.c_str() : "the driver refuses it");
        if (status != CUDA_SUCCESS) raise(status, "cuModuleLoadDataEx");
    }

    std::string binary_;
    std::string ptx_;
    std::vector<std::string> variables_;
    Owned<CUmodule, CUDA(cuModuleUnload)> module_;
};

class CudaKernels final : public kernel::Routines {
public:
    explicit CudaKernels(CudaDevice& device) : device_(device) {}

    std::shared_ptr<kernel::Module> build(const kernel::Recipe& recipe) override {
        if (recipe.language != CULVERT_LANGUAGE_BINARY)
            return std::make_shared<CudaModule>(device_, compile_program(device_.compiler, recipe));
        const auto module = std::make_shared<CudaModule>(device_, image_of_binary(recipe.content));
        module->find_kernels();
        return module;
    }

private:
    CudaDevice& device_;
};

}  // namespace

std::unique_ptr<Extension> make_kernels(Queue& queue) {
    return std::make_unique<CudaKernels>(static_cast<CudaQueue&>(queue).cuda_device());
}

}  // namespace culvert::cuda
