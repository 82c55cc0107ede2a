// Sixteen threads make, use, share, close and forget objects for CULVERT_LOAD_SECONDS.
#include <atomic>
#include <deque>
#include <iostream>
#include <mutex>

#include "gauge.hpp"
#include "outcome.hpp"
#include "work.hpp"

namespace {

constexpr int threads = 16;
constexpr int64_t size = 256;

// k times the second difference. For b = k everywhere, x[i] is (i + 1)(size - i)/2.
culvert_sparse second_difference(const Owner& owner, double k) {
    Extents rows;
    Extents columns;
    Doubles values;
    for (int64_t i = 0; i < size; ++i) {
        for (int64_t j = std::max<int64_t>(i - 1, 0); j < std::min(i + 2, size); ++j) {
            rows.push_back(i);
            columns.push_back(j);
            values.push_back(i == j ? 2 * k : -k);
        }
    }
    const size_t bytes = values.size() * 8;
    return get(culvert_sparse_from_coo, owner.stream, size, size, CULVERT_INT64, rows.data(), bytes, columns.data(),
               bytes, CULVERT_FLOAT64, values.data(), bytes, nullptr);
}
constexpr double sum_of_solution = size * (size + 1) * (size + 2) / 12.0;

culvert_factorization cholesky(const Owner& owner, culvert_sparse a) {
    return get(culvert_solver_factor_sparse, owner.stream, a, CULVERT_METHOD_CHOLESKY, nullptr);
}

struct Offer {
    culvert_array array = nullptr;
    double value = 0;
};

// What the threads of one round share.
struct Shared {
    explicit Shared(culvert_stream stream) : owner(stream) {}

    Owner owner;
    culvert_array ones = owner.filled(1, {size});
    culvert_array tally = owner.filled(0, {size});
    culvert_factorization factors = cholesky(owner, second_difference(owner, 1));
    std::atomic<int64_t> turns = 0;
    std::mutex mutex;
    std::array<Offer, 4> offers;
};

void copy_through_a_view(const Owner& scope, double k) {
    // Past what a GPU's queue stages by itself.
    constexpr int64_t count = 1 << 16;
    Doubles values(count);
    for (int64_t i = 0; i < count; ++i) values[i] = k + i;
    culvert_array reversed = get(culvert_array_slice, scope.upload(values, {count}), 0, count - 1, -1, -1);
    ok(culvert_array_download(scope.stream, reversed, CULVERT_FLOAT64, values.data(), count * sizeof(double)));
    for (int64_t i = 0; i < count; ++i) require_near(values[i], k + count - 1 - i);
}

void solve_sparse(const Owner& scope, double k, const Shared& shared) {
    culvert_array b = scope.filled(k, {size});
    culvert_factorization own = cholesky(scope, second_difference(scope, k));
    require_near(scope.sum(get(culvert_solver_solve, scope.stream, own, b, nullptr)), sum_of_solution);
    ok(culvert_factorization_close(own));
    require_near(scope.sum(get(culvert_solver_solve, scope.stream, shared.factors, b, nullptr)), k * sum_of_solution);
}

void replay_a_graph(const Owner& scope, double k) {
    culvert_array x = scope.filled(k, {size});
    culvert_array y = scope.filled(0, {size});
    ok(culvert_graph_begin(scope.stream, nullptr));
    ok(culvert_blas_axpy(scope.stream, culvert_real(2), x, y));
    culvert_graph graph = get(culvert_graph_end, scope.stream);
    ok(culvert_array_close(x));
    for (int i = 0; i < 3; ++i) ok(culvert_graph_replay(scope.stream, graph));
    require_near(scope.sum(y), 6 * k * size);
}

void await_a_callback(const Owner& scope, double k) {
    culvert_array x = scope.filled(k, {size});
    Outcome outcome;
    ok(culvert_blas_dot_async(scope.stream, x, x, Outcome::call_with, &outcome, Outcome::release));
    culvert_discard(x);
    outcome.done.wait();
    ok(outcome.status);
    require_near(outcome.result.real, k * k * size);
}

void outlive_a_mapped_array(const Owner& scope, double k) {
    const Options mapped{{CULVERT_OPTION_MEMORY, CULVERT_MEMORY_MAPPED}};
    culvert_array x = scope.filled(k, {size}, CULVERT_FLOAT64, mapped);
    culvert_lease lease = get(culvert_array_lease, x, 0, -1);
    ok(culvert_array_close(x));
    void* address = nullptr;
    size_t bytes = 0;
    ok(culvert_lease_memory(lease, &address, &bytes));
    require_near(static_cast<const double*>(address)[size - 1], k);
    ok(culvert_lease_close(lease));
}

void serve_a_request(culvert_device device, double k) {
    const Owner request(device);
    culvert_array x = request.upload(Doubles(size, 1), {size});
    culvert_stream side = get(culvert_stream_create, request.context, nullptr);
    ok(culvert_array_fill(side, culvert_real(k), x));
    ok(culvert_stream_wait_for(request.stream, get(culvert_event_record, side)));
    require_near(request.sum(x), k * size);
    // The context closes with this still queued.
    ok(culvert_array_fill(side, culvert_real(0), x));
}

// Closes an array of another thread's, and reads one that another may be closing.
void trade(const Owner& own, int k, Shared& shared) {
    const Offer made{own.filled(k, {size}), static_cast<double>(k)};
    std::unique_lock lock(shared.mutex);
    const Offer replaced = std::exchange(shared.offers[k % 4], made);
    const Offer taken = shared.offers[(k + 1) % 4];
    lock.unlock();
    if (replaced.array != nullptr) ok(culvert_array_close(replaced.array));
    if (taken.array == nullptr) return;
    culvert_scalar dot{};
    const culvert_status status = culvert_blas_dot(own.stream, taken.array, shared.ones, &dot);
    if (status == CULVERT_INVALID_HANDLE && culvert_is_open(taken.array) == 0) return;
    ok(status);
    require_near(dot.real, taken.value * size);
}

void take_a_turn(culvert_device device, const Owner& own, int k, Shared& shared) {
    const Owner scope(own.stream);
    copy_through_a_view(scope, k);
    scope.multiply_and_solve(24, k);
    solve_sparse(scope, k, shared);
    replay_a_graph(scope, k);
    await_a_callback(scope, k);
    outlive_a_mapped_array(scope, k);
    serve_a_request(device, k);
    for (int i = 0; i < 4; ++i) trade(own, k + i, shared);
    // Only Culvert's ordering of the sixteen streams keeps an update from being lost.
    ok(culvert_blas_axpy(own.stream, culvert_real(1), shared.ones, shared.tally));
    ++shared.turns;
}

// A device keeps every queue that it has made, and makes one when all are leased or a few are busy. This makes as many
// as the load can need, so that a late peak does not pass for a leak.
void make_spare_queues(culvert_device device) {
    std::deque<Owner> spares;
    for (int i = 0; i < 3 * threads + 36; ++i) {
        const Owner& spare = spares.emplace_back(device);
        require_near(spare.sum(spare.upload({1}, {1})), 1);
    }
}

}  // namespace

