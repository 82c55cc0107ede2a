// The vendors' products add their terms in order, so their error grows with the inner size. These routines give them
// sums of a bounded length, and add up what those give.
#include "blas/backend.hpp"
#include "blas/sum_jobs.hpp"
#include "compute/job.hpp"

namespace culvert::blas {
namespace {

// The partial products of one round fill a device once they have this many elements.
constexpr int64_t room = int64_t{1} << 22;

View mirror(const View& a, Symmetry symmetry) { return symmetry == Symmetry::hermitian ? a.adjoint() : a.transpose(); }

// One product's inner size in blocks. Those of full length take turns among the slots, and the rest has its own.
class BlockedProduct {
public:
    BlockedProduct(Queue& queue, Blocks blocks, int64_t inner, const View& c)
        : queue_(queue), length_(blocks.length), inner_(inner), whole_(inner / length_), c_(c) {
        slots_ = std::clamp(room / c.size(), divide_up(whole_, blocks.chain), whole_);
        in_place_ = slots_ == 1 && blocks.chain > 1;
        if (in_place_) return;
        const View layout =
            View::packed(c.type, {c.rows(), c.columns(), batch_size(c), slots_ + (inner % length_ > 0 ? 1 : 0)},
                         Layout::column_major);
        partials_ = Block(layout, queue.allocate(layout.bytes()));
    }

    [[nodiscard]] bool is_best_side_by_side() const { return !in_place_ && slots_ >= batch_size(c_); }

    // Calls product(first, end, alpha, beta, target) for each block.
    template <class F>
    void one_by_one(const Coefficient& alpha, const Coefficient& beta, F product) const {
        const Coefficient one = Coefficient::of(c_.type, 1);
        for (int64_t block = 0; block < whole_; ++block) {
            const Coefficient keep = block >= slots_ ? one : in_place_ ? beta : Coefficient{};
            product(block * length_, (block + 1) * length_, in_place_ ? alpha : one, keep, slot(block % slots_));
        }
        the_rest(alpha, product);
    }

    // Calls products(a, b, beta, target) with batches of blocks.
    template <class F>
    void side_by_side(const View& a, const View& b, F products) const {
        for (int64_t item = 0; item < batch_size(c_); ++item) {
            for (int64_t first = 0; first < whole_; first += slots_) {
                const int64_t count = std::min(slots_, whole_ - first);
                products(batch_of(item_of(a, item), 1, first, count), batch_of(item_of(b, item), 0, first, count),
                         Coefficient::of(c_.type, first > 0 ? 1 : 0), partials_.index(2, item).slice(2, 0, count));
            }
        }
    }

    template <class F>
    void the_rest(const Coefficient& alpha, F product) const {
        if (inner_ % length_ == 0) return;
        const Coefficient one = Coefficient::of(c_.type, 1);
        product(whole_ * length_, inner_, in_place_ ? alpha : one, in_place_ ? one : Coefficient{}, slot(slots_));
    }

    void finish(const Coefficient& alpha, const Coefficient& beta, Written written = {}) const {
        if (in_place_) return;
        dispatch(c_.type, [&]<class T>() {
            Partials<T> left{partials_.data<T>(), c_.size(), c_.size(), partials_.shape[3]};
            while (left.count > left.group) {
                const int64_t groups = divide_up(left.count, left.group);
                run_job(queue_, groups * left.size, FoldPartials<T>{left});
                left.step *= left.group;
                left.count = groups;
            }
            run_job(queue_, left.size,
                    StorePartials<T>{left, alpha.element.as<T>(), beta.element.as<T>(), c_.data<T>(), c_.rows(),
                                     c_.columns(), c_.strides[0], c_.strides[1], batch_stride(c_), written});
        });
    }

private:
    [[nodiscard]] View slot(int64_t number) const {
        if (in_place_) return c_;
        const View partial = partials_.index(3, number);
        return c_.rank() == 3 ? partial : partial.index(2, 0);
    }

