// What the native contenders share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

inline void demand(bool holds, const std::string& what) {
    if (!holds) throw std::runtime_error(what);
}

/// The median nanoseconds of some runs of `work`. `check` follows each, untimed.
template <class Work, class Check>
double median(int runs, Work work, Check check) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
        check();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

/// The median nanoseconds of `work`, in at least 3 runs and 0.7 s, after 0.3 s of warming up. `prepare` precedes each
/// run, untimed.
template <class Work, class Prepare = void (*)()>
double steady(Work work, Prepare prepare = [] {}) {
    std::vector<double> times;
    for (const auto& [runs, nanoseconds] : {std::pair{1U, 3e8}, std::pair{3U, 7e8}}) {
        times.clear();
        double total = 0;
        while (times.size() < runs || total < nanoseconds) {
            prepare();
            times.push_back(median(1, work, [] {}));
            total += times.back();
        }
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

inline void print_row(const std::string& name, const char* contender, double nanoseconds) {
    std::printf("%s\t%s\t%.1f\n", name.c_str(), contender, nanoseconds);
}

/// The number after a case's slash.
inline int size_in(const std::string& name) { return std::stoi(name.substr(name.find('/') + 1)); }

/// A transfer case: its bytes, and enough runs to take about as long as the others.
struct Transfer {
    explicit Transfer(const std::string& name) : up(name.starts_with("upload")) {
        if (name.find('/') != std::string::npos)
            bytes = int64_t{size_in(name)} << (name.ends_with("MiB") ? 20 : name.ends_with("KiB") ? 10 : 0);
        runs = static_cast<int>(std::clamp<int64_t>((int64_t{1} << 30) / bytes, 11, 3001));
    }

    static bool is_one(const std::string& name) { return name.starts_with("upload") || name.starts_with("download"); }

    /// Times upload(host) or download(host), each of which waits for its copy, and checks a round trip.
    template <class Upload, class Download>
    [[nodiscard]] double time(Upload upload, Download download) const {
        std::vector<float> sent(bytes / 4);
        std::vector<float> received(sent.size());
        for (size_t i = 0; i < sent.size(); ++i) sent[i] = static_cast<float>(i % 1000);
        upload(sent.data());
        download(received.data());
        std::ranges::fill(received, -1);
        const double result = median(runs, [&] { up ? upload(sent.data()) : download(received.data()); }, [] {});
        if (up) download(received.data());
        demand(sent == received, "the copy is wrong");
        return result;
    }

    bool up;
    int64_t bytes = int64_t{256} << 20;
    int runs;
};

inline bool is_small_call(const std::string& name) {
    return name == "call" || name == "scal" || name == "graph" || name == "dot" || name == "allocate";
}

inline constexpr int batches = 31;

/// The median nanoseconds of one call, in batches that each end with `finish`. As many batches warm up.
template <class Call, class Finish>
double per_call(int batch, Call call, Finish finish) {
    const auto run = [&] {
        for (int i = 0; i < batch; ++i) call();
        finish();
    };
    median(batches, run, [] {});
    return median(batches, run, [] {}) / batch;
}

/// What each scal multiplies a vector of ones by, so that its length shows how many ran.
inline constexpr float growth = 1.00001F;

/// Checks the vector's dot product with itself after a case. The scal and graph cases make 1000 calls in a batch.
inline void check_squares(const std::string& name, double size, double squares) {
    const double calls = name == "scal" || name == "graph" ? 2 * batches * 1000 : 0;
    demand(std::fabs(squares - size * std::pow(growth, 2 * calls)) <= 0.02 * squares, "the result is wrong");
}

/// Calls run(case, file) for each case, and turns a failure into a message and an exit status.
template <class F>
int run_contender(int argc, char** argv, F run) noexcept {
    try {
        demand(argc >= 3, "usage: CONTENDER FILE CASE...");
        for (int i = 2; i < argc; ++i) run(std::string(argv[i]), std::string(argv[1]));
        return 0;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s: %s\n", argv[0], failure.what());
        return 1;
    }
}