TEST(Sustained, sixteen_threads_get_right_answers_in_flat_memory) {
    using Clock = std::chrono::steady_clock;
    const char* setting = std::getenv("CULVERT_LOAD_SECONDS");
    const std::chrono::duration<double> seconds(std::stod(setting != nullptr ? setting : "4"));
    culvert_device device = device_under_load();
    const Owner main(device);
    std::deque<Owner> owners;
    for (int i = 0; i < threads; ++i) owners.emplace_back(device);
    make_spare_queues(device);

    Gauge gauge(device);
    int64_t turns = 0;
    for (int round = 0; round < Gauge::rounds; ++round) {
        {
            Shared shared(main.stream);
            const auto end = Clock::now() + seconds / Gauge::rounds;
            on_threads(threads, [&](int index) {
                std::minstd_rand numbers(round * threads + index + 1);
                do {
                    take_a_turn(device, owners[index], static_cast<int>(numbers() % 100) + 1, shared);
                } while (Clock::now() < end);
            });
            ASSERT_FALSE(HasFailure());
            EXPECT_EQ(main.sum(shared.tally), shared.turns * size);
            for (const Offer& offer : shared.offers) culvert_discard(offer.array);
            turns += shared.turns;
        }
        for (const Owner& owner : owners) EXPECT_EQ(get(culvert_context_count, owner.context, CULVERT_KIND_ANY), 0);
        gauge.read();
    }
    std::cout << "c: 16 threads took " << turns << " turns in " << seconds.count() << " s on "
              << get(culvert_device_text, device, CULVERT_DEVICE_ID) << '\n';
    // Each queue keeps its last few markers, and a short run leaves those lists still filling.
    gauge.expect_flat(512 << 10);
}
