#include "io/market_integers.hpp"
#include "io/market_sums.hpp"
#include "io/matrix_market.hpp"
#include "sparse/algebra.hpp"

namespace culvert::io {
namespace {

using sparse::Index;

Type element_type(const MarketFile& file, culvert_type wanted, const Options& options) {
    options.allow({});
    const bool complex = file.field == Field::complex;
    if (wanted == CULVERT_ANY_TYPE) return complex ? Type::complex128 : Type::float64;
    const Type type = to_type(wanted, "type");
    require(!complex || is_complex(type), file.reader.file().path(), " is complex, so it cannot be read as ", type);
    return type;
}

// A size that is refused is the size line's fault.
template <class F>
void check_size(const MarketFile& file, F check) {
    try {
        check();
    } catch (const Error& error) {
        fail_at(file.lines, error.status, file.reader.file().path(), ", line ", file.lines, ": ", error.message);
    }
}

template <class T>
sparse::HostCsr<T> assemble(MarketFile& file, const Budget& budget) {
    int64_t entries = 0;
    check_size(file, [&] {
        sparse::require_affordable(budget, file.rows, file.columns, file.declared_entries, type_of<T>());
        entries = EntryReader<T>::expected_entries(file);
        sparse::require_affordable(budget, file.rows, file.columns, entries, type_of<T>());
        if (file.symmetry != Symmetry::general) entries += entries - std::min(entries, file.rows);
        sparse::require_affordable(budget, file.rows, file.columns, entries, type_of<T>());
    });
    sparse::Assembler<T> assembler(static_cast<Index>(file.rows), static_cast<Index>(file.columns), entries);
    const bool exact = holds_integers(file.field) && file.format == Format::coordinate;
    LateEntries<T> late(file);
    const auto prepare = [&](auto given) {
        return std::pair(assembler.prepare(given), exact ? LateEntries<T>::total_size(given) : 0);
    };
    EntryReader<T>(file, type_of<T>()).read(prepare, [&](auto prepared, const auto& piece) {
        if (exact) late.note(piece, prepared.second, prepared.first.entries);
        assembler.add(std::move(prepared.first));
    });
    sparse::HostCsr<T> matrix = assembler.finish();
    if (exact) late.add_to(matrix);
    return matrix;
}

template <class T>
HostVector<T> read_rows(MarketFile& file, const Budget& budget) {
    HostVector<T> dense(file.rows * file.columns);
    const auto at = [&](int64_t row, int64_t column) -> T& { return dense[row * file.columns + column]; };
    if (file.format == Format::coordinate) {
        const sparse::HostCsr<T> matrix = assemble<T>(file, budget);
        matrix.for_each_row([&](Index i) {
            std::fill_n(dense.begin() + i * file.columns, file.columns, T{});
            for (Index e = matrix.offsets[i]; e < matrix.offsets[i + 1]; ++e)
                at(i, matrix.indices[e]) = matrix.values[e];
        });
        return dense;
    }
    const auto place = [&](std::span<const sparse::Entry<T>> entries) {
        for (const auto& entry : entries) at(entry.row, entry.column) = entry.value;
        return entries.size();
    };
    EntryReader<T>(file, type_of<T>()).read(place, [](size_t /*placed*/, const auto& /*piece*/) {});
    for (int64_t i = 0; file.symmetry == Symmetry::skew && i < file.rows; ++i) at(i, i) = T{};
    return dense;
}

}  // namespace

sparse::Csr read_sparse(Stream& stream, const std::string& path, culvert_type type, const Options& options) {
    MarketFile file(path);
    const Type element = element_type(file, type, options);
    require_field(element, "type");
    return dispatch(element, [&]<class T>() {
        sparse::HostCsr<T> matrix = assemble<T>(file, stream.context().budget());
        Operation op(stream);
        return sparse::to_device(op, std::move(matrix));
    });
}

Block read_dense(Stream& stream, const std::string& path, culvert_type type, const Options& options) {
    MarketFile file(path);
    const Type element = element_type(file, type, options);
    require_market_type(element, "type");
    const Budget budget = stream.context().budget();
    check_size(file, [&] {
        sparse::require_affordable_dense(budget, file.rows, file.columns, element);
        narrow(std::max(file.rows, file.columns), "the matrix's larger size");
    });
    const auto as_matrix = [&](auto rows) {
        Operation op(stream);
        return Block(View::packed(element, {file.rows, file.columns}), to_device(op, std::move(rows)).owner);
    };
    if (is_integer(element)) return as_matrix(read_integer_rows(file, element));
    return dispatch(element, [&]<class T>() { return as_matrix(read_rows<T>(file, budget)); });
}

}  // namespace culvert::io
