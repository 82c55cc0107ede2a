// The log, metrics, profiles, call sites and a context's memory limit.
#include <fstream>
#include <latch>
#include <mutex>
#include <sstream>

#include "harness.hpp"

namespace {

bool has(std::string_view text, std::string_view words) { return text.find(words) != std::string_view::npos; }

/// Keeps the messages of the log for as long as it lives.
class Journal {
public:
    explicit Journal(
        culvert_log_level least = CULVERT_LOG_DEBUG, std::function<void()> inside = [] {})
        : inside_(std::move(inside)), logger_(get(culvert_logger_open, least, take, this, nullptr)) {}
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    ~Journal() {
        culvert_discard(logger_);
        culvert_bool done = 0;
        culvert_log_flush(60, &done);
    }

    std::string text() {
        EXPECT_EQ(get(culvert_log_flush, 60.0), 1);
        const std::scoped_lock lock(mutex_);
        return lines_;
    }

private:
    static void take(void* user, culvert_log_level /*level*/, const char* message) {
        auto& self = *static_cast<Journal*>(user);
        self.inside_();
        const std::scoped_lock lock(self.mutex_);
        self.lines_.append(message).append("\n");
    }

    std::function<void()> inside_;
    std::mutex mutex_;
    std::string lines_;
    culvert_logger logger_;
};

class Oversight : public OnDevice {
protected:
    struct Row {
        int64_t is_label, calls, device_time, host_time, bytes, waits, wait_time;
    };

    static std::map<std::string, Row> rows_of(culvert_profile profile) {
        std::map<std::string, Row> rows;
        std::istringstream lines(get(culvert_profile_rows, profile));
        std::string name;
        for (Row r{};
             lines >> r.is_label >> r.calls >> r.device_time >> r.host_time >> r.bytes >> r.waits >> r.wait_time;)
            if (std::getline(lines, name)) rows[name.substr(1)] = r;
        return rows;
    }

    static culvert_status allocate(culvert_context owner, int64_t bytes, culvert_array* made) {
        return culvert_array_create(get(culvert_context_stream, owner), CULVERT_INT8, &bytes, 1, nullptr, made);
    }

