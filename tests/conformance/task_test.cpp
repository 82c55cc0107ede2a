// Tasks, and stopping long work.
#include <culvert/threads.h>

#include <atomic>
#include <latch>

#include "outcome.hpp"

namespace {

using namespace std::chrono_literals;

class Tasks : public OnDevice {
protected:
    using Work = std::function<void(culvert_stream)>;

    culvert_task start(Work work, const std::vector<culvert_handle>& inputs = {}, culvert_handle changed = nullptr) {
        const auto run = [](void* user, culvert_status /*status*/) {
            EXPECT_NO_THROW((*static_cast<Work*>(user))(get(culvert_task_stream)));
        };
        const auto release = [](void* user) { delete static_cast<Work*>(user); };
        return get(culvert_task_start, stream, inputs.data(), inputs.size(), changed, +run, new Work(std::move(work)),
                   +release);
    }

    /// Each makes one long call, and leaves no object behind.
    std::map<std::string, std::function<culvert_status(culvert_stream)>> long_calls() {
        const Triplets grid = Triplets::laplacian(60);
        culvert_sparse a = sparse(CULVERT_FLOAT64, grid);
        culvert_array b = place(CULVERT_FLOAT64, {grid.rows}, random(CULVERT_FLOAT64, grid.rows));
        culvert_array square = place(CULVERT_FLOAT64, {300, 300}, random(CULVERT_FLOAT64, 90000));
        const std::string path = temporary("grid.mtx");
        ok(culvert_io_write_sparse(stream, a, path.c_str(), nullptr));
        const auto making = [](auto function, auto... arguments) {
            return [=](culvert_stream on) {
                using Output = std::tuple_element_t<sizeof...(arguments) + 1, decltype(parameters_of(function))>;
                std::remove_pointer_t<Output> made = nullptr;
                const culvert_status status = function(on, arguments..., &made);
                culvert_discard(made);
                return status;
            };
        };
        const auto iterate = [=, x = create(CULVERT_FLOAT64, {grid.rows})](culvert_stream on) {
            int64_t steps = 0;
            double residual = 0;
            return culvert_solver_iterate(on, CULVERT_ITERATION_CG, a, b, nullptr, nullptr, nullptr, nullptr, nullptr,
                                          x, &steps, &residual);
        };
        const auto read_file = [=](culvert_stream on) {
            return making(culvert_io_read_sparse, path.c_str(), CULVERT_FLOAT64, nullptr)(on);
        };
        return {{"gemm", making(culvert_blas_gemm, square, square, nullptr)},
                {"a dense QR", making(culvert_solver_factor_dense, square, CULVERT_METHOD_QR, nullptr)},
                {"a dense solve", making(culvert_solver_solve_dense, square, square, nullptr)},
                {"sparse factors", making(culvert_solver_factor_sparse, a, CULVERT_METHOD_AUTO, nullptr)},
                {"multigrid", making(culvert_solver_preconditioner, a, CULVERT_PRECONDITIONER_AMG, nullptr)},
                {"cg", iterate},
                {"reading", read_file}};
    }

private:
    template <class... Parameters>
    static std::tuple<Parameters...> parameters_of(culvert_status (*)(Parameters...));
};
ON_EVERY_DEVICE(Tasks);

TEST_P(Tasks, a_task_returns_at_once_and_the_stream_goes_on_beside_it) {
    std::latch may_go(1);
    culvert_array x = ones(CULVERT_FLOAT32, 9);
    double length = 0;
    culvert_task task = start([&](culvert_stream own) {
        may_go.wait();
        length = get(culvert_blas_nrm2, own, x);
    });
    EXPECT_EQ(get(culvert_blas_nrm2, stream, x), 3);
    ok(culvert_stream_synchronize(stream));
    Outcome outcome;
    ok(culvert_task_on_completion(task, Outcome::call, &outcome, Outcome::release));
    EXPECT_FALSE(outcome.wait(20ms));
    may_go.count_down();
    ok(culvert_task_synchronize(task));
    EXPECT_TRUE(outcome.succeeded());
    EXPECT_EQ(length, 3);
    EXPECT_EQ(get(culvert_task_stream), nullptr);
}

TEST_P(Tasks, a_task_sees_its_inputs_as_they_were_though_they_are_changed_or_closed) {
    culvert_array changed = ones(CULVERT_FLOAT32, 9);
    culvert_array closed = get(culvert_array_convert, stream, changed, CULVERT_FLOAT64);
    double total = 0;
    culvert_task task = start(
        [&](culvert_stream own) {
            std::this_thread::sleep_for(50ms);
            total = get(culvert_blas_nrm2, own, changed) + get(culvert_blas_nrm2, own, closed);
        },
        {changed, nullptr, closed});
    ok(culvert_array_close(closed));
    ok(culvert_array_fill(stream, culvert_real(5), changed));
    ok(culvert_task_synchronize(task));
    EXPECT_EQ(total, 6);
    EXPECT_EQ(get(culvert_blas_nrm2, stream, changed), 15);
    EXPECT_EQ(culvert_is_open(closed), 0);
}

TEST_P(Tasks, a_view_of_an_input_outlasts_the_input_and_closes_with_the_task) {
    for (const bool closes_first : {true, false}) {
        culvert_array x = ones(CULVERT_FLOAT32, 9);
        culvert_array view = nullptr;
        std::latch may_view(1);
        std::latch has_viewed(1);
        std::latch is_closed(1);
        culvert_task task = start(
            [&](culvert_stream own) {
                may_view.wait();
                view = get(culvert_array_slice, x, 0, 1, 9, 1);
                has_viewed.count_down();
                is_closed.wait();
                EXPECT_EQ(get(culvert_blas_asum, own, get(culvert_array_slice, view, 0, 0, 4, 1)), 4);
            },
            {x});
        if (closes_first) ok(culvert_array_close(x));
        may_view.count_down();
        has_viewed.wait();
        culvert_discard(x);
        is_closed.count_down();
        ok(culvert_task_synchronize(task));
        EXPECT_EQ(culvert_is_open(view), 0);
    }
}

TEST_P(Tasks, whatever_uses_an_object_after_a_task_that_changes_it_sees_the_change) {
    culvert_array x = ones(CULVERT_FLOAT64, 4);
    const auto matrix = [&](double value) { return place(CULVERT_FLOAT64, {1, 1}, Numbers{value}); };
    culvert_array b = place(CULVERT_FLOAT64, {1}, Numbers{12});
    culvert_factorization f = get(culvert_solver_factor_dense, stream, matrix(1), CULVERT_METHOD_AUTO, nullptr);
    const auto check = [&](culvert_stream on, double value) {
        EXPECT_EQ(get(culvert_blas_asum, on, x), 4 * value);
        EXPECT_NEAR(get(culvert_blas_asum, on, get(culvert_solver_solve, on, f, b, nullptr)), 12 / value, 1e-12);
    };
    const auto slowly = [](const Work& work) {
        return [=](culvert_stream own) {
            std::this_thread::sleep_for(10ms);
            work(own);
        };
    };
    for (const double value : {2, 3, 4}) {
        // An earlier task's own tasks come before the change, however late they start.
        const auto before = [&, value](culvert_stream own) { check(own, value - 1); };
        start(slowly([&, before](culvert_stream) { ok(culvert_task_synchronize(start(before, {x, f}))); }), {x, f});
        start(slowly([=](culvert_stream own) { ok(culvert_array_fill(own, culvert_real(value), x)); }), {}, x);
        start(slowly([=, a = matrix(value)](culvert_stream own) { ok(culvert_solver_refactor_dense(own, a, f)); }), {},
              f);
        if (value == 3) ok(culvert_task_synchronize(start([&](culvert_stream own) { check(own, value); }, {x, f})));
        if (value == 4) {
            Outcome total;
            ok(culvert_blas_asum_async(stream, x, Outcome::call_with, &total, Outcome::release));
            EXPECT_TRUE(total.succeeded() && total.result.real == 16);
        }
        check(stream, value);
    }
}

TEST_P(Tasks, cancelling_stops_the_tasks_on_its_stream_and_no_others) {
    culvert_array x = ones(CULVERT_FLOAT32, 9);
    std::latch have_begun(2);
    std::latch may_go(1);
    culvert_task apart = nullptr;
    culvert_task task = start([&](culvert_stream own) {
        apart = start([&](culvert_stream on) {
            have_begun.count_down();
            may_go.wait();
            EXPECT_EQ(get(culvert_blas_nrm2, on, x), 3);
        });
        std::swap(stream, own);
        culvert_task within = start([&](culvert_stream on) {
            have_begun.count_down();
            culvert_status status = CULVERT_OK;
            for (double length = 0; status == CULVERT_OK;) status = culvert_blas_nrm2(on, x, &length);
            EXPECT_EQ(status, CULVERT_CANCELLED);
            may_go.count_down();
        });
        stream = own;
        may_go.wait();
        ok(culvert_task_close(within));
    });
    have_begun.wait();
    culvert_task_cancel(task);
    std::ignore = culvert_task_synchronize(task);
    ok(culvert_task_synchronize(apart));
}

TEST_P(Tasks, many_tasks_that_start_and_await_others_all_end) {
    std::atomic<int> ended = 0;
    std::vector<culvert_task> tasks(100);
    for (culvert_task& task : tasks) {
        task = start([&](culvert_stream /*own*/) {
            ok(culvert_task_synchronize(start([&](culvert_stream /*own*/) { ++ended; })));
        });
    }
    for (culvert_task task : tasks) ok(culvert_task_synchronize(task));
    EXPECT_EQ(ended, 100);
}

TEST_P(Tasks, cancelling_stops_each_long_call_at_any_moment_and_leaves_all_usable) {
    for (const auto& [name, call] : long_calls()) {
        SCOPED_TRACE(name);
        ok(call(stream));
        const int64_t objects = get(culvert_context_count, context, CULVERT_KIND_ANY);
        const int64_t errors = get(culvert_metric_read, nullptr, CULVERT_METRIC_ERRORS);
        for (int turn = 0; turn < 6; ++turn) {
            std::latch has_begun(1);
            culvert_status status = CULVERT_OK;
            culvert_task task = start([&](culvert_stream own) {
                has_begun.count_down();
                while (status == CULVERT_OK) status = call(own);
            });
            has_begun.wait();
            std::this_thread::sleep_for(std::chrono::microseconds(generator() % 10000));
            culvert_task_cancel(task);
            ok(culvert_task_synchronize(task));
            ok(culvert_task_close(task));
            EXPECT_EQ(status, CULVERT_CANCELLED);
        }
        ok(call(stream));
        EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_ANY), objects);
        EXPECT_EQ(get(culvert_metric_read, nullptr, CULVERT_METRIC_ERRORS), errors);
    }
}

