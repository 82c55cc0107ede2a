#include "solver/elimination/host_product.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace culvert::solver {
namespace {

#ifdef __x86_64__
template <class R>
[[gnu::target("avx2,fma")]] void multiply_in_vectors(int depth, const R* a, const R* b, Patch<R>& sums) {
    using Vector [[gnu::vector_size(32)]] = R;
    constexpr int lanes = 32 / sizeof(R);
    Vector kept[4][3]{};  // NOLINT(*-c-arrays): a template argument loses its attributes.
    for (int k = 0; k < depth; ++k, a += 3 * lanes, b += 4) {
        Vector left[3];  // NOLINT(*-c-arrays)
#pragma GCC unroll 3
        for (int v = 0; v < 3; ++v) memcpy(&left[v], a + v * lanes, sizeof(Vector));
#pragma GCC unroll 12
        for (int e = 0; e < 12; ++e) {
            Vector& sum = kept[e / 3][e % 3];
            if constexpr (is_same<R, double>) {
                sum = _mm256_fmadd_pd(left[e % 3], _mm256_set1_pd(b[e / 3]), sum);
            } else {
                sum = _mm256_fmadd_ps(left[e % 3], _mm256_set1_ps(b[e / 3]), sum);
            }
        }
    }
#pragma GCC unroll 12
    for (int e = 0; e < 12; ++e) {
        const Vector sum = kept[e / 3][e % 3];
        memcpy(&sums[e / 3][e % 3 * lanes], &sum, sizeof sum);
    }
}
#endif

}  // namespace

template <class R>
void multiply_packed(int depth, const R* a, const R* b, Patch<R>& sums) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return multiply_in_vectors(depth, a, b, sums);
#endif
    for (size_t j = 0; j < sums.size(); ++j) {
        typename Patch<R>::value_type column{};
        for (int k = 0; k < depth; ++k) {
            for (size_t i = 0; i < column.size(); ++i) column[i] += a[k * column.size() + i] * b[k * sums.size() + j];
        }
        sums[j] = column;
    }
}

template void multiply_packed(int, const float*, const float*, Patch<float>&);
template void multiply_packed(int, const double*, const double*, Patch<double>&);

}  // namespace culvert::solver
