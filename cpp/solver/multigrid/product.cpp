#include "solver/multigrid/product.hpp"

#include "solver/multigrid/product_jobs.hpp"
#include "solver/operators/passes.hpp"
#include "sparse/derive.hpp"
#include "sparse/new_matrix.hpp"

namespace culvert::solver::multigrid {
namespace {

using sparse::Csr;

// The bits of the least power of two that is at least a number, up to a whole team.
int bits_for(double lanes) {
    return std::bit_width(static_cast<uint64_t>(std::ceil(std::clamp(lanes, 1.0, 256.0))) - 1);
}

template <class T>
Csr by_library(Operation& op, const Csr& a, const uint8_t* marks, const Csr& b) {
    return sparse::multiply(op, sparse::build<T>(op, a.shape, PickRows<T>{{}, a.as_rows<T>(), marks}), b);
}

template <class T>
std::optional<Csr> by_tables(const Multiplier& with, const Csr& a, const Csr& b, double multiplications, double most) {
    Operation& op = with.op;
    Csr made = sparse::without_entries(op, {a.rows(), b.columns()}, a.type());
    const Block marks = op.allocate(Type::uint8, {a.rows()});
    clear(op, marks);
    const auto rows = static_cast<double>(a.rows());
    const double terms = multiplications / rows;
    const auto run = [&]<bool Fills>(double lanes) {
        // A small matrix is spread more thinly, so that it fills the device.
        const int bits = bits_for(std::max(lanes, std::min(terms, 65536 / rows)));
        const int inner = std::min(bits, bits_for(multiplications / static_cast<double>(a.entries()) / 4));
        run_teams(
            op, divide_up(a.rows(), 256 >> bits),
            GatherProduct<T, Fills>{a.as_rows<T>(), b.as_rows<T>(), sparse::to_fill<T>(made), marks.data<uint8_t>(),
                                    a.rows(), bits, inner, std::ldexp(1.0, 56 - std::ilogb(with.size))});
    };
    run.template operator()<false>(terms / 16);

    CountGathered counting{made.offsets.data<Index>(), marks.data<uint8_t>(), nullptr};
    CountGathered::Total count = total_of(op, a.rows(), counting);
    if (static_cast<double>(count.entries) + 1.0 * count.marked * longest_gathered > most) return std::nullopt;
    std::optional<Csr> long_rows;
    if (count.marked > 0) {
        long_rows = by_library<T>(op, a, marks.data<uint8_t>(), b);
        counting.marked_offsets = long_rows->offsets.data<Index>();
        count = total_of(op, a.rows(), counting);
    }
    if (static_cast<double>(count.entries) > most) return std::nullopt;
    with.require_room(static_cast<double>(count.entries) * (sizeof(Index) + sizeof(T)));
    made.longest_row = count.longest;
    made.indices = op.allocate(Type::int32, {narrow(count.entries, "the number of entries in multigrid's set-up")});
    made.values = op.allocate(a.type(), {count.entries});
    primitives::scan(op, 1, made.rows() + 1, sparse::SumOffsets{made.offsets.data<Index>()});
    run.template operator()<true>(std::max(terms / 32, static_cast<double>(count.entries) / rows / 4));
    if (long_rows) run_pass(op, *long_rows, PlaceRows<T>{{}, long_rows->as_rows<T>(), sparse::to_fill<T>(made)});
    return made;
}

}  // namespace

double bytes_of(const Csr& a) { return static_cast<double>(a.offsets.bytes() + a.indices.bytes() + a.values.bytes()); }

std::optional<Csr> Multiplier::within(Limits limits, const Csr& a, const Csr& b) const {
    const auto multiplications = static_cast<double>(
        total_of(op, a.entries(), sparse::CountProducts{a.indices.data<Index>(), b.offsets.data<Index>()}));
    if (multiplications == 0) return sparse::without_entries(op, {a.rows(), b.columns()}, a.type());
    if (multiplications > limits.multiplications) return std::nullopt;
    return dispatch_wide(a.type(), [&]<class T>() -> std::optional<Csr> {
        if (!op.device().is_host()) return by_tables<T>(*this, a, b, multiplications, limits.entries);
        const bool has_zeros = total_of(op, a.entries(), FindZero<T>{a.values.data<T>()}).found();
        Csr made = has_zeros ? by_library<T>(op, a, nullptr, b) : sparse::multiply(op, a, b);
        if (static_cast<double>(made.entries()) > limits.entries) return std::nullopt;
        require_room(bytes_of(made));
        return made;
    });
}

}  // namespace culvert::solver::multigrid
