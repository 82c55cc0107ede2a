// Nested dissection, by METIS 5 with 32-bit indices.
#include <cstdlib>
#include <mutex>
#include <numeric>

#include "core/signal_flags.hpp"
#include "solver/ordering.hpp"

namespace culvert::solver {
namespace {

constexpr int metis_ok = 1;
constexpr int metis_out_of_memory = -3;
constexpr size_t metis_option_count = 40;

// METIS has no call that gives its version or its index width. Filling its options shows the width.
size_t index_bits() {
    std::array<Index, 2 * metis_option_count> options{};
    metis().function<int(Index*)>("METIS_SetDefaultOptions")(options.data());
    return options.back() == 0 ? 32 : 64;
}

// METIS reseeds rand().
class GeneratorGuard {
public:
    GeneratorGuard() : host_generator_(initstate(1, generator_.data(), generator_.size())) {}
    GeneratorGuard(const GeneratorGuard&) = delete;
    GeneratorGuard& operator=(const GeneratorGuard&) = delete;
    ~GeneratorGuard() { setstate(host_generator_); }

private:
    alignas(int32_t) std::array<char, 128> generator_{};
    char* host_generator_;
};

}  // namespace

VendorLibrary& metis() {
    static auto* const library = new VendorLibrary({
        .name = "METIS",
        .files = {"libmetis.so.5", "libmetis.so"},
        .version = [] { return text("5, with ", index_bits(), "-bit indices"); },
        .remedy = "install METIS 5, or use the AMD ordering",
    });
    return *library;
}

Indices order_by_metis(const Pattern& graph) {
    using Dissect = int(const Index*, const Index*, const Index*, const Index*, const Index*, Index*, Index*);
    auto* dissect = metis().function<Dissect>("METIS_NodeND");
    if (index_bits() != 32) fail(CULVERT_UNAVAILABLE, metis().path(), " has 64-bit indices; install a 32-bit METIS");

    Indices order(graph.rows);
    std::iota(order.begin(), order.end(), 0);
    if (graph.entries() == 0) return order;

    Indices positions(graph.rows);
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    const GeneratorGuard generator;
    const SignalFlagsGuard signal_flags;
    const int status = dissect(&graph.rows, graph.offsets.data(), graph.indices.data(), nullptr, nullptr, order.data(),
                               positions.data());
    if (status == metis_ok) return order;
    Error error(status == metis_out_of_memory ? CULVERT_OUT_OF_MEMORY : CULVERT_VENDOR_ERROR,
                text("METIS_NodeND failed with status ", status));
    error.vendor_code = status;
    throw error;
}

}  // namespace culvert::solver