TEST_P(Tasks, closing_its_context_stops_a_task) {
    culvert_context other = get(culvert_context_open, device);
    culvert_array x = ones(CULVERT_FLOAT32, 9);
    const culvert_stream own_stream = std::exchange(stream, get(culvert_context_stream, other));
    std::latch has_begun(1);
    culvert_task task = start([&](culvert_stream own) {
        has_begun.count_down();
        while (culvert_blas_scal(own, culvert_real(1), x) == CULVERT_OK) std::this_thread::yield();
    });
    stream = own_stream;
    Outcome outcome;
    ok(culvert_task_on_completion(task, Outcome::call, &outcome, Outcome::release));
    has_begun.wait();
    ok(culvert_context_close(other));
    EXPECT_TRUE(outcome.wait());
    culvert_task_cancel(task);
}

TEST_P(Tasks, an_interrupt_stops_a_long_call_but_no_short_one) {
    const Triplets grid = Triplets::laplacian(100);
    culvert_sparse a = sparse(CULVERT_FLOAT64, grid);
    culvert_array b = ones(CULVERT_FLOAT64, grid.rows);
    culvert_array x = create(CULVERT_FLOAT64, {grid.rows});
    EXPECT_EQ(get(culvert_blas_asum, stream, b), 10000);
    const auto dawdle = [](void* /*user*/, int64_t /*steps*/, double /*residual*/) {
        std::this_thread::sleep_for(5ms);
        return culvert_bool{1};
    };
    int64_t steps = 0;
    double residual = 0;
    culvert_threads_interrupt_with([] { return culvert_bool{1}; });
    EXPECT_FAILS(culvert_solver_iterate(stream, CULVERT_ITERATION_CG, a, b, nullptr, nullptr, dawdle, nullptr, nullptr,
                                        x, &steps, &residual),
                 CULVERT_CANCELLED, "");
    EXPECT_EQ(culvert_array_fill(stream, culvert_real(2), b), CULVERT_OK);
    culvert_threads_interrupt_with(nullptr);
    EXPECT_EQ(get(culvert_blas_asum, stream, b), 20000);
}

