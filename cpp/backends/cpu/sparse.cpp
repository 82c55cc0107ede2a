#include "backends/cpu/backend.hpp"
#include "backends/cpu/queue.hpp"
#include "backends/cpu/sparse_product.hpp"
#include "compute/job.hpp"
#include "sparse/backend.hpp"
#include "sparse/long_sums.hpp"
#include "threads/budget.hpp"
#include "threads/stop.hpp"

namespace culvert::cpu {
namespace {

using sparse::Csr;
using sparse::Dense;
using sparse::Index;
using sparse::Rows;

// Calls visit(begin, end) over the rows, on several threads if there is enough work.
template <class F>
void in_bands(int64_t rows, int64_t work, F visit) {
    parallel_ranges(rows, band_of(rows, work), visit);
}

template <class T>
void multiply_by(T alpha, const Rows<T>& a, const Dense<T>& x, T beta, const Dense<T>& y) {
    in_bands(y.rows, a.begin(y.rows) * y.columns, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) {
            for (int64_t j = 0; j < y.columns; ++j) y.at(i, j) = scalar::weigh(beta, y.at(i, j));
            for (Index e = a.begin(i); e < a.end(i); ++e) {
                const T weight = alpha * a.values[e];
                for (int64_t j = 0; j < y.columns; ++j) y.at(i, j) += weight * x.at(a.indices[e], j);
            }
        }
    });
}

template <class T>
void scatter(const Rows<T>& a, bool conjugated, const Dense<T>& x, blas::Sum<T>* sums) {
    for (int64_t i = 0; i < x.rows; ++i) {
        stop::heed_at(i);
        for (Index e = a.begin(i); e < a.end(i); ++e) {
            const T weight = conjugated ? conjugate(a.values[e]) : a.values[e];
            blas::Sum<T>* row = sums + a.indices[e] * x.columns;
            if (x.columns == 1) {
                row->add(weight * x.at(i, 0));
            } else {
                for (int64_t j = 0; j < x.columns; ++j) row[j].add(weight * x.at(i, j));
            }
        }
    }
}

// Each thread counts the columns of a band of rows, and then moves that band's entries.
template <class T>
void transpose_into(const Csr& a, Csr& made) {
    const int64_t columns = a.columns();
    const int64_t most_bands = std::min<int64_t>(a.entries() / std::max<int64_t>(columns, 32768), thread_budget());
    const int64_t band = divide_up(a.rows(), std::max<int64_t>(most_bands, 1));
    const Rows<T> from = a.as_rows<T>();
    sparse::Indices places(divide_up(a.rows(), band) * columns);
    parallel_ranges(a.rows(), band, [&](int64_t begin, int64_t end) {
        Index* counts = &places[begin / band * columns];
        std::fill_n(counts, columns, 0);
        for (Index e = from.begin(begin), last = from.begin(end); e < last; ++e) ++counts[from.indices[e]];
    });
    auto* offsets = made.offsets.data<Index>();
    Index total = offsets[0] = 0;
    for (int64_t j = 0; j < columns; ++j) {
        const Index start = total;
        for (int64_t at = j; at < std::ssize(places); at += columns) total += std::exchange(places[at], total);
        offsets[j + 1] = total;
        made.longest_row = std::max(made.longest_row, total - start);
    }
    parallel_ranges(a.rows(), band, [&](int64_t begin, int64_t end) {
        Index* next = &places[begin / band * columns];
        auto* indices = made.indices.data<Index>();
        T* values = made.values.data<T>();
        for (auto i = static_cast<Index>(begin); i < end; ++i) {
            stop::heed_at(i);
            for (Index e = from.begin(i), last = from.end(i); e < last; ++e) {
                const Index place = next[from.indices[e]]++;
                indices[place] = i;
                values[place] = from.values[e];
            }
        }
    });
}

