// The baseline of the cpu device: OpenBLAS, from the very file that Culvert loads.
#include <dlfcn.h>

#include "culvert.hpp"

namespace {

std::string openblas_path() {
    int64_t count = 0;
    ok(culvert_vendor_count(&count));
    for (int64_t i = 0; i < count; ++i) {
        const char* text = nullptr;
        ok(culvert_vendor_text(i, CULVERT_VENDOR_NAME, &text));
        if (std::string(text) != "OpenBLAS") continue;
        ok(culvert_vendor_text(i, CULVERT_VENDOR_PATH, &text));
        return text;
    }
    return "";
}

double gemm() {
    using Sgemm = void(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*, int);
    void* library = dlopen(openblas_path().c_str(), RTLD_NOW);
    auto* sgemm = reinterpret_cast<Sgemm*>(library != nullptr ? dlsym(library, "cblas_sgemm") : nullptr);
    if (sgemm == nullptr) throw std::runtime_error("OpenBLAS is missing");

    constexpr int row_major = 101;
    constexpr int plain = 111;
    Product job(2048);
    const int n = job.n;
    const double time = steady(
        [&] { sgemm(row_major, plain, plain, n, n, n, 1, job.a.data(), n, job.b.data(), n, 0, job.c.data(), n); });
    job.check();
    return time;
}

}  // namespace

int main(int argc, char** argv) {
    return run_contender(argc, argv, [](const std::string& name, const std::string& /*file*/) {
        if (name == "cpu-gemm") print_row(name, "baseline", gemm());
    });
}
