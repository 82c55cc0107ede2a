#include "backends/cpu/backend.hpp"
#include "backends/cpu/queue.hpp"
#include "compute/job.hpp"
#include "sparse/assembler.hpp"
#include "sparse/backend.hpp"
#include "sparse/long_sums.hpp"

namespace culvert::cpu {
namespace {

using sparse::Csr;
using sparse::Dense;
using sparse::Index;
using sparse::Rows;

// Calls visit(begin, end) over the rows, on several threads if there is enough work.
template <class F>
void in_bands(int64_t rows, int64_t work, F visit) {
    parallel_ranges(rows, std::max<int64_t>(rows / std::min<int64_t>(work / 131072 + 1, 256), 1), visit);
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

// The columns of one row of a product, found in an open-addressed table that is sized for that row.
template <class T>
class RowOfProduct {
public:
    using Entry = std::pair<Index, blas::Sum<T>>;

    RowOfProduct(const Csr& a, const Csr& b) : a_(a.as_rows<T>()), b_(b.as_rows<T>()), width_(b.columns()) {}

    /// Its entries, in no order.
    std::span<Entry> compute(int64_t i) {
        int64_t products = 0;
        for (Index e = a_.begin(i); e < a_.end(i); ++e) products += b_.end(a_.indices[e]) - b_.begin(a_.indices[e]);
        const int bits = std::bit_width(static_cast<uint64_t>(2 * std::min(products, width_)));
        slots_.assign(size_t{1} << bits, -1);
        entries_.clear();
        for (Index e = a_.begin(i); e < a_.end(i); ++e) {
            for (Index f = b_.begin(a_.indices[e]); f < b_.end(a_.indices[e]); ++f)
                value_at(b_.indices[f], bits).add(a_.values[e] * b_.values[f]);
        }
        return entries_;
    }

private:
    blas::Sum<T>& value_at(Index column, int bits) {
        size_t slot = static_cast<uint64_t>(column) * 0x9e3779b97f4a7c15U >> (64 - bits);
        while (slots_[slot] >= 0 && entries_[slots_[slot]].first != column) slot = (slot + 1) & (slots_.size() - 1);
        if (slots_[slot] < 0) {
            slots_[slot] = static_cast<Index>(entries_.size());
            entries_.emplace_back(column, blas::Sum<T>{});
        }
        return entries_[slots_[slot]].second;
    }

    Rows<T> a_;
    Rows<T> b_;
    int64_t width_;
    std::vector<Index> slots_;
    std::vector<Entry> entries_;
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
        std::ranges::sort(entries, {}, &RowOfProduct<T>::Entry::first);
        for (Index e = c.offsets[i]; const auto& entry : entries) {
            c.indices[e] = entry.first;
            c.values[e++] = convert<T>(entry.second.value());
        }
    });
    return c;
}

template <class T>
void substitute_rows(const Rows<T>& a, blas::Part part, int64_t n, const T* b, T* x) {
    const bool lower = part.triangle == blas::Triangle::lower;
    for (int64_t step = 0; step < n; ++step) {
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
