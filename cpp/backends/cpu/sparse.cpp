#include "backends/cpu/backend.hpp"
#include "backends/cpu/queue.hpp"
#include "core/job.hpp"
#include "sparse/assembler.hpp"
#include "sparse/backend.hpp"
#include "sparse/jobs.hpp"

namespace culvert::cpu {
namespace {

using sparse::Csr;
using sparse::Index;
using sparse::Rows;

// Calls visit(begin, end) over the rows, on several threads if there is enough work.
template <class F>
void in_bands(int64_t rows, int64_t work, F visit) {
    parallel_ranges(rows, std::max<int64_t>(rows / std::min<int64_t>(work / 131072 + 1, 256), 1), visit);
}

// A vector as a matrix of one column, or a matrix.
template <class T>
struct Dense {
    explicit Dense(const View& view)
        : data(view.data<T>()),
          rows(view.rows()),
          columns(view.rank() == 2 ? view.columns() : 1),
          down(view.strides[0]),
          across(view.rank() == 2 ? view.strides[1] : 0) {}

    void scale_row(int64_t i, T weight) const {
        for (int64_t j = 0; j < columns; ++j) at(i, j) = steps::weigh(weight, at(i, j));
    }

    void add_to_row(int64_t i, T weight, const Dense& other, int64_t k) const {
        for (int64_t j = 0; j < columns; ++j) at(i, j) += weight * other.at(k, j);
    }

    [[nodiscard]] T& at(int64_t i, int64_t j) const { return data[i * down + j * across]; }

    T* data;
    int64_t rows;
    int64_t columns;
    int64_t down;
    int64_t across;
};

template <class T>
void multiply_by(T alpha, const Rows<T>& a, const Dense<T>& x, T beta, const Dense<T>& y) {
    in_bands(y.rows, a.begin(y.rows) * y.columns, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) {
            y.scale_row(i, beta);
            for (Index e = a.begin(i); e < a.end(i); ++e) y.add_to_row(i, alpha * a.values[e], x, a.indices[e]);
        }
    });
}

template <class T>
void multiply_by_transpose(T alpha, const Rows<T>& a, bool conjugated, const Dense<T>& x, T beta, const Dense<T>& y) {
    for (int64_t i = 0; i < y.rows; ++i) y.scale_row(i, beta);
    for (int64_t i = 0; i < x.rows; ++i) {
        for (Index e = a.begin(i); e < a.end(i); ++e)
            y.add_to_row(a.indices[e], alpha * (conjugated ? conjugate(a.values[e]) : a.values[e]), x, i);
    }
}

// The columns of one row of a product, found in an open-addressed table that is sized for that row.
template <class T>
class RowOfProduct {
public:
    RowOfProduct(const Csr& a, const Csr& b) : a_(a.as_rows<T>()), b_(b.as_rows<T>()), width_(b.columns()) {}

    /// Its entries, in no order.
    std::span<std::pair<Index, T>> compute(int64_t i) {
        int64_t products = 0;
        for (Index e = a_.begin(i); e < a_.end(i); ++e) products += b_.end(a_.indices[e]) - b_.begin(a_.indices[e]);
        const int bits = std::bit_width(static_cast<uint64_t>(2 * std::min(products, width_)));
        slots_.assign(size_t{1} << bits, -1);
        entries_.clear();
        for (Index e = a_.begin(i); e < a_.end(i); ++e) {
            for (Index f = b_.begin(a_.indices[e]); f < b_.end(a_.indices[e]); ++f)
                value_at(b_.indices[f], bits) += a_.values[e] * b_.values[f];
        }
        return entries_;
    }

private:
    T& value_at(Index column, int bits) {
        size_t slot = static_cast<uint64_t>(column) * 0x9e3779b97f4a7c15U >> (64 - bits);
        while (slots_[slot] >= 0 && entries_[slots_[slot]].first != column) slot = (slot + 1) & (slots_.size() - 1);
        if (slots_[slot] < 0) {
            slots_[slot] = static_cast<Index>(entries_.size());
            entries_.emplace_back(column, T{});
        }
        return entries_[slots_[slot]].second;
    }

    Rows<T> a_;
    Rows<T> b_;
    int64_t width_;
    std::vector<Index> slots_;
    std::vector<std::pair<Index, T>> entries_;
};

template <class T>
sparse::HostCsr<T> product(const Budget& budget, const Csr& a, const Csr& b, int64_t products) {
    sparse::HostCsr<T> c{
        {static_cast<Index>(a.rows()), static_cast<Index>(b.columns()), sparse::Indices(a.rows() + 1, 0)}};
    const auto for_each_row = [&](auto visit) {
        in_bands(a.rows(), products, [&](int64_t begin, int64_t end) {
            RowOfProduct<T> row(a, b);
            for (int64_t i = begin; i < end; ++i) visit(i, row.compute(i));
        });
    };
    // Checked as the count grows, so that a product far too large is refused long before it is counted.
    std::atomic<int64_t> total = 0;
    const auto require_affordable = [&](int64_t entries) {
        sparse::require_affordable(budget, c.rows, c.columns, entries, type_of<T>());
    };
    for_each_row([&](int64_t i, auto entries) {
        c.offsets[i + 1] = static_cast<Index>(entries.size());
        if (entries.size() >= 256) require_affordable(total += std::ssize(entries));
    });
    sparse::accumulate_offsets(c.offsets);
    require_affordable(c.entries());
    c.indices.resize(c.entries());
    c.values.resize(c.entries());
    for_each_row([&](int64_t i, auto entries) {
        std::ranges::sort(entries, {}, &std::pair<Index, T>::first);
        for (Index e = c.offsets[i]; const auto& entry : entries) {
            std::tie(c.indices[e], c.values[e]) = entry;
            ++e;
        }
    });
    return c;
}

template <class T>
void substitute_rows(const Rows<T>& a, blas::Part part, int64_t n, const T* b, T* x) {
    const bool lower = part.triangle == blas::Triangle::lower;
    for (int64_t step = 0; step < n; ++step) {
        const int64_t i = lower ? step : n - 1 - step;
        T sum = b[i];
        Index e = lower ? a.begin(i) : a.end(i) - 1;
        if (lower) {
            for (; e < a.end(i) && a.indices[e] < i; ++e) sum -= a.values[e] * x[a.indices[e]];
        } else {
            for (; e >= a.begin(i) && a.indices[e] > i; --e) sum -= a.values[e] * x[a.indices[e]];
        }
        x[i] = part.diagonal == blas::Diagonal::unit ? sum : sum / a.values[e];
    }
}

class CpuSparse final : public sparse::Routines {
public:
    explicit CpuSparse(CpuQueue& queue) : queue_(queue) {}

    void multiply(const Coefficient& alpha, const Csr& a, blas::Transpose transpose, const View& x,
                  const Coefficient& beta, const View& y) override {
        queue_.run(a.type(), [=]<class T>() {
            const T scale = alpha.element.as<T>();
            const T keep = beta.element.as<T>();
            if (transpose != blas::Transpose::none) {
                return multiply_by_transpose(scale, a.as_rows<T>(), transpose == blas::Transpose::conjugate,
                                             Dense<T>(x), keep, Dense<T>(y));
            }
            if (y.rank() == 2) return multiply_by(scale, a.as_rows<T>(), Dense<T>(x), keep, Dense<T>(y));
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
        return dispatch(a.type(), [&]<class T>() {
            return sparse::to_device(op, sparse::transpose(sparse::to_host<T>(op, a), std::identity{}));
        });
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
