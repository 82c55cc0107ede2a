// Running the jobs of line_jobs.hpp.
#pragma once

#include "compute/job.hpp"
#include "dnn/line_jobs.hpp"

namespace culvert::dnn {

/// Whether those jobs should take so many lines of a length. A few long ones would leave most of a GPU idle.
inline bool suits_line_jobs(const Operation& op, int64_t count, int64_t length) {
    return !op.device().is_host() && count > 0 && length > 0 && length <= (count >= 32 ? 65536 : 32768);
}

/// Runs the job that make<T>(line_job) gives, for elements of a type.
template <class F>
void run_on_lines(Operation& op, Type type, int64_t count, int64_t length, F make) {
    // Each thread gets one batch of loads, or a few where there are lines enough to fill the device.
    const int64_t batch = size_of(type) < 4 ? 8 : 4;
    const int64_t each = count * length > 1 << 21 && length > 256 ? 16 : batch;
    const int bits = std::min<int>(std::bit_width<uint64_t>(divide_up(length, each) - 1), 10);
    const int threads = bits > 5 ? 1 << bits : 256;
    dispatch_real(type, [&]<class T>() {
        run_teams(op, divide_up(count << bits, threads),
                  make.template operator()<T>(LineJob{count, static_cast<int>(length), bits}), sizeof(LineJob::Shared),
                  threads);
    });
}

}  // namespace culvert::dnn
