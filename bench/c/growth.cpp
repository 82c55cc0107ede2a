// How a job's CPU time and memory grow when it is ten times as large. Usage: bench-growth [JOB...]
#include <culvert/culvert.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

namespace {

void ok(culvert_status status) {
    if (status != CULVERT_OK) throw std::runtime_error(culvert_error_message());
}

template <class T>
T made(auto function, auto... arguments) {
    T result{};
    ok(function(arguments..., &result));
    return result;
}

struct Place {
    culvert_context context = made<culvert_context>(culvert_context_open, nullptr);
    culvert_stream stream = made<culvert_stream>(culvert_context_stream, context);

    [[nodiscard]] culvert_array ones(std::vector<int64_t> shape) const {
        auto* x =
            made<culvert_array>(culvert_array_create, stream, CULVERT_FLOAT64, shape.data(), shape.size(), nullptr);
        ok(culvert_array_fill(stream, culvert_real(1), x));
        return x;
    }
};

struct Entries {
    int64_t size = 0;
    std::vector<int64_t> rows;
    std::vector<int64_t> columns;
    std::vector<double> values;

    void add(int64_t row, int64_t column, double value) {
        size = std::max(size, std::max(row, column) + 1);
        rows.push_back(row);
        columns.push_back(column);
        values.push_back(value);
    }