    int64_t metric(culvert_metric which) { return get(culvert_metric_read, device, which); }
};
ON_EVERY_DEVICE(Oversight);

TEST_P(Oversight, a_change_of_method_is_logged_at_the_debug_level_only) {
    Journal debug;
    Journal warnings(CULVERT_LOG_WARNING);
    get(culvert_solver_factor_sparse, stream, sparse(CULVERT_FLOAT64, Triplets::from_rows({{1, 2}, {2, 1}})),
        CULVERT_METHOD_AUTO, nullptr);
    EXPECT_PRED2(has, debug.text(), "changes to LDL");
    EXPECT_EQ(warnings.text(), "");
}

TEST_P(Oversight, a_compile_is_logged_and_counted) {
    Journal journal;
    const int64_t before = get(culvert_metric_read, nullptr, CULVERT_METRIC_COMPILES);
    const std::string source =
        "kernel void k(global uint* x) { *x = " + std::to_string(std::random_device()()) + "u; }";
    culvert_program program = nullptr;
    if (culvert_program_create(stream, CULVERT_LANGUAGE_OPENCL, source.c_str(), &program) != CULVERT_OK ||
        culvert_program_build(program, nullptr) == CULVERT_UNAVAILABLE)
        GTEST_SKIP() << culvert_error_message();
    EXPECT_GT(get(culvert_metric_read, nullptr, CULVERT_METRIC_COMPILES), before);
    EXPECT_GT(get(culvert_metric_read, nullptr, CULVERT_METRIC_COMPILE_NANOSECONDS), 0);
    EXPECT_PRED2(has, journal.text(), "ms to compile");
}

TEST_P(Oversight, a_logger_that_blocks_and_calls_culvert_holds_no_work_up) {
    culvert_array x = ones(CULVERT_FLOAT32, 9);
    std::latch may_go(1);
    Journal journal(CULVERT_LOG_DEBUG, [&] {
        may_go.wait();
        EXPECT_EQ(get(culvert_blas_nrm2, stream, x), 3);
        ok(culvert_context_close(get(culvert_context_open, device)));
    });
    for (int i = 0; i < 3000; ++i) ok(culvert_log_debug(("line " + std::to_string(i)).c_str()));
    EXPECT_EQ(get(culvert_blas_nrm2, stream, x), 3);
    ok(culvert_context_close(get(culvert_context_open, device)));
    EXPECT_EQ(get(culvert_log_flush, 0.01), 0);
    may_go.count_down();
    EXPECT_PRED2(has, journal.text(), "line 0\nline 1\n");
    EXPECT_EQ(get(culvert_log_flush, INFINITY), 1);
    EXPECT_PRED2(has, journal.text(), "were dropped, because a logger was slow\n");
    ok(culvert_log_debug("the last"));
    EXPECT_PRED2(has, journal.text(), "the last\n");
}

TEST_P(Oversight, metrics_follow_memory_transfers_objects_and_errors) {
    std::vector<int8_t> host(1 + generator() % 3'000'000);
    const int64_t used = metric(CULVERT_METRIC_MEMORY_USED);
    const int64_t up = metric(CULVERT_METRIC_BYTES_UPLOADED);
    const int64_t down = metric(CULVERT_METRIC_BYTES_DOWNLOADED);
    const int64_t objects = get(culvert_metric_read, nullptr, CULVERT_METRIC_LIVE_OBJECTS);
    const int64_t errors = get(culvert_metric_read, nullptr, CULVERT_METRIC_ERRORS);
    culvert_array x = nullptr;
    ok(allocate(context, std::ssize(host), &x));
    ok(culvert_array_upload(stream, CULVERT_INT8, host.data(), host.size(), x));
    for (int i = 0; i < 2; ++i) ok(culvert_array_download(stream, x, CULVERT_INT8, host.data(), host.size()));
    EXPECT_NE(culvert_array_fill(stream, culvert_real(1), nullptr), CULVERT_OK);

    EXPECT_GE(metric(CULVERT_METRIC_MEMORY_USED) - used, std::ssize(host));
    EXPECT_GE(metric(CULVERT_METRIC_MEMORY_RESERVED), metric(CULVERT_METRIC_MEMORY_USED));
    EXPECT_EQ(metric(CULVERT_METRIC_BYTES_UPLOADED) - up, std::ssize(host));
    EXPECT_EQ(metric(CULVERT_METRIC_BYTES_DOWNLOADED) - down, 2 * std::ssize(host));
    EXPECT_EQ(get(culvert_metric_read, nullptr, CULVERT_METRIC_LIVE_OBJECTS), objects + 1);
    EXPECT_EQ(get(culvert_metric_read, nullptr, CULVERT_METRIC_ERRORS), errors + 1);
    int64_t place = 0;
    while (get(culvert_metric_device, place) != device) ASSERT_NE(get(culvert_metric_device, place++), nullptr);
}

TEST_P(Oversight, a_profile_counts_the_calls_of_its_own_context_and_scopes) {
    culvert_array a = place(CULVERT_FLOAT32, {64, 64}, random(CULVERT_FLOAT32, 4096));
    culvert_array x = ones(CULVERT_FLOAT32, 1000);
    culvert_context other = get(culvert_context_open, device);
    culvert_profile profile = get(culvert_profile_open, context);
    culvert_stream scope = get(culvert_context_stream, get(culvert_context_open_scope, stream));
    const auto calls = static_cast<int64_t>(300 + generator() % 300);
    culvert_label label = get(culvert_label_open, stream, "products");
    for (int64_t i = 0; i < calls; ++i) get(culvert_blas_gemm, i % 2 == 0 ? stream : scope, a, a, nullptr);
    ok(culvert_label_close(label));
    get(culvert_blas_nrm2, stream, x);
    get(culvert_blas_asum, get(culvert_context_stream, other), x);

    auto rows = rows_of(profile);
    EXPECT_EQ(rows["blas.gemm"].calls, calls);
    EXPECT_GE(rows["blas.gemm"].bytes, calls * 2 * 4096 * 4);
    EXPECT_EQ(rows["blas.gemm"].waits, 0);
    EXPECT_GT(rows["blas.gemm"].device_time, 0);
    EXPECT_GE(1.01 * static_cast<double>(rows["products"].device_time), rows["blas.gemm"].device_time);
    EXPECT_EQ(rows["products"].is_label, 1);
    EXPECT_EQ(rows["blas.nrm2"].bytes, 4000);
    EXPECT_EQ(rows["blas.nrm2"].waits, on("cpu") ? 0 : 1);
    EXPECT_FALSE(rows.contains("blas.asum"));
    EXPECT_PRED2(has, get(culvert_profile_table, profile), "label products");
    ok(culvert_context_close(other));
}

TEST_P(Oversight, a_profile_leaves_graphs_working_and_a_label_stays_text_in_its_trace) {
    culvert_array x = ones(CULVERT_FLOAT32, 4);
    culvert_profile profile = get(culvert_profile_open, context);
    culvert_label label = get(culvert_label_open, stream, "\"}],\\\n\x1b\xff\u00e9");
    ok(culvert_graph_begin(stream, nullptr));
    ok(culvert_blas_scal(stream, culvert_real(2), x));
    ok(culvert_label_close(get(culvert_label_open, stream, "inside")));
    ok(culvert_graph_replay(stream, get(culvert_graph_end, stream)));
    ok(culvert_label_close(label));
    EXPECT_EQ(read(x), Numbers(4, 2));
    EXPECT_EQ(rows_of(profile)["graph.replay"].calls, 1);

    const std::string path = temporary("trace.json");
    ok(culvert_profile_write_trace(profile, path.c_str()));
    const std::string trace = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    EXPECT_PRED2(has, trace, "\"name\":\"\\\"}],\\\\\\n\\u001b\ufffd\u00e9\"");
    EXPECT_FALSE(has(get(culvert_profile_table, profile), "\x1b"));
    EXPECT_FAILS(culvert_label_open(stream, std::string(1025, 'x').c_str(), &label), CULVERT_INVALID_ARGUMENT, "1024");
    EXPECT_FAILS(culvert_profile_write_trace(profile, (path + "/inside").c_str()), CULVERT_IO_ERROR, "inside");
}

TEST_P(Oversight, a_memory_limit_binds_a_context_and_its_scopes_and_no_other) {
    culvert_context request = get(culvert_context_open_scope, stream);
    culvert_context inner = get(culvert_context_open_scope, get(culvert_context_stream, request));
    ok(culvert_context_set_memory_limit(request, 1000));
    culvert_array first = nullptr;
    culvert_array second = nullptr;
    ok(allocate(inner, 600, &first));
    EXPECT_FAILS(allocate(request, 600, &second), CULVERT_OUT_OF_MEMORY, "its memory limit is");
    EXPECT_FAILS(allocate(inner, 1001, &second), CULVERT_OVER_BUDGET, "its memory limit is");
    ok(allocate(context, 5000, &second));
    EXPECT_EQ(get(culvert_context_memory_used, request), 600);
    EXPECT_EQ(get(culvert_context_memory_used, context), 5600);
    ok(culvert_context_keep(inner, first));
    ok(culvert_context_keep(request, first));
    ok(allocate(inner, 1000, &second));
    ok(culvert_context_close(request));
    EXPECT_EQ(get(culvert_context_memory_used, context), 5600);
    EXPECT_FAILS(culvert_context_set_memory_limit(context, 0), CULVERT_INVALID_ARGUMENT, "positive");
}

TEST_P(Oversight, a_solve_under_any_memory_limit_is_right_or_refused_and_gives_its_memory_back) {
    const Triplets grid = Triplets::laplacian(30);
    culvert_sparse a = sparse(CULVERT_FLOAT64, grid);
    culvert_array b = ones(CULVERT_FLOAT64, grid.rows);
    std::map<culvert_status, int> outcomes;
    for (int64_t limit = 1000; limit < 1'000'000'000; limit *= 2) {
        culvert_context scope = get(culvert_context_open_scope, stream);
        culvert_stream inside = get(culvert_context_stream, scope);
        const int64_t before = get(culvert_context_memory_used, context);
        ok(culvert_context_set_memory_limit(scope, limit));
        culvert_factorization factors = nullptr;
        culvert_array x = nullptr;
        culvert_status status = culvert_solver_factor_sparse(inside, a, CULVERT_METHOD_AUTO, nullptr, &factors);
        if (status == CULVERT_OK) status = culvert_solver_solve(inside, factors, b, nullptr, &x);
        EXPECT_TRUE(status != CULVERT_OK || close_to(grid.times(read(x)), Numbers(grid.rows, 1), 1e-11));
        EXPECT_LE(get(culvert_context_memory_used, scope), limit);
        ++outcomes[status == CULVERT_OVER_BUDGET ? CULVERT_OUT_OF_MEMORY : status];
        ok(culvert_context_close(scope));
        EXPECT_EQ(get(culvert_context_memory_used, context), before);
    }
    EXPECT_TRUE(outcomes.size() == 2 && outcomes[CULVERT_OK] > 0 && outcomes[CULVERT_OUT_OF_MEMORY] > 0);
}

TEST_P(Oversight, call_sites_say_who_holds_the_most) {
    culvert_call_sites_set(1);
    culvert_array made = nullptr;
    for (int i = 0; i < 3; ++i) {
        ok(allocate(get(culvert_context_open_scope, stream), 1 << 20, &made));
        ok(culvert_call_site_set(made, "Cache.java:12"));
    }
    ok(allocate(context, 1 << 10, &made));
    const std::string live = get(culvert_context_describe_live, context);
    ok(culvert_context_set_memory_limit(context, 4 << 20));
    EXPECT_FAILS(allocate(context, 2 << 20, &made), CULVERT_OUT_OF_MEMORY, "in 3 objects from Cache.java:12");
    culvert_call_sites_set(0);
    ok(culvert_context_set_memory_limit(context, INT64_MAX));
    EXPECT_PRED2(has, live.substr(0, live.find('\n')), "MiB in 3 objects from Cache.java:12");
    EXPECT_PRED2(has, live, "KiB in 1 object from " + own_program() + "+0x");
}

}  // namespace