    [[nodiscard]] View batch_of(const View& a, int inner_axis, int64_t first, int64_t count) const {
        View batch = a.slice(inner_axis, first * length_, (first + 1) * length_);
        batch.shape.insert(2, count);
        batch.strides.insert(2, length_ * a.strides[inner_axis]);
        return batch;
    }

    Queue& queue_;
    int64_t length_;
    int64_t inner_;
    int64_t whole_;
    View c_;
    int64_t slots_;
    bool in_place_;
    Block partials_;
};

// A square matrix in four, and what it multiplies in two.
struct Halves {
    Halves(const View& square, Side side) : size(square.rows()), side(side) {}

    [[nodiscard]] View along(const View& x, int axis, int half) const {
        // A multiple of 64 keeps the second half as well aligned as the first.
        const int64_t middle = divide_up(size, 128) * 64;
        return half == 0 ? x.slice(axis, 0, middle) : x.slice(axis, middle, size);
    }

    [[nodiscard]] View quarter(const View& a, int row, int column) const { return along(along(a, 0, row), 1, column); }
    [[nodiscard]] View of(const View& b, int half) const { return along(b, side == Side::left ? 0 : 1, half); }

    // c += alpha a b, or alpha b a.
    void add_product(Routines& routines, const Coefficient& alpha, const View& a, const View& b, const View& c) const {
        const Coefficient one = Coefficient::of(a.type, 1);
        if (b.rank() == 1) return routines.gemv(alpha, a, b, one, c);
        routines.gemm(alpha, side == Side::left ? a : b, side == Side::left ? b : a, one, c, Precision::full);
    }

    int64_t size;
    Side side;
};

// The same for a triangular matrix, whose one full quarter takes one half of `b` to the other.
struct TriangularHalves : Halves {
    TriangularHalves(const Triangular& form, const View& a) : Halves(a, form.side) {
        stored = Matrix::is_column_major(a) ? a : a.transpose();
        stored.conjugated = false;
        const bool lower = form.triangle == Triangle::lower;
        corner = quarter(stored, lower ? 1 : 0, lower ? 0 : 1);
        if (form.transpose != Transpose::none) corner = corner.transpose();
        if (form.transpose == Transpose::conjugate) corner = corner.conjugate();
        to = (lower == (form.transpose == Transpose::none)) == (form.side == Side::left) ? 1 : 0;
        from = 1 - to;
    }