    [[nodiscard]] culvert_sparse assemble(const Place& at) const {
        const size_t bytes = values.size() * 8;
        return made<culvert_sparse>(culvert_sparse_from_coo, at.stream, size, size, CULVERT_INT64, rows.data(), bytes,
                                    columns.data(), bytes, CULVERT_FLOAT64, values.data(), bytes, nullptr);
    }
};

// The 5-point Laplacian of a grid of n points, with rows of a width.
Entries grid(int64_t n, int64_t width) {
    Entries entries;
    for (int64_t i = 0; i < n; ++i) {
        entries.add(i, i, 4);
        for (const int64_t j : {i % width > 0 ? i - 1 : -1, i - width}) {
            if (j < 0) continue;
            entries.add(i, j, -1);
            entries.add(j, i, -1);
        }
    }
    return entries;
}

// One row and one column are full, and come in falling order: the worst case of whatever is quadratic in a row.
Entries arrow(int64_t n) {
    Entries entries;
    entries.add(0, 0, static_cast<double>(n));
    for (int64_t i = n - 1; i > 0; --i) {
        entries.add(i, i, 2);
        entries.add(0, i, 1);
        entries.add(i, 0, 1);
    }
    return entries;
}

// A job prepares its input, and returns the part that is measured.
using Work = std::function<void()>;

Work arrays(const Place& at, int64_t n) {
    return [=] {
        std::vector<culvert_array> all(n);
        for (culvert_array& x : all) x = at.ones({4});
        for (culvert_array x : all) ok(culvert_array_close(x));
    };
}

Work views(const Place& at, int64_t n) {
    return [=, whole = at.ones({n})] {
        culvert_array view = whole;
        for (int64_t left = n; left > 1; --left) view = made<culvert_array>(culvert_array_slice, view, 0, 1, left, 1);
        ok(culvert_array_close(whole));
    };
}

Work scopes(const Place& at, int64_t n) {
    return [=] {
        auto* outer = made<culvert_context>(culvert_context_open_scope, at.stream);
        culvert_context inner = outer;
        for (int64_t i = 0; i < n; ++i)
            inner =
                made<culvert_context>(culvert_context_open_scope, made<culvert_stream>(culvert_context_stream, inner));
        ok(culvert_context_close(outer));
    };
}

Work operations(const Place& at, int64_t n) {
    return [=, whole = at.ones({n, 4})] {
        for (int64_t i = 0; i < n; ++i) {
            auto* row = made<culvert_array>(culvert_array_index, whole, 0, i);
            ok(culvert_blas_scal(at.stream, culvert_real(2), row));
        }
    };
}

// Twice, so that the second time takes the queues that the first gave back.
Work streams(const Place& at, int64_t n) {
    return [=, x = at.ones({4})] {
        std::vector<culvert_stream> all(n);
        for (int round = 0; round < 2; ++round) {
            for (culvert_stream& stream : all) {
                stream = made<culvert_stream>(culvert_stream_create, at.context, nullptr);
                ok(culvert_array_fill(stream, culvert_real(2), x));
            }
            for (culvert_stream stream : all) ok(culvert_stream_close(stream));
        }
    };
}

Work readers(const Place& at, int64_t n) {
    return [=, x = at.ones({4})] {
        for (int64_t i = 0; i < n; ++i)
            made<culvert_array>(culvert_array_convert, made<culvert_stream>(culvert_stream_create, at.context, nullptr),
                                x, CULVERT_FLOAT32);
    };
}

Work graph(const Place& at, int64_t n) {
    return [=] {
        ok(culvert_graph_begin(at.stream, nullptr));
        for (int64_t i = 0; i < n; ++i) std::ignore = at.ones({4});
        auto* recorded = made<culvert_graph>(culvert_graph_end, at.stream);
        for (int i = 0; i < 3; ++i) ok(culvert_graph_replay(at.stream, recorded));
    };
}

Work file(const Place& at, int64_t n) {
    const std::string path = std::filesystem::temp_directory_path() / ("culvert-growth-" + std::to_string(getpid()));
    auto* matrix = grid(n, 100).assemble(at);
    ok(culvert_io_write_sparse(at.stream, matrix, path.c_str(), nullptr));
    return [=] {
        made<culvert_sparse>(culvert_io_read_sparse, at.stream, path.c_str(), CULVERT_FLOAT64, nullptr);
        std::filesystem::remove(path);
    };
}

Work assembly(const Place& at, Entries entries) {
    return [=, entries = std::move(entries)] { std::ignore = entries.assemble(at); };
}

Work solve(const Place& at, const Entries& entries, culvert_method method) {
    return [=, a = entries.assemble(at), b = at.ones({entries.size})] {
        auto* factors = made<culvert_factorization>(culvert_solver_factor_sparse, at.stream, a, method, nullptr);
        made<culvert_array>(culvert_solver_solve, at.stream, factors, b, nullptr);
    };
}

Work formula(const Place& at, int64_t n) {
    std::string sum = "x";
    for (int64_t i = 1; i < n; ++i) sum += "+x";
    return [=, x = at.ones({1000})] {
        const culvert_scalar bound = culvert_on_device(x);
        for (int i = 0; i < 500; ++i)
            made<culvert_scalar>(culvert_kernel_total, at.stream, CULVERT_REDUCTION_SUM, sum.c_str(), "x", &bound, 1,
                                 nullptr);
    };
}

struct Job {
    const char* name;
    int64_t usual;
    Work (*prepare)(const Place&, int64_t);
};

constexpr auto jobs = std::to_array<Job>({
    {"arrays", 20'000, arrays},
    {"views", 20'000, views},
    {"scopes", 20'000, scopes},
    {"operations", 20'000, operations},
    {"streams", 2'000, streams},
    {"readers", 2'000, readers},
    {"graph", 5'000, graph},
    {"file", 50'000, file},
    {"assembly/grid", 100'000, [](const Place& at, int64_t n) { return assembly(at, grid(n, 100)); }},
    {"assembly/arrow", 100'000, [](const Place& at, int64_t n) { return assembly(at, arrow(n)); }},
    {"cholesky/strip", 10'000,
     [](const Place& at, int64_t n) { return solve(at, grid(n, 10), CULVERT_METHOD_CHOLESKY); }},
    {"cholesky/arrow", 10'000, [](const Place& at, int64_t n) { return solve(at, arrow(n), CULVERT_METHOD_CHOLESKY); }},
    {"cholesky/square", 10'000,
     [](const Place& at, int64_t n) {
         return solve(at, grid(n, std::llround(std::sqrt(n))), CULVERT_METHOD_CHOLESKY);
     }},
    {"lu/strip", 10'000, [](const Place& at, int64_t n) { return solve(at, grid(n, 10), CULVERT_METHOD_LU); }},
    {"qr/strip", 5'000, [](const Place& at, int64_t n) { return solve(at, grid(n, 10), CULVERT_METHOD_QR); }},
    {"formula", 50, formula},
});

struct Cost {
    double milliseconds;
    double mebibytes;
};

double status_mebibytes(const std::string& field) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(field)) return std::stod(line.substr(field.size())) / 1024;
    }
    throw std::runtime_error("the process's status has no " + field);
}

Cost measure(const Job& job, int64_t n) {
    const Place at;
    // A small run loads the libraries and compiles the kernels.
    job.prepare(at, job.usual / 10)();
    const Work work = job.prepare(at, n);
    ok(culvert_stream_synchronize(at.stream));
    malloc_trim(0);
    // This starts the peak of resident memory anew.
    if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush))
        throw std::runtime_error("cannot reset the peak");
    const double resident = status_mebibytes("VmRSS:");
    const std::clock_t start = std::clock();
    work();
    ok(culvert_stream_synchronize(at.stream));
    return {1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, status_mebibytes("VmHWM:") - resident};
}

// The least of three runs, each in a new process, since a device keeps queues and memory for the next job.
Cost least_cost(const Job& job, int64_t n) {
    static auto* const reported =
        static_cast<Cost*>(mmap(nullptr, sizeof(Cost), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    Cost least{INFINITY, INFINITY};
    for (int run = 0; run < 3; ++run) {
        const pid_t child = fork();
        if (child == 0) {
            *reported = measure(job, n);
            _exit(0);
        }
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
            throw std::runtime_error(std::string(job.name) + " failed");
        least = {std::min(least.milliseconds, reported->milliseconds), std::min(least.mebibytes, reported->mebibytes)};
    }
    return least;
}

}  // namespace

int main(int count, char** words) try {
    const std::vector<std::string> wanted(words + 1, words + count);
    for (const std::string& name : wanted) {
        if (std::ranges::count(jobs, name, &Job::name) == 0) throw std::runtime_error("there is no job " + name);
    }
    std::puts("job\tsize\tms\tms at 10×\tratio\tMiB\tMiB at 10×");
    for (const Job& job : jobs) {
        if (!wanted.empty() && std::ranges::count(wanted, job.name) == 0) continue;
        std::fflush(stdout);
        const Cost usual = least_cost(job, job.usual);
        const Cost large = least_cost(job, 10 * job.usual);
        std::printf("%s\t%ld\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f\n", job.name, job.usual, usual.milliseconds,
                    large.milliseconds, large.milliseconds / usual.milliseconds, usual.mebibytes, large.mebibytes);
    }
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
