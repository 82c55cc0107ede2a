// What the operations that make a sparse matrix on the device share.
#pragma once

#include "compute/elementwise.hpp"
#include "primitives/scan.hpp"
#include "sparse/assembler.hpp"
#include "sparse/assembly_jobs.hpp"
#include "sparse/jobs.hpp"
#include "sparse/matrix.hpp"

namespace culvert::sparse {

inline void declare(Operation& op, const Csr& a, const char* name) {
    op.require_live("a new sparse matrix");
    a.read(op, name);
}

inline Csr without_entries(Operation& op, const Shape& shape, Type type) {
    Csr made{shape, op.allocate(Type::int32, {shape[0] + 1}), op.allocate(Type::int32, {0}), op.allocate(type, {0})};
    clear(op, made.offsets);
    return made;
}

/// Takes a matrix without entries whose offsets hold each row's length, one place on, and gives it room. It waits.
inline void make_room(Operation& op, Csr& made) {
    const auto [entries, longest] = total_of(op, made.rows(), MeasureRows{made.offsets.data<Index>(), false});
    if (entries <= 0) return;
    require_affordable(op.budget(), made.rows(), made.columns(), entries, made.type());
    primitives::scan(op, 1, made.rows() + 1, SumOffsets{made.offsets.data<Index>()});
    made.longest_row = static_cast<Index>(longest);
    made.indices = op.allocate(Type::int32, {entries});
    made.values = op.allocate(made.type(), {entries});
}

template <class T>
NewRows<T> to_fill(const Csr& made) {
    return {made.offsets.data<Index>(), made.indices.data<Index>(), made.values.data<T>()};
}

/// The row of each entry.
inline Block rows_of_entries(Operation& op, const Csr& a) {
    Block rows = op.allocate(Type::int32, {a.entries()});
    run_job(op, a.entries(), FindRows{a.offsets.data<Index>(), static_cast<Index>(a.rows()), strided<Index>(rows)});
    return rows;
}

/// Runs a job that starts with NewRows to count each row's entries, and again to fill them.
template <class T, class Job>
Csr build(Operation& op, const Shape& shape, Job job) {
    Csr made = without_entries(op, shape, type_of<T>());
    job.made = {made.offsets.data<Index>(), nullptr, nullptr};
    run_job(op, shape[0], job);
    make_room(op, made);
    if (made.entries() == 0) return made;
    clear(op, made.indices);
    job.made = to_fill<T>(made);
    run_job(op, shape[0], job);
    return made;
}

}  // namespace culvert::sparse