template <class T>
void substitute_rows(const Rows<T>& a, blas::Part part, int64_t n, const T* b, T* x) {
    const bool lower = part.triangle == blas::Triangle::lower;
    for (int64_t step = 0; step < n; ++step) {
        stop::heed_at(step);
        const int64_t i = lower ? step : n - 1 - step;
        // The entries on the triangle's side of the diagonal, and the diagonal's own.
        Index begin = lower ? a.begin(i) : a.end(i);
        Index end = begin;
        while (lower && end < a.end(i) && a.indices[end] < i) ++end;
        while (!lower && begin > a.begin(i) && a.indices[begin - 1] > i) --begin;
        const Index e = lower ? end : begin - 1;
        const T sum = b[i] - blas::sum_of<T>(begin, end, [&](Index k) { return a.values[k] * x[a.indices[k]]; });
        x[i] = part.diagonal == blas::Diagonal::unit ? sum : sum / a.values[e];
    }
}

class CpuSparse final : public sparse::Routines {
public:
    explicit CpuSparse(CpuQueue& queue) : queue_(queue) {}

    // The products add in order.
    [[nodiscard]] Reach reach() const override { return {.vector = 256, .matrix = 256, .solve = INT32_MAX}; }

    void add_transposed(const Csr& a, bool conjugated, const View& x, const View& sums) override {
        queue_.run(a.type(), [=]<class T>() {
            scatter(a.as_rows<T>(), conjugated, sparse::dense<T>(x), sums.data<blas::Sum<T>>());
        });
    }

    void multiply(const Coefficient& alpha, const Csr& a, const View& x, const Coefficient& beta,
                  const View& y) override {
        queue_.run(a.type(), [=]<class T>() {
            const T scale = alpha.element.as<T>();
            const T keep = beta.element.as<T>();
            if (y.rank() == 2)
                return multiply_by(scale, a.as_rows<T>(), sparse::dense<T>(x), keep, sparse::dense<T>(y));
            in_bands(a.rows(), a.entries(), [&](int64_t begin, int64_t end) {
                const sparse::RowProducts<T> row{a.as_rows<T>(), scale, keep, x.data<T>(), y.data<T>()};
                for (int64_t i = begin; i < end; ++i) row(i);
            });
        });
    }

    void to_dense(const Csr& a, const View& dense) override {
        queue_.run(a.type(), [=]<class T>() {
            const Rows<T> rows = a.as_rows<T>();
            in_bands(a.rows(), dense.size(), [&](int64_t begin, int64_t end) {
                for (int64_t i = begin; i < end; ++i) {
                    T* row = dense.data<T>() + i * a.columns();
                    std::fill_n(row, a.columns(), T{});
                    for (Index e = rows.begin(i); e < rows.end(i); ++e) row[rows.indices[e]] = rows.values[e];
                }
            });
        });
    }

    Csr transpose(Operation& op, const Csr& a) override {
        Csr made{{a.columns(), a.rows()},
                 op.allocate(Type::int32, {a.columns() + 1}),
                 op.allocate(Type::int32, {a.entries()}),
                 op.allocate(a.type(), {a.entries()})};
        dispatch(a.type(), [&]<class T>() { transpose_into<T>(a, made); });
        return made;
    }

    Csr multiply(Operation& op, const Csr& a, const Csr& b, int64_t products) override {
        return dispatch(a.type(),
                        [&]<class T>() { return sparse::to_device(op, product<T>(op.budget(), a, b, products)); });
    }

    std::unique_ptr<sparse::Substitution> analyse(Operation& /*op*/, const Csr& a, blas::Part part) override {
        return std::make_unique<sparse::Substitution>(a, part);
    }

    void substitute(const sparse::Substitution& substitution, const View& b, const View& x) override {
        queue_.run(b.type, [a = substitution.matrix, part = substitution.part, b, x]<class T>() {
            substitute_rows(a.as_rows<T>(), part, a.rows(), b.data<T>(), x.data<T>());
        });
    }

private:
    CpuQueue& queue_;
};

}  // namespace

std::unique_ptr<Extension> make_sparse(Queue& queue) {
    return std::make_unique<CpuSparse>(static_cast<CpuQueue&>(queue));
}

}  // namespace culvert::cpu