TEST_P(Tasks, a_callback_that_blocks_holds_up_neither_the_stream_nor_a_task) {
    std::latch may_go(1);
    Outcome blocked;
    blocked.inside = [&] { may_go.wait(); };
    culvert_array x = ones(CULVERT_FLOAT32, 9);
    ok(culvert_blas_nrm2_async(stream, x, Outcome::call_with, &blocked, Outcome::release));
    ok(culvert_array_fill(stream, culvert_real(2), x));
    ok(culvert_stream_synchronize(stream));
    ok(culvert_task_synchronize(start([&](culvert_stream own) { EXPECT_EQ(get(culvert_blas_nrm2, own, x), 6); })));
    may_go.count_down();
    EXPECT_TRUE(blocked.succeeded() && blocked.result.real == 3);
}

TEST_P(Tasks, every_budget_of_threads_gives_the_same_product_to_many_callers) {
    const Numbers values = random(CULVERT_FLOAT64, 400 * 400);
    culvert_array a = place(CULVERT_FLOAT64, {400, 400}, values);
    Numbers row(400);
    for (size_t k = 0; k < values.size(); ++k) row[k % 400] += values[k / 400] * values[k];
    for (const int threads : {1, 3, 16, 0}) {
        ok(culvert_thread_budget_set(threads));
        EXPECT_TRUE(threads == 0 || get(culvert_thread_budget_get) == threads);
        std::vector<culvert_array> products(8);
        std::vector<culvert_task> tasks;
        tasks.reserve(products.size());
        for (culvert_array& c : products)
            tasks.push_back(start([&](culvert_stream own) { c = get(culvert_blas_gemm, own, a, a, nullptr); }));
        for (culvert_task task : tasks) ok(culvert_task_synchronize(task));
        for (culvert_array c : products) EXPECT_TRUE(close_to(read(get(culvert_array_index, c, 0, 0)), row, 1e-13));
    }
    EXPECT_FAILS(culvert_thread_budget_set(-1), CULVERT_INVALID_ARGUMENT, "from 1 to 1024");
}

}  // namespace
