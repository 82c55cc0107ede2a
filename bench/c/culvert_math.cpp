// The math libraries, through the C API.
#include "culvert.hpp"

namespace {

/// A context, which frees a case's large arrays before the next case.
class Session {
public:
    explicit Session(const char* device_id = nullptr) {
        culvert_device device = nullptr;
        if (device_id != nullptr) ok(culvert_device_find(device_id, &device));
        ok(culvert_context_open(device, &context_));
        ok(culvert_context_stream(context_, &stream));
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { culvert_discard(context_); }

    [[nodiscard]] culvert_array allocate(culvert_type type, std::initializer_list<int64_t> shape) const {
        culvert_array array = nullptr;
        ok(culvert_array_create(stream, type, shape.begin(), shape.size(), nullptr, &array));
        return array;
    }

    template <class T>
    void put(const std::vector<T>& host, culvert_array array) const {
        ok(culvert_array_upload(stream, CULVERT_ANY_TYPE, host.data(), host.size() * sizeof(T), array));
    }

    template <class T>
    void get(culvert_array array, std::vector<T>& host) const {
        ok(culvert_array_download(stream, array, CULVERT_ANY_TYPE, host.data(), host.size() * sizeof(T)));
    }

    [[nodiscard]] culvert_scalar at(culvert_array array, std::initializer_list<int64_t> index) const {
        culvert_scalar value{};
        ok(culvert_array_get(stream, array, index.begin(), index.size(), &value));
        return value;
    }

    [[nodiscard]] culvert_random philox() const {
        culvert_random generator = nullptr;
        ok(culvert_random_create(stream, CULVERT_GENERATOR_PHILOX, 1234, nullptr, &generator));
        return generator;
    }

    void finish() const { ok(culvert_stream_synchronize(stream)); }

    culvert_stream stream = nullptr;

private:
    culvert_context context_ = nullptr;
};

culvert_array transposed(culvert_array array) {
    culvert_array view = nullptr;
    ok(culvert_array_transpose(array, nullptr, 0, &view));
    return view;
}

double gemm(const std::string& name) {
    const Session gpu(name == "cpu-gemm" ? "cpu" : nullptr);
    Product job(name == "cpu-gemm" ? 2048 : 4096);
    culvert_array a = gpu.allocate(CULVERT_FLOAT32, {job.n, job.n});
    culvert_array b = gpu.allocate(CULVERT_FLOAT32, {job.n, job.n});
    culvert_array c = gpu.allocate(CULVERT_FLOAT32, {job.n, job.n});
    const auto send = [&] {
        gpu.put(job.a, a);
        gpu.put(job.b, b);
    };
    send();

    // The column-major case is cᵀ = bᵀ aᵀ, on the same memory.
    const bool by_columns = name == "gemm/column";
    const bool from_heap = name == "gemm-heap";
    culvert_array left = by_columns ? transposed(b) : a;
    culvert_array right = by_columns ? transposed(a) : b;
    culvert_array product = by_columns ? transposed(c) : c;
    const double time = steady([&] {
        if (from_heap) send();
        ok(culvert_blas_gemm_into(gpu.stream, culvert_real(1), left, right, culvert_real(0), nullptr, product));
        from_heap ? gpu.get(c, job.c) : gpu.finish();
    });
    if (!from_heap) gpu.get(c, job.c);
    job.check();
    return time;
}

double cg(int side) {
    const Session gpu;
    const Laplacian grid(side);
    std::vector<double> host(grid.size, 1);
    culvert_sparse a = upload(gpu.stream, grid);
    culvert_array b = gpu.allocate(CULVERT_FLOAT64, {grid.size});
    culvert_array x = gpu.allocate(CULVERT_FLOAT64, {grid.size});
    gpu.put(host, b);
    int64_t steps = 0;
    double residual = 0;
    // The default tolerance is 1e-8.
    const double time = steady([&] {
        ok(culvert_solver_iterate(gpu.stream, CULVERT_ITERATION_CG, a, b, nullptr, nullptr, nullptr, nullptr, nullptr,
                                  x, &steps, &residual));
    });
    gpu.get(x, host);
    double squares = 0;
    for (const double sum : grid.times(host)) squares += (sum - 1) * (sum - 1);
    demand(std::sqrt(squares / grid.size) < 1.001e-8, "the solution is wrong");
    return time;
}

// Column-major, like the baseline's.
culvert_array lu_matrix(const Session& gpu) { return transposed(gpu.allocate(CULVERT_FLOAT64, {lu_size, lu_size})); }

double lu_factors() {
    const Session gpu;
    culvert_array a = lu_matrix(gpu);
    culvert_array p = gpu.allocate(CULVERT_INT64, {lu_size});
    culvert_array l = lu_matrix(gpu);
    culvert_array u = lu_matrix(gpu);
    ok(culvert_random_uniform(gpu.stream, gpu.philox(), a));
    const double time = steady([&] {
        ok(culvert_solver_lu_factors_into(gpu.stream, a, p, l, u));
        gpu.finish();
    });

    // The last diagonal entry of l u depends on every step of the elimination.
    constexpr int64_t last = lu_size - 1;
    culvert_array row = nullptr;
    culvert_array column = nullptr;
    culvert_scalar sum{};
    ok(culvert_array_index(l, 0, last, &row));
    ok(culvert_array_index(u, 1, last, &column));
    ok(culvert_blas_dot(gpu.stream, row, column, &sum));
    demand(std::fabs(sum.real - gpu.at(a, {gpu.at(p, {last}).integer, last}).real) < 1e-9, "the factors are wrong");
    return time;
}

double lu_checked() {
    const Session gpu;
    culvert_array a = lu_matrix(gpu);
    ok(culvert_random_uniform(gpu.stream, gpu.philox(), a));
    culvert_options options = nullptr;
    ok(culvert_options_create(&options));
    ok(culvert_options_set_integer(options, CULVERT_OPTION_REFINEMENT_STEPS, 0));
    culvert_factorization factors = nullptr;
    const auto factor = [&] { ok(culvert_solver_factor_dense(gpu.stream, a, CULVERT_METHOD_LU, options, &factors)); };
    const double time = steady([&] {
        factor();
        ok(culvert_factorization_close(factors));
        gpu.finish();
    });
    factor();
    ok(culvert_options_close(options));

    // A column of the matrix solves to a unit vector.
    culvert_array column = nullptr;
    culvert_array x = nullptr;
    double size = 0;
    ok(culvert_array_index(a, 1, lu_size - 1, &column));
    ok(culvert_solver_solve(gpu.stream, factors, column, nullptr, &x));
    ok(culvert_blas_asum(gpu.stream, x, &size));
    demand(std::fabs(gpu.at(x, {lu_size - 1}).real - 1) + std::fabs(size - 1) < 1e-4, "the factors are wrong");
    return time;
}

double spmv() {
    const Session gpu;
    const Laplacian grid(1000);
    culvert_sparse a = upload(gpu.stream, grid);
    culvert_array x = gpu.allocate(CULVERT_FLOAT64, {grid.size});
    culvert_array y = gpu.allocate(CULVERT_FLOAT64, {grid.size});
    gpu.put(grid.operand(), x);
    const double time = steady([&] {
        for (int i = 0; i < spmv_batch; ++i) {
            ok(culvert_sparse_multiply_into(gpu.stream, culvert_real(1), a, CULVERT_FORM_PLAIN, x, culvert_real(0), y));
        }
        gpu.finish();
    });
    std::vector<double> product(grid.size);
    gpu.get(y, product);
    demand(product == grid.times(grid.operand()), "the product is wrong");
    return time / spmv_batch;
}

double uniform() {
    const Session gpu;
    culvert_random generator = gpu.philox();
    culvert_array x = gpu.allocate(CULVERT_FLOAT32, {random_count});
    const double time = steady([&] {
        ok(culvert_random_uniform(gpu.stream, generator, x));
        gpu.finish();
    });
    culvert_array end = nullptr;
    std::vector<float> values(random_checked);
    ok(culvert_array_slice(x, 0, random_count - random_checked, random_count, 1, &end));
    gpu.get(end, values);
    check_uniform(values);
    return time;
}

}  // namespace

void run_math_case(const std::string& name) {
    if (name.starts_with("gemm") || name == "cpu-gemm") print_row(name, "c", gemm(name));
    if (name.starts_with("cg/")) print_row(name, "c", cg(size_in(name)));
    if (name == "dense") print_row(name, "c", lu_factors());
    if (name == "dense/checked") print_row(name, "c", lu_checked());
    if (name == "spmv") print_row(name, "c", spmv());
    if (name == "random") print_row(name, "c", uniform());
}
