// The data of sparse QR, for the host compiler and NVRTC alike. It keeps L = Rᴴ.
#pragma once

#include "solver/supernode.hpp"

namespace culvert::solver {

struct Front : Supernode {
    int32_t first_row;  // The matrix's rows that enter here, within row_order.
    int32_t own_rows;

    // A front's rows are its own, then those that each child passes up.
    int32_t height;
    int32_t reflectors;  // The pivots alone, or every column if that is worth it to pass fewer rows up.
    int32_t passed;
    int32_t row_in_parent;

    // Whether the dense routines do its arithmetic.
    bool factor_is_large;
    bool solve_is_large;

    // Offsets, in elements. `columns_at` serves `relative`, `taus` and, for each right-hand side, `work`.
    int64_t rows_at;     // For each right-hand side, in `row_work`.
    int64_t panel_at;    // size × pivots.
    int64_t scratch_at;  // height × size.
    int64_t basis_at;    // height × reflectors.
};

/// A share of one front's columns.
struct FrontTask {
    int32_t front;
    int32_t part;
    int32_t parts;
};

/// The first two run over tasks, and the rest over fronts, once for each right-hand side.
enum class FrontStep : uint8_t {
    qr,
    store_qr,
    forward,
    backward,
    write_solution,
    reflect_up,
    take_pivot_rows,
    reflect_down,
    write_rows,
};

/// Addresses on the device. Matrices are column-major, and untyped pointers are to the element type.
struct FrontJob {
    const Front* fronts;
    const FrontTask* tasks;
    const int32_t* relative;  // Where each tail column lies in the parent.
    const int32_t* order;     // The matrix's column for each column of L.
    const int32_t* row_order;

    // The matrix's compressed rows. In place of its column, each entry has its slot in the front that takes its row.
    const int32_t* offsets;
    const int32_t* slots;
    const void* values;

    void* panels;
    void* scratch;
    void* bases;
    void* taus;
    int32_t* failures;  // For each front, 0 or the number from 1 of its first bad pivot.

    const void* b;
    void* x;
    int64_t b_rows;
    int64_t x_rows;
    int64_t sides;
    void* work;
    void* row_work;
};

}  // namespace culvert::solver
