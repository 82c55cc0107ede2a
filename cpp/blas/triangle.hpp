// One triangle of a matrix: naming it, and picking it out.
#pragma once

#include <culvert/blas.h>

#include "blas/backend.hpp"
#include "compute/elementwise.hpp"

namespace culvert::blas {

struct Part {
    Triangle triangle;
    Diagonal diagonal;
};

Part to_part(culvert_triangle value);

/// Refuses a unit diagonal.
Triangle to_triangle(culvert_triangle value);

Side to_side(culvert_side value);

/// Refuses a `b` that a square `a` cannot multiply from a side. A vector counts as a column.
void require_square_multiplies(Side side, const View& a, const View& b, const char* name);

/// A matrix that is 1 in a triangle and 0 elsewhere. A unit diagonal is left out. It takes only a vector's memory.
Block triangle_mask(Operation& op, const Shape& shape, Part part);

/// Sets a matrix to one triangle of another of its shape, with zeros elsewhere.
void copy_triangle(Operation& op, Part part, const View& source, const View& target);

/// Sets a square matrix to the Hermitian one that a triangle of another stands for.
void mirror_triangle(Operation& op, Triangle triangle, const View& source, const View& target);

void make_diagonal_real(Operation& op, const View& a);

}  // namespace culvert::blas
