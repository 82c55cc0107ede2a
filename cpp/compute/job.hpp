// Running jobs, which job_parts.hpp describes.
#pragma once

#include <numeric>
#include <typeinfo>

#include "compute/job_parts.hpp"
#include "compute/team.hpp"
#include "os/host_vector.hpp"
#include "runtime/operation.hpp"
#include "threads/parallel.hpp"

namespace culvert {

inline constexpr size_t largest_job_total = 48;

/// A job with its type taken off.
struct JobKind {
    const char* header;
    const std::type_info& type;
    void (*run_on_host)(const void* job, int64_t items, int64_t shared_bytes);
    bool totals;
    size_t bytes;
    int team_threads = 0;  // A flat loop has no teams.
    int resident_teams = 1;

    /// Every kind that the library can run, as a list, so that a test can compile each for a GPU.
    static inline const JobKind* first = nullptr;
    const JobKind* next = std::exchange(first, this);
};

/// What a back end gets. There is at least one item.
struct JobCall {
    const JobKind& kind;
    std::span<const std::byte> job;
    int64_t items;
    int64_t shared_bytes = 0;
    int threads = 0;  // Of a team on a GPU.
};

/// The CPU's loop over some items. A job that has a quicker one overloads this, in the file that runs it. The job is a
/// copy that no store can alias, so that its fields stay in registers.
template <class Job>
auto run_items(const Job job, int64_t begin, int64_t end) {
    if constexpr (Totalling<Job>) {
        typename Job::Total total{};
        for (int64_t i = begin; i < end; ++i) total = total + job(i);
        return total;
    } else {
        for (int64_t i = begin; i < end; ++i) job(i);
    }
}

template <class Job>
constexpr int64_t grain_of() {
    if constexpr (requires { Job::grain; }) return Job::grain;
    return 16384;
}

template <class Job>
void run_on_host(const void* bytes, int64_t items, int64_t /*shared_bytes*/) {
    constexpr int64_t grain = grain_of<Job>();
    Job job;
    std::memcpy(static_cast<void*>(&job), bytes, sizeof job);
    if (is_skipped(job)) return;
    if constexpr (Totalling<Job>) {
        using Total = typename Job::Total;
        static_assert(sizeof(Total) <= largest_job_total);
        std::vector<Total> parts(divide_up(items, grain));
        parallel_ranges(items, grain,
                        [&](int64_t begin, int64_t end) { parts[begin / grain] = run_items(job, begin, end); });
        job.finish(std::accumulate(parts.begin(), parts.end(), Total{}));
    } else {
        parallel_ranges(items, grain, [&](int64_t begin, int64_t end) { run_items(job, begin, end); });
    }
}

template <class Job>
void run_teams_on_host(const void* bytes, int64_t items, int64_t shared_bytes) {
    if constexpr (requires { Job::needs_warps; }) {
        fail(CULVERT_INTERNAL_ERROR, "a job of ", Job::header, " has no form for the CPU");
    } else {
        parallel_ranges(items, divide_up(items, 256), [&](int64_t begin, int64_t end) {
            Job job;
            std::memcpy(static_cast<void*>(&job), bytes, sizeof job);
            HostVector<std::byte> memory(shared_bytes);
            for (int64_t i = begin; i < end; ++i) job(Solo{memory.data()}, i);
        });
    }
}

template <class Job>
constexpr int resident_teams() noexcept {
    if constexpr (requires { Job::resident; }) return Job::resident;
    return 1;
}

template <class Job>
inline const JobKind job_kind{Job::header, typeid(Job), run_on_host<Job>, Totalling<Job>, sizeof(Job)};

template <Teamed Job>
inline const JobKind job_kind<Job>{Job::header, typeid(Job),  run_teams_on_host<Job>, false,
                                   sizeof(Job), Job::threads, resident_teams<Job>()};

/// Queues a job. With no items nothing runs, not even finish().
template <class Job>
void run_job(Queue& queue, int64_t items, const Job& job) {
    if (items == 0) return;
    queue.run_job({job_kind<Job>, std::as_bytes(std::span(&job, 1)), items});
}

template <class Job>
void run_job(Operation& op, int64_t items, const Job& job) {
    run_job(op.queue(), items, job);
}

/// Queues a team job. On a GPU its teams may be smaller than the job's own, by whole warps.
template <Teamed Job>
void run_teams(Operation& op, int64_t items, const Job& job, int64_t shared_bytes = sizeof(typename Job::Shared),
               int threads = Job::threads) {
    if (items > 0) op.queue().run_job({job_kind<Job>, std::as_bytes(std::span(&job, 1)), items, shared_bytes, threads});
}

/// Runs a job that has a Total and no finish(), and waits for the total.
template <class Job>
typename Job::Total total_of(Operation& op, int64_t items, const Job& job) {
    using Total = typename Job::Total;
    static_assert(sizeof(Total) <= sizeof(Element));
    if (items == 0) return {};
    run_job(op, items, Stored<Job>{job, op.mailbox(Type::uint8).template data<Total>()});
    return op.collect().template as<Total>();
}

template <class T>
Strided<T> strided(const View& vector) {
    return {vector.data<T>(), vector.strides[0], vector.conjugated};
}

template <class T>
Number<T> number(const Coefficient& coefficient) {
    const View* view = coefficient.on_device;
    if (view == nullptr) return {coefficient.element.as<T>(), {}};
    return {T{}, {view->data<T>(), 0, view->conjugated}};
}

}  // namespace culvert
