// Picking and scaling the rows and columns of a matrix.
#include "primitives/primitives.hpp"
#include "sparse/building/building.hpp"
#include "sparse/building/jobs.hpp"
#include "sparse/derive.hpp"
#include "sparse/new_matrix.hpp"

namespace culvert::sparse {
namespace {

void declare_picks(Operation& op, const Block* picks, const char* name, int64_t extent) {
    if (picks == nullptr) return;
    require(op.read(*picks, name).rank() == 1, name, " has shape ", picks->shape, "; it must be a vector");
    if (picks->type == Type::boolean) {
        require(picks->size() == extent, name, " has ", picks->size(), " bools, but a has ", extent, " ", name);
    } else {
        require(is_integer(picks->type), name, " is ", picks->type, "; it must hold integers or bools");
    }
}

// The matrix whose product with another, on the left, has the rows that are picked.
Csr selection(Operation& op, const View& picks, const char* name, int64_t extent, Type type) {
    Block indices = converted(op, picks, picks.type == Type::boolean ? picks.type : Type::int64);
    if (picks.type == Type::boolean) {
        const Block mask = indices;
        indices = op.allocate(Type::int64, {primitives::count_true(op, mask)});
        if (indices.size() > 0) primitives::select(op, mask, nullptr, indices);
    }
    const int64_t count = indices.size();
    require_affordable(op.budget(), count, extent, count, type);
    Csr made = without_entries(op, {count, extent}, type);
    made.indices = op.allocate(Type::int32, {count});
    made.values = op.allocate(type, {count});
    made.longest_row = count > 0 ? 1 : 0;
    const First stray = dispatch(type, [&]<class T>() {
        return total_of(op, count, FillSelection<T>{indices.data<int64_t>(), extent, to_fill<T>(made)});
    });
    if (!stray.found()) return made;
    fail_at(stray.index, CULVERT_INVALID_ARGUMENT, name, "[", stray.index, "] is ",
            culvert::to_host<int64_t>(op, indices.index(0, stray.index))[0], ", but a has ", extent, " ", name);
}

}  // namespace

Csr slice(Stream& stream, const Csr& a, Run rows, Run columns) {
    Operation op(stream);
    declare(op, a, "a");
    for (const auto& [run, extent, name] : {std::tuple{rows, a.rows(), "rows"}, {columns, a.columns(), "columns"}}) {
        require(run.first >= 0 && run.first <= run.end && run.end <= extent, "the ", name, " from ", run.first,
                " up to ", run.end, " are no run within the ", extent, " that a has");
    }
    return dispatch(a.type(), [&]<class T>() {
        Rows<T> from = a.as_rows<T>();
        from.offsets += rows.first;
        return build<T>(op, {rows.end - rows.first, columns.end - columns.first},
                        SliceRows<T>{{}, from, static_cast<Index>(columns.first), static_cast<Index>(columns.end)});
    });
}

Csr submatrix(Stream& stream, const Csr& a, const Block* rows, const Block* columns) {
    Operation op(stream);
    declare(op, a, "a");
    declare_picks(op, rows, "rows", a.rows());
    declare_picks(op, columns, "columns", a.columns());
    if (rows == nullptr && columns == nullptr) return a.with_values(clone(op, a.values));
    Csr part = rows != nullptr ? multiply(op, selection(op, *rows, "rows", a.rows(), a.type()), a) : a;
    if (columns == nullptr) return part;
    return multiply(op, part, in_form(op, selection(op, *columns, "columns", a.columns(), a.type()), {true, false}));
}

Csr scale(Stream& stream, const Csr& a, const Block* row_factors, const Block* column_factors) {
    Operation op(stream);
    declare(op, a, "a");
    for (const auto& [factors, extent, name] :
         {std::tuple{row_factors, a.rows(), "row_factors"}, {column_factors, a.columns(), "column_factors"}}) {
        if (factors == nullptr) continue;
        require(op.read(*factors, name).shape == Shape{extent}, name, " has shape ", factors->shape, ", but a is ",
                a.shape, "; it must be a vector of ", extent);
        require(is_complex(a.type()) || !is_complex(factors->type), name, " is ", factors->type, " but a is real");
    }
    const Block left = row_factors != nullptr ? converted(op, *row_factors, a.type()) : Block();
    const Block right = column_factors != nullptr ? converted(op, *column_factors, a.type()) : Block();
    const Block rows = rows_of_entries(op, a);
    Csr made = a.with_values(op.allocate(a.type(), {a.entries()}));
    dispatch(a.type(), [&]<class T>() {
        run_job(op, a.entries(),
                ScaleLines<T>{a.as_rows<T>(), rows.data<Index>(), left.owner ? left.data<T>() : nullptr,
                              right.owner ? right.data<T>() : nullptr, made.values.data<T>()});
    });
    return made;
}

}  // namespace culvert::sparse