    View stored;
    View corner;
    int from;
    int to;
};

int64_t for_rank(Routines::Reach reach, const View& b) { return b.rank() == 1 ? reach.vector : reach.matrix; }

}  // namespace

void Routines::gemv(const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta, const View& y) {
    const int64_t length = blocks(a, y, Precision::full).length;
    if (length >= a.columns()) return vendor_gemv(alpha, a, x, beta, y);
    // With no chain nothing is added in place, which gemm could not do for a `y` with gaps.
    const BlockedProduct product(queue_, {length, 1}, a.columns(), y.expand(1));
    const Coefficient one = Coefficient::of(a.type, 1);
    product.side_by_side(a, x.expand(1), [&](const View& left, const View& right, const auto& keep, const View& sums) {
        vendor_gemm(one, left, right, keep, sums, Precision::full);
    });
    product.the_rest(alpha, [&](int64_t first, int64_t end, const auto& scale, const auto& keep, const View& sums) {
        gemv(scale, a.slice(1, first, end), x.slice(0, first, end), keep, sums.index(1, 0));
    });
    product.finish(alpha, beta);
}

void Routines::gemm(const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta, const View& c,
                    Precision precision) {
    const Blocks cut = blocks(a, c, precision);
    if (cut.length >= a.columns()) return vendor_gemm(alpha, a, b, beta, c, precision);
    const BlockedProduct product(queue_, cut, a.columns(), c);
    const auto block = [&](int64_t first, int64_t end, const auto& scale, const auto& keep, const View& target) {
        gemm(scale, a.slice(1, first, end), b.slice(0, first, end), keep, target, precision);
    };
    if (product.is_best_side_by_side()) {
        product.side_by_side(a, b, [&](const View& left, const View& right, const auto& keep, const View& sums) {
            vendor_gemm(Coefficient::of(c.type, 1), left, right, keep, sums, precision);
        });
        product.the_rest(alpha, block);
    } else {
        product.one_by_one(alpha, beta, block);
    }
    product.finish(alpha, beta);
}

void Routines::gemm_each(const Coefficient& alpha, std::span<const Product> products, const Coefficient& beta,
                         Precision precision) {
    const Product& first = products.front();
    const bool is_short = blocks(first.a, first.c, precision).length >= first.a.columns();
    if (is_short && vendor_gemm_each(alpha, products, beta, precision)) return;
    for (const auto& [a, b, c] : products) gemm(alpha, a, b, beta, c, precision);
}

void Routines::syrk(Symmetry symmetry, Triangle triangle, const Coefficient& alpha, const View& a,
                    const Coefficient& beta, const View& c) {
    const Blocks cut = blocks(a, c, Precision::full);
    if (cut.length >= a.columns()) return vendor_syrk(symmetry, triangle, alpha, a, beta, c);
    const BlockedProduct product(queue_, cut, a.columns(), c);
    const auto block = [&](int64_t first, int64_t end, const auto& scale, const auto& keep, const View& target) {
        syrk(symmetry, triangle, scale, a.slice(1, first, end), keep, target);
    };
    // No vendor has a batched syrk. For a small result, one batch of whole products beats many calls for half of each.
    if (product.is_best_side_by_side() && c.rows() < 1024) {
        product.side_by_side(a, mirror(a, symmetry),
                             [&](const View& left, const View& right, const auto& keep, const View& sums) {
                                 vendor_gemm(Coefficient::of(c.type, 1), left, right, keep, sums, Precision::full);
                             });
        product.the_rest(alpha, block);
    } else {
        product.one_by_one(alpha, beta, block);
    }
    product.finish(alpha, beta,
                   {triangle == Triangle::lower, triangle == Triangle::upper, symmetry == Symmetry::hermitian});
}

void Routines::symm(Symmetry symmetry, Side side, Triangle triangle, const Coefficient& alpha, const View& a,
                    const View& b, const Coefficient& beta, const View& c) {
    if (a.rows() <= for_rank(reaches_.symm, b)) return vendor_symm(symmetry, side, triangle, alpha, a, b, beta, c);
    const Halves halves(a, side);
    const int stored_row = triangle == Triangle::lower ? 1 : 0;
    const View corner = halves.quarter(a, stored_row, 1 - stored_row);
    for (const int half : {0, 1}) {
        symm(symmetry, side, triangle, alpha, halves.quarter(a, half, half), halves.of(b, half), beta,
             halves.of(c, half));
        const bool as_stored = (half == stored_row) == (side == Side::left);
        halves.add_product(*this, alpha, as_stored ? corner : mirror(corner, symmetry), halves.of(b, 1 - half),
                           halves.of(c, half));
    }
}

void Routines::trmm(const Triangular& form, const View& a, const View& b) {
    if (a.rows() <= for_rank(reaches_.trmm, b)) return vendor_trmm(form, a, b);
    const TriangularHalves h(form, a);
    trmm(form, h.quarter(h.stored, h.to, h.to), h.of(b, h.to));
    h.add_product(*this, Coefficient::of(a.type, 1), h.corner, h.of(b, h.from), h.of(b, h.to));
    trmm(form, h.quarter(h.stored, h.from, h.from), h.of(b, h.from));
}

void Routines::trsm(const Triangular& form, const View& a, const View& sides) {
    const View b = as_vector_if_one(sides, form.side);
    if (a.rows() <= for_rank(reaches_.trsm, b)) return vendor_trsm(form, a, b);
    const TriangularHalves h(form, a);
    trsm(form, h.quarter(h.stored, h.from, h.from), h.of(b, h.from));
    h.add_product(*this, Coefficient::of(a.type, -1), h.corner, h.of(b, h.from), h.of(b, h.to));
    trsm(form, h.quarter(h.stored, h.to, h.to), h.of(b, h.to));
}

}  // namespace culvert::blas
