// Matrices that are larger than their parts.
#include <numeric>

#include "sparse/building/building.hpp"
#include "sparse/building/jobs.hpp"
#include "sparse/new_matrix.hpp"

namespace culvert::sparse {
namespace {

// Where each row or each column of a grid starts, and then the size of the whole.
std::vector<int64_t> grid_starts(std::span<const std::optional<Csr>> blocks, int64_t block_columns, int axis) {
    const char* line = axis == 0 ? "row" : "column";
    std::vector<int64_t> sizes(axis == 0 ? blocks.size() / block_columns : block_columns, -1);
    for (int64_t n = 0; const std::optional<Csr>& block : blocks) {
        const Shape place{n / block_columns, n % block_columns};
        ++n;
        if (!block) continue;
        int64_t& size = sizes[place[axis]];
        require(size < 0 || size == block->shape[axis], "the block at (", place[0], ", ", place[1], ") is ",
                block->shape, ", but another in its ", line, " of the grid has ", size, " ", line, "s");
        size = block->shape[axis];
    }
    const int64_t unknown = std::ranges::find(sizes, -1) - sizes.begin();
    require(unknown == std::ssize(sizes), line, " ", unknown,
            " of the grid has only null blocks, so its size is unknown");
    sizes.insert(sizes.begin(), 0);
    std::partial_sum(sizes.begin(), sizes.end(), sizes.begin());
    return sizes;
}

}  // namespace

Csr from_blocks(Stream& stream, std::span<const std::optional<Csr>> blocks, int64_t block_columns) {
    Operation op(stream);
    require(!blocks.empty() && block_columns > 0 && std::ssize(blocks) % block_columns == 0, "there are ",
            blocks.size(), " blocks, which make no grid with ", block_columns, " in each row");
    const std::vector<int64_t> rows = grid_starts(blocks, block_columns, 0);
    const std::vector<int64_t> columns = grid_starts(blocks, block_columns, 1);
    const auto for_each_block = [&](auto visit) {
        for (int64_t n = 0; n < std::ssize(blocks); ++n) {
            if (const auto& block = blocks[n]) visit(*block, rows[n / block_columns], columns[n % block_columns]);
        }
    };
    Type type = no_type;
    int64_t entries = 0;
    for_each_block([&](const Csr& block, int64_t /*row*/, int64_t /*column*/) {
        declare(op, block, "a block");
        if (type == no_type) type = block.type();
        require_same_type(type, "one block", block.type(), "another");
        entries += block.entries();
    });
    require_affordable(op.budget(), rows.back(), columns.back(), entries, type);

    Csr made = without_entries(op, {rows.back(), columns.back()}, type);
    const auto count = [&](const Csr& block, Index* counts) {
        run_job(op, block.rows(), CountBlock{block.offsets.data<Index>(), counts});
    };
    for_each_block(
        [&](const Csr& block, int64_t row, int64_t /*column*/) { count(block, made.offsets.data<Index>() + row + 1); });
    make_room(op, made);
    const Block next = clone(op, made.offsets);
    for_each_block([&](const Csr& block, int64_t row, int64_t column) {
        const Block own_rows = rows_of_entries(op, block);
        dispatch(type, [&]<class T>() {
            run_job(op, block.entries(),
                    PlaceBlock<T>{block.as_rows<T>(), own_rows.data<Index>(), next.data<Index>() + row,
                                  static_cast<Index>(column), to_fill<T>(made)});
        });
        count(block, next.data<Index>() + row);
    });
    return made;
}

Csr from_diagonals(Stream& stream, const Shape& shape, std::span<const Block> diagonals,
                   std::span<const int64_t> offsets) {
    Operation op(stream);
    op.require_live("a new sparse matrix");
    require(!diagonals.empty() && diagonals.size() == offsets.size(), "there are ", diagonals.size(), " diagonals and ",
            offsets.size(), " offsets; there must be one or more, and as many of each");
    const Type type = diagonals[0].type;
    require_field(type, "diagonals[0]");
    require_affordable(op.budget(), shape[0], shape[1], 0, type);
    int64_t entries = 0;
    for (size_t d = 0; d < diagonals.size(); ++d) {
        const std::string name = text("diagonals[", d, "]");
        const View& values = op.read(diagonals[d], name.c_str());
        require_same_type(type, "diagonals[0]", values.type, name.c_str());
        require(offsets[d] >= -shape[0] && offsets[d] <= shape[1], "offsets[", d, "] is ", offsets[d],
                ", which lies outside a ", shape, " matrix");
        const int64_t length =
            std::min(shape[0] + std::min<int64_t>(offsets[d], 0), shape[1] - std::max<int64_t>(offsets[d], 0));
        require(values.rank() <= 1 && (values.size() == length || values.size() == 1), name, " has shape ",
                values.shape, ", but the diagonal at ", offsets[d], " of a ", shape, " matrix needs ", length,
                " elements, or one for all");
        entries += length;
    }
    require_affordable(op.budget(), shape[0], shape[1], entries, type);
    return dispatch(type, [&]<class T>() {
        std::vector<Diagonal<T>> listed;
        for (size_t d = 0; d < diagonals.size(); ++d) {
            const View& values = diagonals[d];
            listed.push_back(
                {{values.data<T>(), values.size() > 1 ? values.strides[0] : 0, values.conjugated}, offsets[d]});
        }
        std::ranges::sort(listed, {}, &Diagonal<T>::offset);
        const auto twice = std::ranges::adjacent_find(listed, {}, &Diagonal<T>::offset);
        if (twice != listed.end()) fail(CULVERT_INVALID_ARGUMENT, "offsets has ", twice->offset, " twice");
        const Block table = culvert::to_device(op, listed);
        return build<T>(op, shape, FillDiagonals<T>{{}, table.data<Diagonal<T>>(), std::ssize(listed), shape[1]});
    });
}

Csr from_diagonal(Stream& stream, const Block& diagonal) {
    require(diagonal.rank() == 1, "diagonal has shape ", diagonal.shape, "; it must be a vector");
    require_field(diagonal.type, "diagonal");
    return from_diagonals(stream, {diagonal.size(), diagonal.size()}, {&diagonal, 1}, std::array<int64_t, 1>{});
}

Csr kron(Stream& stream, const Csr& a, const Csr& b) {
    Operation op(stream);
    declare(op, a, "a");
    declare(op, b, "b");
    require_same_type(a.type(), "a", b.type(), "b");
    const Shape shape{a.rows() * b.rows(), a.columns() * b.columns()};
    require_affordable(op.budget(), shape[0], shape[1], a.entries() * b.entries(), a.type());
    Csr made = without_entries(op, shape, a.type());
    run_job(op, shape[0],
            CountKron{a.offsets.data<Index>(), b.offsets.data<Index>(), b.rows(), made.offsets.data<Index>() + 1});
    make_room(op, made);
    const Block a_rows = rows_of_entries(op, a);
    const Block b_rows = rows_of_entries(op, b);
    dispatch(a.type(), [&]<class T>() {
        run_job(op, made.entries(),
                FillKron<T>{a.as_rows<T>(), b.as_rows<T>(), a_rows.data<Index>(), b_rows.data<Index>(),
                            static_cast<Index>(b.rows()), static_cast<Index>(b.columns()),
                            static_cast<Index>(b.entries()), to_fill<T>(made)});
    });
    return made;
}

}  // namespace culvert::sparse
