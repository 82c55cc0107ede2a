#include "blas/triangular.hpp"

#include "blas/level1_jobs.hpp"
#include "compute/job.hpp"
#include "compute/packed_operand.hpp"

namespace culvert::blas {
namespace {

using Routine = void (Routines::*)(const Triangular&, const View&, const View&);

void apply(Operation& op, Routine routine, Side side, Part part, const Coefficient& alpha, View a, View b) {
    if (b.size() == 0) return;
    if (alpha.is(b.type, 0)) return clear(op, b);
    if (b.rank() == 2 && !Matrix::is_column_major(b)) {
        side = opposite(side);
        part.triangle = opposite(part.triangle);
        a = a.transpose();
        b = b.transpose();
    }
    const bool usable = (b.rank() == 1 ? is_plain_vector(b) : Matrix::is_column_major(b)) && !b.overlaps(a) &&
                        (alpha.on_device == nullptr || !alpha.on_device->overlaps(b));
    with_output(op, b, usable, Contents::needed, [&](const View& target) {
        const PackedInput square(op, a, Matrix::fits(a));
        const Transpose transpose = Matrix(*square).transpose;
        const bool direct = transpose == Transpose::none;
        const Triangular form{side, direct ? part.triangle : opposite(part.triangle), transpose, part.diagonal};
        (op.backend<Routines>().*routine)(form, *square, target);
        if (!alpha.is(b.type, 1)) evaluate(op, weigh(alpha, b.type, target), target);
    });
}

void check_diagonal(Operation& op, Part part, const View& a, const Options& options) {
    options.allow({CULVERT_OPTION_CHECK_DIAGONAL});
    if (!options.flag(CULVERT_OPTION_CHECK_DIAGONAL, "check diagonal", true) || part.diagonal == Diagonal::unit) return;
    op.require_live("a check of the diagonal; turn that option off");
    require_no_zero(op, a.diagonal());
}

}  // namespace

void require_no_zero(Operation& op, const View& diagonal) {
    const First zero = dispatch(
        diagonal.type, [&]<class T>() { return total_of(op, diagonal.size(), FindZero<T>{strided<T>(diagonal)}); });
    if (zero.found())
        fail_at(zero.index, CULVERT_SINGULAR, "the triangular matrix is singular: its diagonal is zero in row ",
                zero.index);
}

void trmv(Stream& stream, Part part, const Block& a, const Block& x) {
    Operation op(stream);
    require_vector(op.write(x, "x"), "x");
    require_square_multiplies(Side::left, op.read(a, "a"), x, "x");
    apply(op, &Routines::trmm, Side::left, part, Coefficient::of(a.type, 1), a, x);
}

void trsv(Stream& stream, Part part, const Block& a, const Options& options, const Block& x) {
    Operation op(stream);
    require_vector(op.write(x, "x"), "x");
    require_square_multiplies(Side::left, op.read(a, "a"), x, "x");
    check_diagonal(op, part, a, options);
    apply(op, &Routines::trsm, Side::left, part, Coefficient::of(a.type, 1), a, x);
}

void trmm(Stream& stream, Side side, Part part, const Scalar& alpha, const Block& a, const Block& b) {
    Operation op(stream);
    require_matrix(op.write(b, "b"), "b");
    require_square_multiplies(side, op.read(a, "a"), b, "b");
    apply(op, &Routines::trmm, side, part, op.read(alpha, a.type, "alpha"), a, b);
}

void trsm(Stream& stream, Side side, Part part, const Scalar& alpha, const Block& a, const Options& options,
          const Block& b) {
    Operation op(stream);
    require_matrix(op.write(b, "b"), "b");
    require_square_multiplies(side, op.read(a, "a"), b, "b");
    const Coefficient scale = op.read(alpha, a.type, "alpha");
    check_diagonal(op, part, a, options);
    apply(op, &Routines::trsm, side, part, scale, a, b);
}

}  // namespace culvert::blas
