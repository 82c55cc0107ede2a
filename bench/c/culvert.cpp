// Transfers, small calls, files and the sparse solve, through the C API.
#include "culvert.hpp"

#include <fstream>
#include <numeric>
#include <random>

namespace {

constexpr int64_t file_rows = 1'000'000;
constexpr int64_t file_entries = 10'000'000;

culvert_stream open_stream() {
    culvert_context context = nullptr;
    culvert_stream stream = nullptr;
    ok(culvert_context_open(nullptr, &context));
    ok(culvert_context_stream(context, &stream));
    return stream;
}

// Distinct positions in shuffled order, with the matrix's Frobenius norm in a comment, for readers to check.
void make_file(const std::string& path) {
    std::mt19937_64 generator(1);  // NOLINT(bugprone-random-generator-seed): every run reads the same file.
    std::vector<int64_t> order(file_entries);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, generator);
    std::vector<double> values(file_entries);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution<double>(-1, 1)(generator); });

    std::ofstream file(path);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.precision(16);
    file << std::scientific << "%%MatrixMarket matrix coordinate real general\n% norm "
         << std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0)) << "\n"
         << file_rows << " " << file_rows << " " << file_entries << "\n";
    for (const int64_t e : order) {
        const int64_t row = e % file_rows;
        file << row + 1 << " " << (row * 7919 + e / file_rows * 99991) % file_rows + 1 << " " << values[e] << "\n";
    }
    file.close();
}

// The last number on the first line that starts with a key.
double number_after(const std::string& path, const std::string& key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key)) return std::stod(line.substr(key.size()));
    }
    throw std::runtime_error(path + " has no " + key);
}

void read(const std::string& path) {
    culvert_stream stream = open_stream();
    culvert_sparse a = nullptr;
    const auto work = [&] {
        ok(culvert_io_read_sparse(stream, path.c_str(), CULVERT_ANY_TYPE, nullptr, &a));
        ok(culvert_stream_synchronize(stream));
    };
    const auto check = [&] {
        double norm = 0;
        ok(culvert_sparse_norm(stream, a, CULVERT_NORM_FROBENIUS, &norm));
        demand(std::fabs(norm / number_after(path, "% norm") - 1) < 1e-9, "the matrix is wrong");
        ok(culvert_sparse_close(a));
    };

    std::ofstream("/proc/self/clear_refs") << "5";  // Forgets the peak so far.
    const double resident = number_after("/proc/self/status", "VmRSS:");
    work();
    const double peak = 1024 * (number_after("/proc/self/status", "VmHWM:") - resident);
    const double own = 12.0 * file_entries + 4.0 * file_rows;
    std::fprintf(stderr, "read: peak memory is %.0f MB, %.2f times the matrix's own\n", peak / 1e6, peak / own);
    check();
    print_row("read", "c", median(5, work, check));
}

void solve(const std::string& name) {
    culvert_stream stream = open_stream();
    const Laplacian grid(size_in(name));
    const int64_t size = grid.size;
    culvert_sparse a = upload(stream, grid);
    culvert_array b = nullptr;
    ok(culvert_array_create(stream, CULVERT_FLOAT64, &size, 1, nullptr, &b));
    ok(culvert_array_fill(stream, culvert_real(1), b));
    culvert_array x = nullptr;
    const auto work = [&] {
        culvert_factorization factors = nullptr;
        ok(culvert_solver_factor_sparse(stream, a, CULVERT_METHOD_CHOLESKY, nullptr, &factors));
        ok(culvert_solver_solve(stream, factors, b, nullptr, &x));
        ok(culvert_factorization_close(factors));
        ok(culvert_stream_synchronize(stream));
    };
    const auto check = [&] {
        std::vector<double> solution(size);
        ok(culvert_array_download(stream, x, CULVERT_FLOAT64, solution.data(), 8 * solution.size()));
        ok(culvert_array_close(x));
        grid.check(solution);
    };
    median(1, work, check);
    print_row(name, "c", median(5, work, check));
}

double transfer(const Transfer& job) {
    culvert_stream stream = open_stream();
    culvert_array x = floats(stream, job.bytes / 4);
    const double time = job.time(
        [&](const float* host) {
            ok(culvert_array_upload(stream, CULVERT_FLOAT32, host, job.bytes, x));
            ok(culvert_stream_synchronize(stream));
        },
        [&](float* host) { ok(culvert_array_download(stream, x, CULVERT_FLOAT32, host, job.bytes)); });
    ok(culvert_array_close(x));
    return time;
}

double small_calls(const std::string& name) {
    culvert_stream stream = open_stream();
    const int64_t size = name == "call" ? 0 : name == "dot" ? 1024 : 256;
    culvert_array x = floats(stream, size);
    ok(culvert_array_fill(stream, culvert_real(1), x));
    culvert_scalar sum{};
    const auto scal = [&] { ok(culvert_blas_scal(stream, culvert_real(growth), x)); };
    const auto dot = [&] { ok(culvert_blas_dot(stream, x, x, &sum)); };
    const auto wait = [&] { ok(culvert_stream_synchronize(stream)); };
    double time = 0;
    if (name == "graph") {
        culvert_graph graph = nullptr;
        ok(culvert_graph_begin(stream, nullptr));
        for (int i = 0; i < 100; ++i) scal();
        ok(culvert_graph_end(stream, &graph));
        time = per_call(10, [&] { ok(culvert_graph_replay(stream, graph)); }, wait);
    } else if (name == "allocate") {
        time = per_call(1000, [&] { ok(culvert_array_close(floats(stream, 16 << 20))); }, wait);
    } else {
        time = name == "dot" ? per_call(200, dot, [] {}) : per_call(name == "call" ? 100000 : 1000, scal, wait);
    }
    if (name != "dot") dot();
    check_squares(name, static_cast<double>(size), sum.real);
    return time;
}

}  // namespace

int main(int argc, char** argv) {
    return run_contender(argc, argv, [](const std::string& name, const std::string& file) {
        if (name == "make-file") make_file(file);
        if (name == "read") read(file);
        if (Transfer::is_one(name)) print_row(name, "c", transfer(Transfer(name)));
        if (is_small_call(name)) print_row(name, "c", small_calls(name));
        if (name.starts_with("solve/")) solve(name);
        run_math_case(name);
        run_kernel_case(name);
    });
}
