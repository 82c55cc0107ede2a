#include "solver/multigrid/coarsest.hpp"

#include "solver/operators/balance.hpp"

namespace culvert::solver::multigrid {
namespace {

// Gauss and Jordan's method in place. Its pivots lie on the diagonal, so that it keeps a symmetry.
template <class T>
void invert_regular_part(HostVector<T>& a, const HostVector<double>& blur, bool& is_positive) {
    const int64_t n = std::ssize(blur);
    std::vector<bool> is_done(n);
    for (int64_t done = 0; done < n; ++done) {
        int64_t k = -1;
        double best = std::max(1.0, static_cast<double>(done + 1) / static_cast<double>(n - done));
        for (int64_t i = 0; i < n; ++i) {
            const T pivot = a[i * n + i];
            const double clarity = magnitude(pivot) / blur[i] / (real_part(pivot) < 0 ? 1024 : 1);
            if (!is_done[i] && clarity > best) std::tie(k, best) = std::pair(i, clarity);
        }
        if (k < 0) break;
        is_done[k] = true;
        T* row = &a[k * n];
        is_positive = is_positive && real_part(row[k]) > 0;
        const T inverse = convert<T>(1) / std::exchange(row[k], convert<T>(1));
        for (int64_t j = 0; j < n; ++j) row[j] = row[j] * inverse;
        for (int64_t i = 0; i < n; ++i) {
            if (i == k) continue;
            const T weight = std::exchange(a[i * n + k], T{});
            for (int64_t j = 0; j < n; ++j) a[i * n + j] -= weight * row[j];
        }
    }
    for (int64_t e = 0; e < n * n; ++e) a[e] = is_done[e / n] && is_done[e % n] ? a[e] : T{};
}

}  // namespace

sparse::Csr invert(Operation& op, const Equations& level, Type type, bool& is_positive) {
    return dispatch_wide(level.a.type(), [&]<class T>() {
        const sparse::HostCsr<T> a = sparse::to_host<T>(op, level.a);
        const sparse::Index n = a.rows;
        sparse::HostCsr<T> full{sparse::group_by_row(n, n,
                                                     [&](auto emit) {
                                                         for (sparse::Index e = 0; e < n * n; ++e) emit(e / n, e % n);
                                                     }),
                                HostVector<T>(static_cast<size_t>(n) * n, T{})};
        for (sparse::Index i = 0; i < n; ++i) {
            for (sparse::Index e = a.offsets[i]; e < a.offsets[i + 1]; ++e)
                full.values[i * n + a.indices[e]] = a.values[e];
        }
        invert_regular_part(full.values, culvert::to_host<double>(op, level.blur), is_positive);
        return in_type(op, sparse::to_device(op, std::move(full)), type);
    });
}

}  // namespace culvert::solver::multigrid
