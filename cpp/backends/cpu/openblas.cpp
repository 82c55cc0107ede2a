#include "backends/cpu/openblas.hpp"

#include <semaphore.h>

#include "core/host.hpp"

namespace culvert::cpu {
namespace {

// Every build has at least 50 buffers.
sem_t& seats() {
    static sem_t* const semaphore = [] {
        auto* made = new sem_t;
        sem_init(made, 0, std::clamp(host::cores(), 2, 16));
        return made;
    }();
    return *semaphore;
}

}  // namespace

VendorLibrary& openblas() {
    static auto* const library = new VendorLibrary({
        .name = "OpenBLAS",
        .files = {"libopenblas.so.0"},
        .version =
            [] {
                const std::string configuration = openblas().function<const char*()>("openblas_get_config")();
                const size_t start = configuration.find(' ') + 1;
                return configuration.substr(start, configuration.find(' ', start) - start);
            },
        .remedy = "install OpenBLAS, or add its folder to CULVERT_LIBRARY_PATH",
    });
    return *library;
}

Admission::Admission() {
    while (sem_wait(&seats()) != 0) {
    }
}

Admission::~Admission() { sem_post(&seats()); }

}  // namespace culvert::cpu
