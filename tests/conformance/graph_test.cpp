#include "outcome.hpp"

namespace {

class Graphs : public OnDevice {
protected:
    template <class F>
    culvert_graph record(F work) {
        ok(culvert_graph_begin(stream, nullptr));
        work();
        return get(culvert_graph_end, stream);
    }
};
ON_EVERY_DEVICE(Graphs);

TEST_P(Graphs, recording_runs_nothing_and_each_replay_reads_scalar_arrays_again) {
    culvert_array x = ones(CULVERT_FLOAT64, 3);
    culvert_array alpha = place(CULVERT_FLOAT64, {}, {2});
    culvert_graph graph = record([&] {
        ok(culvert_blas_scal(stream, culvert_on_device(alpha), x));
        ok(culvert_blas_scal(stream, culvert_real(10), x));
    });
    EXPECT_EQ(read(x), Numbers(3, 1));
    ok(culvert_graph_replay(stream, graph));
    ok(culvert_array_fill(stream, culvert_real(3), alpha));
    ok(culvert_graph_replay(get(culvert_stream_create, context, nullptr), graph));
    ok(culvert_graph_close(graph));
    EXPECT_EQ(read(x), Numbers(3, 600));
    ok(culvert_graph_replay(stream, record([] {})));
}

TEST_P(Graphs, a_replay_equals_the_calls_and_owns_what_it_needs) {
    const Triplets matrix = Triplets::laplacian(20);
    const Numbers start = random(CULVERT_FLOAT64, matrix.rows);
    const auto work = [&](culvert_sparse a, culvert_array x, culvert_array sums) {
        culvert_context scope = get(culvert_context_open_scope, stream);
        culvert_stream on = get(culvert_context_stream, scope);
        culvert_array y = get(culvert_blas_gemv, on, get(culvert_sparse_to_dense, on, a),
                              get(culvert_sparse_multiply, on, a, CULVERT_FORM_PLAIN, x));
        ok(culvert_blas_dot_into(on, x, y, get(culvert_array_index, sums, 0, 0)));
        ok(culvert_blas_nrm2_into(on, y, get(culvert_array_index, sums, 0, 1)));
        ok(culvert_sparse_norm_into(on, a, CULVERT_NORM_ONE, get(culvert_array_index, sums, 0, 2)));
        ok(culvert_blas_axpy(on, culvert_real(0.01), y, x));
        const Extents square{20, 20};
        culvert_array grid = get(culvert_array_reshape, y, square.data(), 2);
        ok(culvert_array_copy(on, get(culvert_array_slice, grid, 1, 0, 5, 1),
                              get(culvert_array_slice, grid, 1, 3, 8, 1)));
        ok(culvert_array_copy(on, y, x));
        ok(culvert_context_close(scope));
    };
    std::array<Numbers, 2> results;
    for (const bool recorded : {false, true}) {
        culvert_sparse a = sparse(CULVERT_FLOAT64, matrix);
        culvert_array x = place(CULVERT_FLOAT64, {matrix.rows}, start, Placement::reversed);
        culvert_array sums = ones(CULVERT_FLOAT64, 3);
        culvert_graph graph = recorded ? record([&] { work(a, x, sums); }) : nullptr;
        if (recorded) ok(culvert_sparse_close(a));
        for (int round = 0; round < 3; ++round) {
            // Anything that the graph had let go of would be overwritten here.
            ok(culvert_array_fill(stream, culvert_real(NAN), create(CULVERT_FLOAT64, {matrix.rows})));
            recorded ? ok(culvert_graph_replay(stream, graph)) : work(a, x, sums);
        }
        results[recorded] = read(x);
        for (const Number& sum : read(sums)) results[recorded].push_back(sum / 1e4L);
    }
    EXPECT_TRUE(close_to(results[1], results[0], 1e-14));
}

TEST_P(Graphs, what_needs_the_host_is_refused_and_the_recording_survives) {
    culvert_array x = ones(CULVERT_FLOAT64, 1);
    culvert_sparse a = sparse(CULVERT_FLOAT64, Triplets::from_rows({{2}}));
    culvert_factorization factors = get(culvert_solver_factor_sparse, stream, a, CULVERT_METHOD_AUTO, nullptr);
    culvert_event event = get(culvert_event_record, stream);
    culvert_graph empty = record([] {});
    culvert_graph graph = record([&] {
        ok(culvert_blas_scal(stream, culvert_real(2), x));
        double host = 0;
        const int32_t zero = 0;
        void* address = nullptr;
        culvert_scalar sum{};
        const auto refused = [](culvert_status status) {
            EXPECT_FAILS(status, CULVERT_INVALID_ARGUMENT, "recording a graph");
        };
        refused(culvert_array_upload(stream, CULVERT_FLOAT64, &host, 8, x));
        refused(culvert_array_download(stream, x, CULVERT_FLOAT64, &host, 8));
        refused(culvert_array_download_async(stream, x, CULVERT_FLOAT64, &host, 8, Outcome::call, nullptr, nullptr));
        refused(culvert_blas_dot(stream, x, x, &sum));
        refused(culvert_blas_nrm2_async(stream, x, Outcome::call_with, nullptr, nullptr));
        refused(culvert_sparse_from_coo(stream, 1, 1, CULVERT_INT32, &zero, 4, &zero, 4, CULVERT_FLOAT64, &host, 8,
                                        nullptr, &a));
        refused(culvert_solver_factor_sparse(stream, a, CULVERT_METHOD_LU, nullptr, &factors));
        refused(culvert_solver_solve_into(stream, factors, x, nullptr, x));
        refused(culvert_stream_synchronize(stream));
        refused(culvert_stream_on_completion(stream, Outcome::call, nullptr, nullptr));
        refused(culvert_stream_wait_for(stream, event));
        refused(culvert_event_record(stream, &event));
        refused(culvert_array_address(stream, x, &address));
        refused(culvert_graph_begin(stream, nullptr));
        refused(culvert_graph_replay(stream, empty));
        std::thread([&] {
            refused(culvert_blas_scal(stream, culvert_real(100), x));
            refused(culvert_graph_end(stream, &empty));
        }).join();
        ok(culvert_blas_scal(stream, culvert_real(3), x));
    });
    ok(culvert_graph_replay(stream, graph));
    EXPECT_EQ(read(x), Numbers{6});
    EXPECT_FAILS(culvert_graph_end(stream, &graph), CULVERT_INVALID_ARGUMENT, "not recording");
}

TEST_P(Graphs, other_streams_work_and_objects_close_during_a_recording) {
    std::vector<culvert_array> doomed;
    for (int kind = CULVERT_MEMORY_DEVICE; kind <= CULVERT_MEMORY_MANAGED; ++kind) {
        ok(culvert_array_fill(stream, culvert_real(1), doomed.emplace_back(create(CULVERT_FLOAT32, {1 << 20}, kind))));
    }
    culvert_array x = ones(CULVERT_FLOAT32, 4);
    culvert_array used = ones(CULVERT_FLOAT32, 4);
    culvert_graph graph = record([&] {
        ok(culvert_blas_axpy(stream, culvert_real(1), used, x));
        std::thread([&] {
            culvert_stream other = get(culvert_stream_create, context, nullptr);
            EXPECT_EQ(get(culvert_blas_dot, other, doomed[0], doomed[1]).real, 1 << 20);
            for (culvert_array array : doomed) ok(culvert_array_close(array));
            ok(culvert_array_close(used));
            ok(culvert_pool_trim(device));
        }).join();
        ok(culvert_blas_scal(stream, culvert_real(2), x));
    });
    ok(culvert_graph_replay(stream, graph));
    EXPECT_EQ(read(x), Numbers(4, 4));
}

TEST_P(Graphs, a_cancelled_or_closed_recording_leaves_its_queue_fit_for_use) {
    culvert_array x = ones(CULVERT_FLOAT32, 2);
    for (const bool cancel : {true, false}) {
        culvert_stream own = get(culvert_stream_create, context, nullptr);
        ok(culvert_graph_begin(own, nullptr));
        ok(culvert_blas_scal(own, culvert_real(100), x));
        ok(cancel ? culvert_graph_cancel(own) : culvert_stream_close(own));
        ok(culvert_blas_scal(cancel ? own : get(culvert_stream_create, context, nullptr), culvert_real(2), x));
    }
    EXPECT_EQ(read(x), Numbers(2, 4));
}

TEST_P(Graphs, threads_replay_one_graph_on_their_own_streams) {
    culvert_array total = ones(CULVERT_FLOAT64, 5000);
    culvert_array one = ones(CULVERT_FLOAT32, 5000);
    culvert_graph graph = record([&] {
        ok(culvert_blas_axpy(stream, culvert_real(1), get(culvert_array_convert, stream, one, CULVERT_FLOAT64), total));
    });
    {
        std::array<std::jthread, 4> threads;
        for (std::jthread& thread : threads) {
            thread = std::jthread([&, own = get(culvert_stream_create, context, nullptr)] {
                for (int i = 0; i < 50; ++i) ok(culvert_graph_replay(own, graph));
            });
        }
    }
    EXPECT_EQ(read(total), Numbers(5000, 201));
}

}  // namespace
