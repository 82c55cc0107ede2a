// Householder QR with complete pivoting, after Powell and Reid.
#include "solver/factoring/pivoted_qr.hpp"

#include <numeric>

#include "compute/elementwise.hpp"
#include "solver/residual_jobs.hpp"

namespace culvert::solver {
namespace {

constexpr double most_multiplications = 0x1p32;

// T is of double precision. Of a wide matrix it factors the adjoint, and the two solves trade places.
template <class T>
class PivotedQr final : public Factors {
public:
    PivotedQr(HostVector<T> rows, int64_t m, int64_t n, bool wide)
        : a_(std::move(rows)), m_(m), n_(n), wide_(wide), row_order_(m), column_order_(n), taus_(n) {
        std::iota(row_order_.begin(), row_order_.end(), 0);
        std::iota(column_order_.begin(), column_order_.end(), 0);
        std::vector<double> peaks(m, 0.0);
        for (int64_t k = 0; k < n; ++k) {
            bring_pivot_to(k, peaks);
            eliminate(k, peaks);
        }
        entries = m * n;
        on_host = true;
    }

    void solve(Operation& op, const View& b, const View& x, bool adjoint) const override {
        const Block widened = op.allocate(type_of<T>(), {b.columns(), b.rows()});
        copy(op, b.transpose(), widened);
        const HostVector<T> sides = to_host<T>(op, widened);
        HostVector<T> solutions(x.size());
        parallel_ranges(b.columns(), divide_up(65536, entries), [&](int64_t begin, int64_t end) {
            for (int64_t side = begin; side < end; ++side) {
                const T* from = sides.data() + side * b.rows();
                T* to = solutions.data() + side * x.rows();
                adjoint == wide_ ? least_squares(from, to) : smallest_solution(from, to);
            }
        });
        copy(op, to_device(op, solutions).matrix_at(0, x.rows(), x.columns(), x.rows()), x);
    }

private:
    T& at(int64_t i, int64_t j) { return a_[i * n_ + j]; }
    [[nodiscard]] T at(int64_t i, int64_t j) const { return a_[i * n_ + j]; }

    // `peaks` has the largest size that each row has met. What is left of a heavy row that depends on earlier ones is
    // rounding, which would outweigh the light rows, so it is cleared.
    void bring_pivot_to(int64_t k, std::vector<double>& peaks) {
        const double rounding = rounding_level(k) * epsilon_v<T>;
        int64_t row = k;
        int64_t column = k;
        double best = 0;
        for (int64_t i = k; i < m_; ++i) {
            const std::span rest(&at(i, k), n_ - k);
            const auto largest = std::ranges::max_element(rest, {}, size_of_parts<T>);
            peaks[i] = std::max(peaks[i], size_of_parts(*largest));
            if (size_of_parts(*largest) <= rounding * peaks[i]) std::ranges::fill(rest, T{});
            if (size_of_parts(*largest) <= best) continue;
            best = size_of_parts(*largest);
            row = i;
            column = k + (largest - rest.begin());
        }
        if (best == 0) fail_pivot(CULVERT_METHOD_QR, column_order_[k]);
        for (int64_t j = 0; j < n_; ++j) std::swap(at(k, j), at(row, j));
        for (int64_t i = 0; i < m_; ++i) std::swap(at(i, k), at(i, column));
        std::swap(row_order_[k], row_order_[row]);
        std::swap(peaks[k], peaks[row]);
        std::swap(column_order_[k], column_order_[column]);
    }

    // H = I - tau v vᴴ, where v[k] = 1 and tau is real.
    void eliminate(int64_t k, std::vector<double>& peaks) {
        const T head = at(k, k);
        Accumulator<T> squares;
        for (int64_t i = k; i < m_; ++i) {
            const T ratio = at(i, k) / head;
            squares.add(conjugate(ratio), ratio);
        }
        const double length = std::sqrt(real_part(squares.value()));
        taus_[k] = 1 + 1 / length;
        at(k, k) = -head * length;

        std::vector<Accumulator<T>> sums(n_);
        for (int64_t i = k; i < m_; ++i) {
            if (i > k) at(i, k) = at(i, k) / head / (1 + length);
            const T v = conjugate(reflector(i, k));
            for (int64_t j = k + 1; j < n_ && !(v == T{}); ++j) sums[j].add(v, at(i, j));
        }
        std::vector<T> weights(n_);
        std::ranges::transform(sums, weights.begin(), [&](const auto& sum) { return sum.value() * taus_[k]; });
        const double heaviest = size_of_parts(std::ranges::max(weights, {}, size_of_parts<T>));
        for (int64_t i = k; i < m_; ++i) {
            const T v = reflector(i, k);
            peaks[i] = std::max(peaks[i], size_of_parts(v) * heaviest);
            for (int64_t j = k + 1; j < n_; ++j) at(i, j) -= v * weights[j];
        }
    }

