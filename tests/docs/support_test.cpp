// Tries each row of docs/backends.md, which SUPPORT_TABLE names, on every device found.
#include <fstream>
#include <functional>
#include <regex>

#include "lambda_programs.hpp"
#include "programs.hpp"

namespace {

using Row = std::map<std::string, std::string>;
using Attempts = std::vector<std::function<void()>>;

constexpr const char* opencl_source = "kernel void put(global float* x) { x[0] = 1; }";

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool is_required(const std::string& backend) { return setting("CULVERT_REQUIRE").find(backend) != std::string::npos; }

// Each row's cells by their headings, with a link reduced to its text.
std::vector<Row> read_rows() {
    const std::regex link(R"(\[(.*)\]\(.*\))");
    const std::regex cell(R"(\| ([^|]+) )");
    std::ifstream page(setting("SUPPORT_TABLE"));
    Texts headings;
    std::vector<Row> rows;
    for (std::string line; std::getline(page, line);) {
        if (!line.starts_with("| ")) continue;
        line = std::regex_replace(line, link, "$1");
        const Texts cells(std::sregex_token_iterator(line.begin(), line.end(), cell, 1), {});
        if (headings.empty()) {
            headings = cells;
            continue;
        }
        Row& row = rows.emplace_back();
        for (size_t i = 0; i < headings.size(); ++i) row[headings[i]] = cells.at(i);
    }
    return rows;
}

class Support : public WithPrograms {
protected:
    /// For each row, calls that throw if they fail.
    std::map<std::string, Attempts> attempts();

    culvert_status try_out(const std::function<void()>& attempt) {
        ran_on = device;
        try {
            attempt();
            ok(culvert_stream_synchronize(stream));
            return CULVERT_OK;
        } catch (const std::runtime_error&) {
            return culvert_error_status();
        }
    }

    culvert_device ran_on = nullptr;

private:
    culvert_array filled(const Extents& shape, culvert_type type = CULVERT_FLOAT32) {
        culvert_array array = create(type, shape);
        ok(culvert_array_fill(stream, culvert_real(1), array));
        return array;
    }

    culvert_array vector() { return filled({2}); }
    culvert_array matrix() { return place(CULVERT_FLOAT32, {2, 2}, {2, 1, 1, 2}); }
    culvert_sparse sparse_matrix() { return sparse(CULVERT_FLOAT32, Triplets::from_rows({{2, 1}, {1, 2}})); }
    culvert_array image(culvert_type type = CULVERT_FLOAT32) { return filled({2, 8, 12, 12}, type); }

    void map(culvert_type type) {
        const culvert_scalar x = culvert_on_device(filled({2}, type));
        get(culvert_kernel_map, stream, "sin(x)", "x", &x, 1, nullptr);
        get(culvert_kernel_total, stream, CULVERT_REDUCTION_SUM, "x^2", "x", &x, 1, nullptr);
    }

    void square(culvert_type type) {
        get(culvert_blas_gemm, stream, filled({2, 2}, type), filled({2, 2}, type), nullptr);
    }

    void solve(culvert_factorization factors) {
        get(culvert_solver_solve, stream, factors, vector(), nullptr);
        ran_on = get(culvert_factorization_ran_on, factors);
    }
    void solve_dense(culvert_method by) { solve(get(culvert_solver_factor_dense, stream, matrix(), by, nullptr)); }
    void solve_sparse(culvert_method by) {
        solve(get(culvert_solver_factor_sparse, stream, sparse_matrix(), by, nullptr));
    }

    void iterate(culvert_iteration method, culvert_preconditioner_kind kind) {
        culvert_sparse a = sparse_matrix();
        int64_t steps = 0;
        get(culvert_solver_iterate, stream, method, a, vector(),
            get(culvert_solver_preconditioner, stream, a, kind, nullptr), nullptr, nullptr, nullptr, nullptr, vector(),
            &steps);
    }

    void draw(culvert_generator kind) {
        ok(culvert_random_uniform(stream, get(culvert_random_create, stream, kind, 0, nullptr), vector()));
    }

