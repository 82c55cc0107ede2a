// Eigenvalues and eigenvectors.
#include "solver/backend.hpp"
#include "solver/dense/decompositions.hpp"
#include "solver/dense/rotation_jobs.hpp"
#include "solver/dense/scaled_copy.hpp"
#include "solver/dense_checks.hpp"

namespace culvert::solver {
namespace {

constexpr int64_t largest_with_eigenvectors = 32766;  // 1 + 6n + 2n² elements.

void declare_spectrum(Operation& op, const Stack& stack, Result& values, Type value_type, Result& vectors,
                      Type vector_type) {
    const Shape& shape = stack.outline().shape;
    require_square(shape, "a");
    values.declare(op, "values", value_type, stack.of({shape[0]}));
    vectors.declare(op, "vectors", vector_type, stack.of(shape), {&values});
    if (vectors.wanted()) require_workspace(op, shape[0], largest_with_eigenvectors, "eigenvectors");
    require_room(op, stack.outline().type, {shape, {shape[0], (vectors.wanted() ? 3 : 1) * shape[0]}});
}

// The matrix becomes the vectors, if they are wanted.
void diagonalise(Operation& op, const ScaledCopy& matrix, bool with_vectors, const View& values) {
    const Block scaled = op.allocate(values.type, values.shape);
    converge(op, "eigenvalues",
             [&](const View& failure) { op.backend<Routines>().heevd(matrix, scaled, with_vectors, failure); });
    matrix.unscale(op, scaled, values);
}

// A real matrix's conjugate pair of vectors comes as two columns, with the real part and then the imaginary one.
// `padded` has a column of zeros on each side.
void unpack_pairs(Operation& op, const View& values, const View& padded, const View& vectors) {
    const auto columns = [&](int64_t first) { return Expression(padded.slice(1, first, first + values.size())); };
    const Expression is_first = Expression(0.0).then(Opcode::less, values.part(true));
    const Expression is_second = Expression(values.part(true)).then(Opcode::less, 0.0);
    evaluate(op, select(is_second, columns(0), columns(1)), vectors.part(false));
    evaluate(op, select(is_first, columns(2), where(is_second, columns(1).then(Opcode::negate))), vectors.part(true));
}

}  // namespace

void eigh(Stream& stream, const Block& a, const Options& options, Result values, Result vectors) {
    Operation op(stream);
    const auto triangle = triangle_option(options);
    Stack stack(op, a);
    declare_spectrum(op, stack, values, real_type(a.type), vectors, a.type);
    const View all_values = stack.output(values);
    const View all_vectors = stack.output(vectors);
    const int64_t n = stack.rows();
    stack.run(
        stack.room_for_rotations({{n, n}, {vectors.wanted() ? n : 0, n}}),
        [&]<class T>(const StackJob<T>& job) {
            return StackedEigh<T>{job, reading_of(triangle), Stack::grids<Real<T>>(all_values),
                                  Stack::grids<T>(all_vectors)};
        },
        [&](int64_t i) {
            const ScaledCopy matrix = hermitian_copy(op, stack.matrices().index(0, i), triangle);
            diagonalise(op, matrix, vectors.wanted(), all_values.index(0, i));
            if (vectors.wanted()) copy(op, matrix, all_vectors.index(0, i));
        });
}

// With b = L Lᴴ, the values are those of L⁻¹ a L⁻ᴴ, and the vectors are L⁻ᴴ times its own.
void generalized_eigh(Stream& stream, const Block& a, const Block& b, const Options& options, Result values,
                      Result vectors) {
    Operation op(stream);
    const auto triangle = triangle_option(options);
    Stack stack(op, a);
    Stack masses(op, b, "b");
    require_same_type(a.type, "a", b.type, "b");
    require_shape(b, "b", a.shape);
    declare_spectrum(op, stack, values, real_type(a.type), vectors, a.type);
    const View all_values = stack.output(values);
    const View all_vectors = stack.output(vectors);
    stack.run([&](int64_t i) {
        const ScaledCopy reduced = hermitian_copy(op, stack.matrices().index(0, i), triangle);
        const Block l = op.allocate(a.type, reduced.shape, Layout::column_major);
        try {
            factor_by_cholesky(op, masses.matrices().index(0, i), triangle, l);
        } catch (Error& error) {
            error.message = text("for b, ", error.message);
            throw;
        }
        const auto divide = [&](blas::Side side, bool adjoint, const View& x) {
            const blas::Transpose turn = is_complex(a.type) ? blas::Transpose::conjugate : blas::Transpose::plain;
            op.backend<blas::Routines>().trsm({side, blas::Triangle::lower, adjoint ? turn : blas::Transpose::none}, l,
                                              x);
        };
        divide(blas::Side::left, false, reduced);
        divide(blas::Side::right, true, reduced);
        require_no_overflow(op, reduced, "an eigenvalue");
        ScaledCopy matrix = hermitian_copy(op, reduced, blas::Triangle::lower);
        matrix.exponent += reduced.exponent;
        diagonalise(op, matrix, true, all_values.index(0, i));
        divide(blas::Side::left, true, matrix);
        copy(op, matrix, all_vectors.index(0, i));
    });
}

void eig(Stream& stream, const Block& a, const Options& options, Result values, Result vectors) {
    Operation op(stream);
    options.allow({});
    Stack stack(op, a);
    declare_spectrum(op, stack, values, complex_of(a.type), vectors, complex_of(a.type));
    const View all_values = stack.output(values);
    const View all_vectors = stack.output(vectors);
    const int64_t n = stack.rows();
    stack.run([&](int64_t i) {
        const ScaledCopy matrix = scaled_copy(op, stack.matrices().index(0, i));
        const Block scaled = op.allocate(all_values.type, {n});
        const Block padded = op.allocate(a.type, {n, vectors.wanted() ? n + 2 : 2}, Layout::column_major);
        const View found = padded.slice(1, 1, padded.columns() - 1);
        clear(op, padded);
        converge(op, "eigenvalues", [&](const View& failure) {
            op.backend<Routines>().geev(matrix, scaled, vectors.wanted() ? &found : nullptr, failure);
        });
        matrix.unscale(op, scaled, all_values.index(0, i));
        if (!vectors.wanted()) return;
        is_complex(a.type) ? copy(op, found, all_vectors.index(0, i))
                           : unpack_pairs(op, scaled, padded, all_vectors.index(0, i));
    });
}

}  // namespace culvert::solver
