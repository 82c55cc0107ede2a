// A launch and formulas, through the C API.
#include <array>

#include "culvert.hpp"

namespace {

constexpr const char* axpy_source = R"(extern "C" __global__ void axpy(const float* x, float* y, float a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
})";

class Session {
public:
    Session() {
        ok(culvert_context_open(nullptr, &context_));
        ok(culvert_context_stream(context_, &stream));
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { culvert_discard(context_); }

    [[nodiscard]] culvert_array filled(int64_t count, double value) const {
        culvert_array x = floats(stream, count);
        ok(culvert_array_fill(stream, culvert_real(value), x));
        return x;
    }

    [[nodiscard]] culvert_array uniform(uint64_t seed) const {
        culvert_random generator = nullptr;
        culvert_array x = floats(stream, formula_count);
        ok(culvert_random_create(stream, CULVERT_GENERATOR_PHILOX, seed, nullptr, &generator));
        ok(culvert_random_uniform(stream, generator, x));
        return x;
    }

    [[nodiscard]] double element(culvert_array x, int64_t index) const {
        culvert_scalar value{};
        ok(culvert_array_get(stream, x, &index, 1, &value));
        return value.real;
    }

    void wait() const { ok(culvert_stream_synchronize(stream)); }

    culvert_stream stream = nullptr;

private:
    culvert_context context_ = nullptr;
};

bool on_cuda() {
    culvert_device device = nullptr;
    const char* backend = "";
    ok(culvert_device_current(&device));
    ok(culvert_device_text(device, CULVERT_DEVICE_BACKEND, &backend));
    return std::string(backend) == "cuda";
}

double launch() {
    const Session on;
    culvert_program program = nullptr;
    culvert_kernel axpy = nullptr;
    ok(culvert_program_create(on.stream, CULVERT_LANGUAGE_CUDA, axpy_source, &program));
    ok(culvert_program_build(program, nullptr));
    ok(culvert_program_kernel(program, "axpy", nullptr, &axpy));
    culvert_array y = on.filled(launch_items, 0);
    const std::array arguments{culvert_on_device(on.filled(launch_items, 1)), culvert_on_device(y), culvert_real(2),
                               culvert_integer(launch_items)};
    const auto call = [&] {
        ok(culvert_kernel_launch(on.stream, axpy, 1, 1, 1, launch_items, 1, 1, 0, arguments.data(), arguments.size(),
                                 nullptr, 0, nullptr));
    };
    return time_launches(
        call, [&] { on.wait(); },
        [&] {
            std::vector<float> sums(launch_items);
            ok(culvert_array_download(on.stream, y, CULVERT_FLOAT32, sums.data(), sums.size() * sizeof(float)));
            return sums;
        });
}

double map() {
    const Session on;
    culvert_array x = on.uniform(1);
    culvert_array y = on.uniform(2);
    culvert_array z = on.filled(formula_count, 0);
    const std::array values{culvert_real(2), culvert_on_device(x), culvert_on_device(y)};
    const auto call = [&] {
        ok(culvert_kernel_map_into(on.stream, "a * x + sin(y)", "a, x, y", values.data(), values.size(), nullptr, z));
    };
    const double time = per_formula(call, [&] { on.wait(); });
    for (int64_t i = formula_count - 1; i >= 0; i -= 9'999'991)
        demand(std::fabs(2 * on.element(x, i) + std::sin(on.element(y, i)) - on.element(z, i)) < 1e-5,
               "the map is wrong");
    return time;
}

double reduce() {
    const Session on;
    const culvert_scalar x = culvert_on_device(on.uniform(1));
    culvert_array sum = on.filled(1, 0);
    const auto call = [&] {
        ok(culvert_kernel_reduce_into(on.stream, CULVERT_REDUCTION_SUM, "x", "x", &x, 1, nullptr, sum));
    };
    const double time = per_formula(call, [&] { on.wait(); });
    demand(std::fabs(on.element(sum, 0) / formula_count - 0.5) < 1e-4, "the sum is wrong");
    return time;
}

}  // namespace

void run_kernel_case(const std::string& name) {
    if (name == "launch" && on_cuda()) print_row(name, "c", launch());
    if (name == "map") print_row(name, "c", map());
    if (name == "reduce") print_row(name, "c", reduce());
}