    void convolve(culvert_algorithm algorithm, culvert_type type = CULVERT_FLOAT32) {
        const Options options{{CULVERT_OPTION_ALGORITHM, algorithm}};
        get(culvert_dnn_convolution, stream, image(type), filled({8, 8, 3, 3}, type), nullptr,
            static_cast<culvert_options>(options));
    }

    void train_batch_norm(culvert_type type) {
        ok(culvert_dnn_batch_norm_training_into(stream, image(type), filled({8}, type), filled({8}, type), nullptr,
                                                nullptr, nullptr, image(type), filled({8}, type), filled({8}, type)));
    }

    void run_kernel(culvert_language language, const char* source) {
        ok(launch(kernel(built(program(language, source)), "put"), 1, 1, {culvert_on_device(vector())}));
    }
};
ALSO_ON_OPENCL(Support);

std::map<std::string, Attempts> Support::attempts() {
    return {
        {"Arrays, views, copies and conversions",
         {[&] { ok(culvert_array_copy(stream, get(culvert_array_transpose, matrix(), nullptr, 0), matrix())); },
          [&] { get(culvert_array_convert, stream, matrix(), CULVERT_FLOAT16); }}},
        {"Mapped and managed memory",
         {[&] { create(CULVERT_FLOAT32, {2}, CULVERT_MEMORY_MAPPED); },
          [&] { create(CULVERT_FLOAT32, {2}, CULVERT_MEMORY_MANAGED); }}},
        {"Streams, timed events and graphs",
         {[&] {
              culvert_stream other = get(culvert_stream_create, context, nullptr);
              culvert_event start = get(culvert_event_record, other);
              culvert_event end = get(culvert_event_record, other);
              ok(culvert_event_synchronize(end));
              get(culvert_event_elapsed, start, end);
          },
          [&] {
              culvert_array x = vector();
              ok(culvert_graph_begin(stream, nullptr));
              ok(culvert_array_fill(stream, culvert_real(2), x));
              ok(culvert_graph_replay(stream, get(culvert_graph_end, stream)));
          }}},
        {"Addresses, DLPack and wrapped streams",
         {[&] { get(culvert_array_address, stream, vector()); },
          [&] { get(culvert_array_from_dlpack, stream, get(culvert_array_to_dlpack, stream, vector())); },
          [&] { get(culvert_stream_wrap, context, nullptr, nullptr, nullptr, nullptr); }}},
        {"Files of arrays",
         {[&] {
              ok(culvert_io_write_npy(stream, matrix(), temporary("a.npy").c_str(), nullptr));
              get(culvert_io_read_npy, stream, temporary("a.npy").c_str(), CULVERT_ANY_TYPE, nullptr);
          },
          [&] {
              ok(culvert_io_write_dense(stream, matrix(), temporary("a.mtx").c_str(), nullptr));
              get(culvert_io_read_dense, stream, temporary("a.mtx").c_str(), CULVERT_FLOAT32, nullptr);
          }}},
        {"Formulas and reductions", {[&] { map(CULVERT_FLOAT32); }}},
        {"Formulas in `float64`", {[&] { map(CULVERT_FLOAT64); }}},
        {"Sorting, indexing and running totals",
         {[&] { get(culvert_kernel_take, stream, vector(), ones(CULVERT_INT32, 1), 0, nullptr); },
          [&] { get(culvert_kernel_arange, stream, CULVERT_INT32, 2, nullptr); },
          [&] { get(culvert_kernel_sort, stream, vector(), 0, nullptr); },
          [&] { get(culvert_kernel_cumsum, stream, vector(), 0, nullptr); },
          [&] { ok(culvert_kernel_top_k_into(stream, vector(), 2, 0, nullptr, vector(), ones(CULVERT_INT64, 2))); }}},
        {"Trigonometry and real powers of complex numbers", {[&] {
             const culvert_scalar z = culvert_on_device(ones(CULVERT_COMPLEX64, 2));
             get(culvert_kernel_map, stream, "sin(z) + z^0.5", "z", &z, 1, nullptr);
         }}},
        {"Fourier transforms", {[&] { get(culvert_fft_rfft, stream, vector(), -1, 0, nullptr); }}},
        {"BLAS",
         {[&] { ok(culvert_blas_scal(stream, culvert_real(2), vector())); },
          [&] { get(culvert_blas_iamax, stream, vector()); },
          [&] { get(culvert_blas_gemv, stream, matrix(), vector()); }, [&] { square(CULVERT_FLOAT32); }}},
        {"Products in `float16` and `bfloat16`", {[&] { square(CULVERT_FLOAT16); }, [&] { square(CULVERT_BFLOAT16); }}},
        {"Dense algebra",
         {[&] { get(culvert_solver_inverse, stream, matrix()); },
          [&] { get(culvert_solver_svd_values, stream, matrix()); },
          [&] { get(culvert_solver_eigh_values, stream, matrix(), nullptr); }}},
        {"Dense Cholesky, LDLᵀ, LU and QR",
         {[&] { solve_dense(CULVERT_METHOD_CHOLESKY); }, [&] { solve_dense(CULVERT_METHOD_LU); },
          [&] { solve_dense(CULVERT_METHOD_LDL); }, [&] { solve_dense(CULVERT_METHOD_QR); }}},
        {"Sparse algebra",
         {[&] { get(culvert_sparse_multiply, stream, sparse_matrix(), CULVERT_FORM_PLAIN, vector()); },
          [&] { get(culvert_sparse_multiply_sparse, stream, sparse_matrix(), sparse_matrix()); },
          [&] { get(culvert_sparse_transpose, stream, sparse_matrix()); }}},
        {"Sparse Cholesky, LDLᵀ, LU and QR",
         {[&] { solve_sparse(CULVERT_METHOD_CHOLESKY); }, [&] { solve_sparse(CULVERT_METHOD_LDL); },
          [&] { solve_sparse(CULVERT_METHOD_LU); }, [&] { solve_sparse(CULVERT_METHOD_QR); }}},
        {"Iterative solvers and preconditioners",
         {[&] { iterate(CULVERT_ITERATION_CG, CULVERT_PRECONDITIONER_IC0); },
          [&] { iterate(CULVERT_ITERATION_BICGSTAB, CULVERT_PRECONDITIONER_JACOBI); },
          [&] { iterate(CULVERT_ITERATION_GMRES, CULVERT_PRECONDITIONER_ILU0); },
          [&] { iterate(CULVERT_ITERATION_MINRES, CULVERT_PRECONDITIONER_AMG); }}},
        {"A few eigenvalues and singular values",
         {[&] {
              std::array<culvert_array, 3> made{};
              get(culvert_solver_eigsh, stream, sparse_matrix(), nullptr, 1, CULVERT_SPECTRUM_LARGEST, nullptr, nullptr,
                  &made[0], &made[1], &made[2]);
          },
          [&] {
              std::array<culvert_array, 4> made{};
              get(culvert_solver_svds, stream, sparse_matrix(), 1, nullptr, &made[0], &made[1], &made[2], &made[3]);
          }}},
        {"Philox", {[&] { draw(CULVERT_GENERATOR_PHILOX); }}},
        {"XORWOW, MRG32k3a and Sobol",
         {[&] { draw(CULVERT_GENERATOR_XORWOW); }, [&] { draw(CULVERT_GENERATOR_MRG32K3A); },
          [&] { draw(CULVERT_GENERATOR_SOBOL); }}},
        {"Neural-network layers",
         {[&] { convolve(CULVERT_ALGORITHM_AUTO); }, [&] { train_batch_norm(CULVERT_FLOAT32); },
          [&] { get(culvert_dnn_pooling, stream, CULVERT_POOLING_MAX, image(), Extents{2}.data(), 1, nullptr); },
          [&] { get(culvert_dnn_activation, stream, CULVERT_ACTIVATION_RELU, image(), nullptr); },
          [&] { get(culvert_dnn_softmax, stream, image(), 1); },
          [&] { get(culvert_dnn_linear, stream, matrix(), matrix(), nullptr, nullptr); }}},
        {"Convolution and batch-norm training in `float64`",
         {[&] { convolve(CULVERT_ALGORITHM_AUTO, CULVERT_FLOAT64); }, [&] { train_batch_norm(CULVERT_FLOAT64); }}},
        {"FFT and Winograd convolution",
         {[&] { convolve(CULVERT_ALGORITHM_FFT); }, [&] { convolve(CULVERT_ALGORITHM_WINOGRAD); }}},
        {"Direct convolution", {[&] { convolve(CULVERT_ALGORITHM_DIRECT); }}},
        {"Lambdas", {[&] {
             culvert_lambda lambda = get(culvert_lambda_create, lambda_programs::fill);
             const std::array words{int64_t{1}, std::bit_cast<int64_t>(create(CULVERT_INT32, {1}))};
             const auto piece = [](void*, int64_t, int64_t, int64_t) -> culvert_bool { return 1; };
             ok(culvert_lambda_launch(stream, lambda, words.data(), words.size(), piece, nullptr, nullptr));
             ok(culvert_lambda_close(lambda));
         }}},
        {"Kernels in OpenCL C", {[&] { run_kernel(CULVERT_LANGUAGE_OPENCL, opencl_source); }}},
        {"Kernels in CUDA C++",
         {[&] { run_kernel(CULVERT_LANGUAGE_CUDA, "__global__ void put(float* x) { x[0] = 1; }"); }}},
        {"Setting a kernel's constants", {[&] {
             const float value = 2;
             culvert_program made =
                 on("cuda") ? program(CULVERT_LANGUAGE_CUDA,
                                      "__constant__ float by; __global__ void put(float* x) { x[0] = by; }")
                            : program(CULVERT_LANGUAGE_OPENCL, std::string("constant float by = 1;") + opencl_source);
             ok(culvert_program_set_constant(stream, "by", &value, sizeof value, built(made)));
         }}},
    };
}

TEST_P(Support, each_row_of_the_table_is_true) {
    const std::string backend = get(culvert_device_text, device, CULVERT_DEVICE_BACKEND);
    std::map<std::string, Attempts> untried = attempts();
    std::string skipped;
    for (const Row& row : read_rows()) {
        const std::string& feature = row.at("Feature");
        const std::string& cell = row.at(backend);
        SCOPED_TRACE(testing::Message() << "the table says '" << cell << "' for '" << feature << "'");
        ASSERT_TRUE(cell == "Yes" || cell == "No" || cell == "On the CPU" || cell == "If the device has it");
        ASSERT_TRUE(untried.contains(feature)) << "this test has no calls for that row";
        const bool supported = cell == "If the device has it"
                                   ? get(culvert_device_integer, device, CULVERT_DEVICE_FLOAT64_ABILITIES) != 0
                                   : cell != "No";
        for (const auto& attempt : untried.at(feature)) {
            const culvert_status status = try_out(attempt);
            const std::string message = status == CULVERT_OK ? "" : culvert_error_message();
            if (status == CULVERT_UNAVAILABLE && !is_required(backend)) {
                skipped.append("\n").append(feature).append(": ").append(message);
                continue;
            }
            EXPECT_STREQ(culvert_status_name(status), supported ? "CULVERT_OK" : "CULVERT_UNSUPPORTED") << message;
            EXPECT_EQ(ran_on, device);
        }
        untried.erase(feature);
    }
    for (const auto& [feature, calls] : untried) ADD_FAILURE() << "the table has no row for '" << feature << "'";
    if (!skipped.empty()) GTEST_SKIP() << "these rows need a library that is missing:" << skipped;
}

TEST(SupportTable, each_column_has_a_device) {
    std::string absent;
    for (const char* backend : {"cuda", "cpu", "opencl"}) {
        culvert_device found = nullptr;
        if (culvert_device_find(backend, &found) == CULVERT_OK) continue;
        EXPECT_FALSE(is_required(backend)) << culvert_error_message();
        absent.append(" ").append(backend);
    }
    if (!absent.empty()) GTEST_SKIP() << "these columns were not tried:" << absent;
}

}  // namespace
