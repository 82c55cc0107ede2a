#include "blas/triangle.hpp"

#include "base/enumeration.hpp"
#include "blas/triangle_jobs.hpp"
#include "compute/job.hpp"

namespace culvert::blas {

Part to_part(culvert_triangle value) {
    require(enumerations::triangle.has(value), "triangle is ", value, ", which names no triangle");
    return {value == CULVERT_TRIANGLE_LOWER || value == CULVERT_TRIANGLE_UNIT_LOWER ? Triangle::lower : Triangle::upper,
            value == CULVERT_TRIANGLE_UNIT_LOWER || value == CULVERT_TRIANGLE_UNIT_UPPER ? Diagonal::unit
                                                                                         : Diagonal::stored};
}

Triangle to_triangle(culvert_triangle value) {
    const Part part = to_part(value);
    require(part.diagonal == Diagonal::stored,
            "only a triangular matrix can have a unit diagonal; name the lower or the upper triangle");
    return part.triangle;
}

Side to_side(culvert_side value) {
    require(value == CULVERT_SIDE_LEFT || value == CULVERT_SIDE_RIGHT, "side is ", value, ", which names no side");
    return value == CULVERT_SIDE_LEFT ? Side::left : Side::right;
}

void require_square_multiplies(Side side, const View& a, const View& b, const char* name) {
    require_square(a.shape, "a");
    require_field(a.type, "a");
    require_same_type(a.type, "a", b.type, name);
    require(b.shape[side == Side::left ? 0 : 1] == a.rows(), "a is ", a.shape, " but ", name, " is ", b.shape,
            "; the inner sizes must match");
}

// Each diagonal is one element of the vector, from the top right corner to the bottom left.
Block triangle_mask(Operation& op, const Shape& shape, Part part) {
    Block mask = op.allocate(Type::uint8, {shape[0] + shape[1] + 1});
    const int64_t middle = shape[1];
    const int64_t gap = part.diagonal == Diagonal::unit ? 1 : 0;
    const bool is_lower = part.triangle == Triangle::lower;
    run_job(op, mask.size(),
            MarkRun{is_lower ? middle + gap : 0, is_lower ? mask.size() : middle + 1 - gap, mask.data<uint8_t>()});
    mask.offset += middle;
    mask.shape = shape;
    mask.strides = {1, -1};
    return mask;
}

void copy_triangle(Operation& op, Part part, const View& source, const View& target) {
    evaluate(op, where(triangle_mask(op, source.shape, part), source), target);
    if (part.diagonal == Diagonal::unit) fill(op, Coefficient::of(target.type, 1), target.diagonal());
}

void mirror_triangle(Operation& op, Triangle triangle, const View& source, const View& target) {
    const Block own = triangle_mask(op, source.shape, {triangle, Diagonal::stored});
    const Block mirrored = triangle_mask(op, source.shape, {opposite(triangle), Diagonal::unit});
    evaluate(op, where(own, source) + where(mirrored, source.adjoint()), target);
    make_diagonal_real(op, target);
}

void make_diagonal_real(Operation& op, const View& a) {
    if (is_complex(a.type)) clear(op, a.diagonal().part(true));
}

}  // namespace culvert::blas