    [[nodiscard]] T reflector(int64_t i, int64_t k) const { return i == k ? convert<T>(1) : at(i, k); }

    void reflect(int64_t k, std::vector<T>& c) const {
        Accumulator<T> sum;
        for (int64_t i = k; i < m_; ++i) sum.add(conjugate(reflector(i, k)), c[i]);
        for (int64_t i = k; i < m_; ++i) c[i] -= reflector(i, k) * sum.value() * taus_[k];
    }

    void least_squares(const T* b, T* x) const {
        std::vector<T> c(m_);
        for (int64_t i = 0; i < m_; ++i) c[i] = b[row_order_[i]];
        for (int64_t k = 0; k < n_; ++k) reflect(k, c);
        for (int64_t k = n_ - 1; k >= 0; --k) {
            for (int64_t j = k + 1; j < n_; ++j) c[k] -= at(k, j) * c[j];
            x[column_order_[k]] = c[k] = c[k] / at(k, k);
        }
    }

    void smallest_solution(const T* b, T* x) const {
        std::vector<T> c(m_);
        for (int64_t k = 0; k < n_; ++k) {
            c[k] = b[column_order_[k]];
            for (int64_t j = 0; j < k; ++j) c[k] -= conjugate(at(j, k)) * c[j];
            c[k] = c[k] / conjugate(at(k, k));
        }
        for (int64_t k = n_ - 1; k >= 0; --k) reflect(k, c);
        for (int64_t i = 0; i < m_; ++i) x[row_order_[i]] = c[i];
    }

    HostVector<T> a_;  // By rows.
    int64_t m_;
    int64_t n_;
    bool wide_;
    std::vector<int64_t> row_order_;
    std::vector<int64_t> column_order_;
    std::vector<double> taus_;
};

// The matrix, or the adjoint of a wide one, by rows.
template <class T>
HostVector<Wide<T>> tall_rows(Operation& op, const ScaledMatrix& matrix, const Shape& shape) {
    HostVector<Wide<T>> rows(shape.product(), Wide<T>{});
    const auto place = [&](int64_t i, int64_t j, T value) {
        shape[0] < shape[1] ? rows[j * shape[0] + i] = conjugate(wide(value)) : rows[i * shape[1] + j] = wide(value);
    };
    if (const auto* dense = std::get_if<Block>(&matrix)) {
        const HostVector<T> values = to_host<T>(op, *dense);
        for (int64_t e = 0; e < shape.product(); ++e) place(e / shape[1], e % shape[1], values[e]);
        return rows;
    }
    const sparse::HostCsr<T> a = sparse::to_host<T>(op, std::get<sparse::Csr>(matrix));
    for (sparse::Index i = 0; i < a.rows; ++i) {
        for (sparse::Index e = a.offsets[i]; e < a.offsets[i + 1]; ++e) place(i, a.indices[e], a.values[e]);
    }
    return rows;
}

}  // namespace

bool affords_pivoted_qr(const Budget& budget, const Shape& shape) {
    const auto elements = static_cast<double>(shape.product());
    return budget.allows(32 * elements) &&
           elements * static_cast<double>(std::min(shape[0], shape[1])) <= most_multiplications;
}

std::unique_ptr<Factors> factor_pivoted_qr(Operation& op, const ScaledMatrix& matrix, Type type, const Shape& shape) {
    return dispatch(type, [&]<class T>() -> std::unique_ptr<Factors> {
        return std::make_unique<PivotedQr<Wide<T>>>(tall_rows<T>(op, matrix, shape), std::max(shape[0], shape[1]),
                                                    std::min(shape[0], shape[1]), shape[0] < shape[1]);
    });
}

}  // namespace culvert::solver
