// Typical runs, in which each of Culvert's host allocations and each call of the fake CUDA fails in turn. The cost of a
// sweep is the square of its run's length, so the runs are many and short.
#include <fstream>

#include "fake_vendor.h"
#include "lambda_programs.hpp"
#include "sweep.hpp"

namespace {

// What a kernel sends when it has looked for a fault in a matrix.
constexpr int64_t none_found = INT64_MAX;

class Runtime : public Sweep {};
class Libraries : public Sweep {
protected:
    culvert_array matrix() { return upload({2, 2}, {4, 1, 1, 3}); }
    culvert_array vector(int64_t count = 2) { return upload({count}, std::vector<double>(count, 1)); }
    culvert_sparse laplacian() { return sparse(CULVERT_FLOAT64, Triplets::laplacian(2)); }

    void solve_sparse(culvert_method method, int ordering) {
        fake_fill_downloads(4 * sizeof(double));
        sweep([&] {
            const Options options{{CULVERT_OPTION_ORDERING, ordering}};
            culvert_sparse a = laplacian();
            culvert_factorization factors =
                get(culvert_solver_factor_sparse, stream, a, method, static_cast<culvert_options>(options));
            return read(get(culvert_solver_solve, stream, factors, vector(4), nullptr));
        });
    }

    void iterate(culvert_iteration method, culvert_preconditioner_kind kind) {
        fake_fill_downloads(sizeof(double));
        sweep([&] {
            culvert_sparse a = laplacian();
            culvert_array x = vector(4);
            int64_t steps = 0;
            double residual = 0;
            // Steps are counted on the device, so the fake would never end its first.
            const Options options{{CULVERT_OPTION_STEP_LIMIT, on("cuda") ? 0 : 3}};
            fake_set_totals(none_found, fake_small_number);
            culvert_preconditioner preconditioner = get(culvert_solver_preconditioner, stream, a, kind, nullptr);
            const culvert_status status = culvert_solver_iterate(stream, method, a, vector(4), preconditioner, options,
                                                                 nullptr, nullptr, nullptr, x, &steps, &residual);
            if (!on("cuda") || status != CULVERT_NOT_CONVERGED) ok(status);
            return read(x);
        });
    }
};

std::vector<std::string> devices(std::vector<std::string> ids) {
#ifdef CULVERT_WITH_CUDA
    ids.emplace_back("cuda:0");
#endif
    return ids;
}

ON_DEVICES(Runtime, devices({"cpu", "opencl:0"}));
ON_DEVICES(Libraries, devices({"cpu"}));

TEST_P(Runtime, arrays) {
    sweep([&] {
        culvert_array x = upload({2, 3}, {1, 2, 3, 4, 5, 6});
        culvert_context scope = get(culvert_context_open_scope, stream);
        culvert_array turned = get(culvert_array_convert, get(culvert_context_stream, scope),
                                   get(culvert_array_transpose, x, nullptr, 0), CULVERT_FLOAT32);
        ok(culvert_context_keep(scope, turned));
        ok(culvert_context_close(scope));
        ok(culvert_array_fill(stream, culvert_real(7), get(culvert_array_index, turned, 1, 0)));
        get(culvert_context_describe_live, context);
        get(culvert_device_describe, device);
        return read(turned);
    });
}

TEST_P(Runtime, large_transfers) {
    std::vector<double> values(on("cuda") ? 300000 : 600000, 2);
    sweep([&] {
        culvert_array x = upload({std::ssize(values)}, values);
        ok(culvert_array_download(stream, x, CULVERT_FLOAT64, values.data(), sizeof(double) * values.size()));
        return Numbers{values.front(), values.back()};
    });
}

TEST_P(Runtime, streams_events_and_callbacks) {
    sweep([&] {
        culvert_stream other = get(culvert_stream_create, context, nullptr);
        culvert_array x = upload({2}, {1, 2});
        culvert_array y = upload({2}, {3, 4});
        culvert_event start = get(culvert_event_record, stream);
        ok(culvert_stream_wait_for(other, start));
        ok(culvert_array_copy(other, x, y));
        ok(culvert_array_close(x));
        get(culvert_event_elapsed, start, get(culvert_event_record, other));
        Outcome* happened = outcome();
        ok(culvert_event_on_completion(start, Outcome::call, happened, Outcome::release));
        await(happened);
        double* host = host_memory();
        Outcome* arrived = outcome();
        ok(culvert_array_download_async(stream, y, CULVERT_FLOAT64, host, 16, Outcome::call, arrived,
                                        Outcome::release));
        await(arrived);
        return Numbers{host[0], host[1]};
    });
}

TEST_P(Runtime, graphs) {
    sweep([&] {
        culvert_array x = upload({2}, {1, 2});
        culvert_array y = upload({2}, {3, 4});
        ok(culvert_graph_begin(stream, nullptr));
        ok(culvert_array_copy(stream, x, y));
        ok(culvert_array_fill(stream, culvert_real(5), x));
        culvert_graph graph = get(culvert_graph_end, stream);
        ok(culvert_array_close(x));
        ok(culvert_graph_replay(stream, graph));
        return read(y);
    });
}

TEST_P(Runtime, formulas) {
    sweep([&] {
        const std::array arguments{culvert_on_device(upload({3}, {1, 2, 3})), culvert_real(0.5)};
        const char* formula = "x > 1 ? sqrt(x) * a_rather_long_name : 2";
        const char* names = "x, a_rather_long_name";
        Numbers values = read(get(culvert_kernel_map, stream, formula, names, arguments.data(), 2, nullptr));
        Outcome* total = outcome();
        ok(culvert_kernel_total_async(stream, CULVERT_REDUCTION_SUM, formula, names, arguments.data(), 2, nullptr,
                                      Outcome::call_with, total, Outcome::release));
        await(total);
        values.emplace_back(total->result.real);
        return values;
    });
}

TEST_P(Runtime, tasks_and_profiles) {
    sweep([&] {
        culvert_array x = upload({3}, {1, 2, 3});
        culvert_profile profile = get(culvert_profile_open, context);
        culvert_label label = get(culvert_label_open, stream, "a label with a rather long name");
        const culvert_handle input = x;
        Outcome* work = outcome();
        culvert_task task =
            get(culvert_task_start, stream, &input, size_t{1}, nullptr, Outcome::call, work, Outcome::release);
        ok(culvert_task_synchronize(task));
        ok(culvert_label_close(label));
        get(culvert_profile_table, profile);
        return read(x);
    });
}

TEST_P(Libraries, users_kernels) {
    const std::string path = temporary("scale.cl");
    std::ofstream(path) << "#include \"factor.h\"\nkernel void scale(global double* x) { *x *= FACTOR; }";
    sweep([&] {
        std::filesystem::remove_all(std::getenv("CULVERT_CACHE_DIR"));
        culvert_program program = get(culvert_program_read, stream, path.c_str());
        ok(culvert_program_set_header(program, "factor.h", "#pragma once\n#define FACTOR 2"));
        ok(culvert_program_build(program, nullptr));
        if (on("cuda")) {
            // This one comes from the cache.
            ok(culvert_program_build(program, nullptr));
            std::string binary(get(culvert_program_integer, program, CULVERT_PROGRAM_BINARY_BYTES), '\0');
            ok(culvert_program_binary(program, binary.data(), binary.size()));
            program = get(culvert_program_load, stream, "scale.ptx", binary.data(), binary.size());
            ok(culvert_program_build(program, nullptr));
            ok(culvert_program_set_constant(stream, "factor", host_memory(), sizeof(double), program));
        }
        const culvert_scalar x = culvert_on_device(vector());
        ok(culvert_kernel_launch(stream, get(culvert_program_kernel, program, "scale", nullptr), 1, 1, 1, 1, 1, 1, 0,
                                 &x, 1, nullptr, 0, nullptr));
        return read(x.array);
    });
}

TEST_P(Libraries, lambdas) {
    sweep([&] {
        std::filesystem::remove_all(std::getenv("CULVERT_CACHE_DIR"));
        const std::unique_ptr<std::remove_pointer_t<culvert_lambda>, decltype(&culvert_lambda_close)> lambda(
            get(culvert_lambda_create, lambda_programs::fill), culvert_lambda_close);
        culvert_array x = create(CULVERT_INT32, {2});
        ok(culvert_array_upload(stream, CULVERT_INT32, host_memory(), 2 * sizeof(int32_t), x));
        const std::array words{int64_t{2}, std::bit_cast<int64_t>(x)};
        const auto piece = [](void*, int64_t, int64_t, int64_t) -> culvert_bool { return 1; };
        ok(culvert_lambda_launch(stream, lambda.get(), words.data(), words.size(), piece, nullptr, nullptr));
        return read(x);
    });
}

TEST_P(Libraries, mapped_and_managed_memory) {
    sweep([&] {
        culvert_array mapped = create(CULVERT_FLOAT64, {2}, CULVERT_MEMORY_MAPPED);
        culvert_array managed = create(CULVERT_FLOAT64, {2}, CULVERT_MEMORY_MANAGED);
        ok(culvert_array_advise(stream, CULVERT_ADVISE_READ_MOSTLY, 1, device, managed));
        ok(culvert_array_prefetch(stream, device, managed));
        ok(culvert_array_attach(stream, CULVERT_ATTACH_STREAM, managed));
        ok(culvert_array_copy(stream, vector(), managed));
        ok(culvert_array_copy(get(culvert_stream_create, context, nullptr), managed, mapped));
        ok(culvert_array_close(managed));
        ok(culvert_lease_close(get(culvert_array_lease, mapped, 0, -1)));
        return read(mapped);
    });
}

TEST_P(Libraries, memory_and_streams_of_other_libraries) {
    // The start of DLPack's DLManagedTensorVersioned.
    struct Tensor {
        uint64_t version;
        void* manager;
        void (*deleter)(Tensor*);
    };
    sweep([&] {
        Outcome* returned = outcome();
        culvert_stream wrapped = get(culvert_stream_wrap, context, nullptr, Outcome::call, returned, Outcome::release);
        Outcome* freed = outcome();
        culvert_array x = get(culvert_array_wrap, wrapped, host_memory(), 16, CULVERT_FLOAT64, Extents{2}.data(), 1,
                              nullptr, Outcome::call, freed, Outcome::release);
        ok(culvert_array_copy(stream, vector(), x));
        auto* tensor = static_cast<Tensor*>(get(culvert_array_to_dlpack, stream, x));
        culvert_array again = nullptr;
        const culvert_status status = culvert_array_from_dlpack(stream, tensor, &again);
        if (status != CULVERT_OK) tensor->deleter(tensor);
        ok(status);
        const Numbers values = read(again);
        for (const culvert_handle object : std::array<culvert_handle, 3>{again, x, wrapped}) culvert_discard(object);
        await(freed);
        await(returned);
        return values;
    });
}

TEST_P(Libraries, blas) {
    sweep([&] {
        culvert_array a = matrix();
        culvert_array x = vector();
        ok(culvert_blas_axpy(stream, culvert_real(2), get(culvert_blas_gemv, stream, a, x), x));
        fake_set_totals(none_found, 0);
        ok(culvert_blas_trsv(stream, CULVERT_TRIANGLE_LOWER, a, nullptr, x));
        fake_set_totals(0, 0);
        culvert_array c = get(culvert_blas_gemm, stream, a, a, nullptr);
        ok(culvert_blas_gemm_lists(stream, culvert_real(1), &a, 1, &a, 1, culvert_real(1), nullptr, &c, 1));
        ok(culvert_blas_syrk(stream, CULVERT_TRIANGLE_UPPER, culvert_real(1), a, culvert_real(1), nullptr, c));
        ok(culvert_graph_begin(stream, nullptr));
        ok(culvert_blas_scal(stream, culvert_real(2), x));
        ok(culvert_graph_replay(stream, get(culvert_graph_end, stream)));
        return Numbers{get(culvert_blas_dot, stream, x, x).real, get(culvert_blas_nrm2, stream, x),
                       get(culvert_blas_asum, stream, x), get(culvert_blas_norm, stream, c, CULVERT_NORM_ONE)};
    });
}

TEST_P(Libraries, dense_solvers) {
    for (const culvert_method method : {CULVERT_METHOD_AUTO, CULVERT_METHOD_LU, CULVERT_METHOD_QR}) {
        sweep([&] {
            culvert_factorization factors = get(culvert_solver_factor_dense, stream, matrix(), method, nullptr);
            return read(get(culvert_solver_solve, stream, factors, vector(), nullptr));
        });
    }
}

TEST_P(Libraries, decompositions) {
    sweep([&] {
        culvert_array a = matrix();
        culvert_array u = nullptr;
        culvert_array s = nullptr;
        get(culvert_solver_svd, stream, a, nullptr, &u, &s);
        const Options lower{{CULVERT_OPTION_TRIANGLE, CULVERT_TRIANGLE_LOWER}};
        get(culvert_solver_cholesky_factor, stream, a, static_cast<culvert_options>(lower));
        return read(get(culvert_solver_eigh_values, stream, u, static_cast<culvert_options>(lower)));
    });
}

TEST_P(Libraries, sparse_algebra) {
    sweep([&] {
        culvert_sparse a = laplacian();
        culvert_array x = get(culvert_sparse_multiply, stream, a, CULVERT_FORM_TRANSPOSED, vector(4));
        x = get(culvert_sparse_solve_triangular, stream, CULVERT_TRIANGLE_UNIT_LOWER, a, CULVERT_FORM_PLAIN, x,
                nullptr);
        get(culvert_sparse_transpose, stream, a);
        fake_set_totals(4, 0);
        get(culvert_sparse_multiply_sparse, stream, a, a);
        culvert_sparse sum = get(culvert_sparse_add, stream, culvert_real(1), a, culvert_real(2), a);
        return read(get(culvert_blas_gemv, stream, get(culvert_sparse_to_dense, stream, sum), x));
    });
}

TEST_P(Libraries, sparse_cholesky) { solve_sparse(CULVERT_METHOD_CHOLESKY, CULVERT_ORDERING_AMD); }
TEST_P(Libraries, sparse_ldl) { solve_sparse(CULVERT_METHOD_LDL, CULVERT_ORDERING_DISSECTION); }
TEST_P(Libraries, sparse_lu) { solve_sparse(CULVERT_METHOD_LU, CULVERT_ORDERING_AUTO); }
TEST_P(Libraries, sparse_qr) { solve_sparse(CULVERT_METHOD_QR, CULVERT_ORDERING_RCM); }
TEST_P(Libraries, bicgstab) { iterate(CULVERT_ITERATION_BICGSTAB, CULVERT_PRECONDITIONER_JACOBI); }
TEST_P(Libraries, gmres) { iterate(CULVERT_ITERATION_GMRES, CULVERT_PRECONDITIONER_ILU0); }

// What these do next depends on what their kernels found, so the fake cannot follow them.
class Searches : public Libraries {};
ON_DEVICES(Searches, std::vector<std::string>{"cpu"});

TEST_P(Searches, multigrid) {
    const Triplets grid = Triplets::laplacian(10);
    sweep([&] {
        culvert_preconditioner m = get(culvert_solver_preconditioner, stream, sparse(CULVERT_FLOAT64, grid),
                                       CULVERT_PRECONDITIONER_AMG, nullptr);
        return read(get(culvert_solver_precondition, stream, m, vector(grid.rows)));
    });
}

TEST_P(Searches, eigenvalues) {
    sweep([&] {
        std::array<culvert_array, 3> found{};
        get(culvert_solver_eigsh, stream, sparse(CULVERT_FLOAT64, Triplets::laplacian(2)), nullptr, 1,
            CULVERT_SPECTRUM_LARGEST, nullptr, nullptr, &found[0], &found[1], &found[2]);
        return read(found[0]);
    });
}

TEST_P(Libraries, random_numbers) {
    sweep([&] {
        culvert_array x = vector(4);
        const culvert_generator kind = on("cuda") ? CULVERT_GENERATOR_XORWOW : CULVERT_GENERATOR_PHILOX;
        ok(culvert_random_uniform(stream, get(culvert_random_create, stream, CULVERT_GENERATOR_PHILOX, 1, nullptr), x));
        ok(culvert_random_normal(stream, get(culvert_random_create, stream, kind, 1, nullptr), 0, 1, x));
        return read(get(culvert_kernel_cumsum, stream, x, 0, nullptr));
    });
}

TEST_P(Libraries, sorts_and_scatters) {
    sweep([&] {
        culvert_array x = vector(4);
        culvert_array order = get(culvert_kernel_argsort, stream, x, 0, nullptr);
        culvert_array y = get(culvert_kernel_sort, stream, x, 0, nullptr);
        ok(culvert_kernel_scatter(stream, CULVERT_COMBINING_ADD, x, order, 0,
                                  Options{{CULVERT_OPTION_CHECK_INDICES, 0}}, y));
        return read(y);
    });
}

TEST_P(Libraries, layers) {
#if !defined(CULVERT_WITH_ONEDNN) || !defined(CULVERT_WITH_CUDNN)
    GTEST_SKIP() << "this build lacks oneDNN or cuDNN";
#endif
    sweep([&] {
        culvert_array x = get(culvert_array_convert, stream, upload({1, 1, 4}, {1, 2, 3, 4}), CULVERT_FLOAT32);
        culvert_array weights = get(culvert_array_convert, stream, upload({1, 1, 1}, {2}), CULVERT_FLOAT32);
        culvert_array y = get(culvert_dnn_convolution, stream, x, weights, nullptr, nullptr);
        ok(culvert_dnn_convolution_backward_into(stream, x, weights, y, nullptr, x, nullptr, nullptr));
        y = get(culvert_dnn_pooling, stream, CULVERT_POOLING_MAX, x, Extents{2}.data(), 1, nullptr);
        return read(get(culvert_dnn_softmax, stream, y, 2));
    });
}

TEST_P(Libraries, files) {
    const std::string market = temporary("a.mtx.gz");
    const std::string npy = temporary("a.npy");
    sweep([&] {
        ok(culvert_io_write_dense(stream, matrix(), market.c_str(), nullptr));
        culvert_sparse a = get(culvert_io_read_sparse, stream, market.c_str(), CULVERT_ANY_TYPE, nullptr);
        ok(culvert_io_write_sparse(stream, a, market.c_str(), nullptr));
        culvert_array dense = get(culvert_io_read_dense, stream, market.c_str(), CULVERT_ANY_TYPE, nullptr);
        ok(culvert_io_write_npy(stream, dense, npy.c_str(), nullptr));
        return read(get(culvert_io_read_npy, stream, npy.c_str(), CULVERT_ANY_TYPE, nullptr));
    });
    for (const auto& entry : std::filesystem::directory_iterator(temporary("")))
        EXPECT_FALSE(entry.path().filename().string().starts_with(".culvert")) << "a failed write left its file behind";
}

}  // namespace
