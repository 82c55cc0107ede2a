#include "sparse/construct.hpp"

#include "compute/elementwise.hpp"
#include "sparse/assembler.hpp"
#include "sparse/assembly.hpp"

namespace culvert::sparse {
namespace {

constexpr int64_t batch_entries = 65536;

// The caller's memory need not be aligned.
template <class T>
T element(std::span<const std::byte> bytes, int64_t index) {
    T value;
    std::memcpy(&value, bytes.data() + index * sizeof(T), sizeof(T));
    return value;
}

int64_t length(std::span<const std::byte> bytes, Type type, const char* name) {
    require(std::ssize(bytes) % size_of(type) == 0, name, " has ", bytes.size(), " bytes, which is no whole number of ",
            type, " elements");
    return std::ssize(bytes) / size_of(type);
}

int64_t index_at(const HostArrays& arrays, std::span<const std::byte> bytes, int64_t position) {
    return arrays.index_type == Type::int32 ? element<int32_t>(bytes, position) : element<int64_t>(bytes, position);
}

Index within(int64_t index, int64_t extent, const char* axis, int64_t entry) {
    if (index < 0 || index >= extent) {
        fail_at(entry, CULVERT_INVALID_ARGUMENT, "entry ", entry, " has the ", axis, " index ", index,
                ", outside a matrix of ", extent, " ", axis, "s; indices start at 0");
    }
    return static_cast<Index>(index);
}

// The lengths are those of the row part, the column indices and the values.
void require_sizes(const Stream& stream, const Shape& shape, bool is_compressed, const Shape& lengths,
                   Type value_type) {
    const int64_t entries = lengths[2];
    require(lengths[1] == entries, "there are ", lengths[1], " column indices but ", entries,
            " values; the lengths must match");
    require_affordable(stream.context().budget(), shape[0], shape[1], entries, value_type, true);
    require(!is_compressed || lengths[0] == shape[0] + 1, "there are ", lengths[0], " offsets for ", shape[0],
            " rows; there must be one more");
    require(is_compressed || lengths[0] == entries, "there are ", lengths[0], " row indices but ", entries,
            " values; the lengths must match");
}

const char* row_part_name(bool is_compressed) { return is_compressed ? "offsets" : "row_indices"; }

// rows_from(first) gives a function from each entry's number, rising from `first`, to its row.
template <class F>
std::shared_ptr<Matrix> assemble(Stream& stream, const HostArrays& arrays, int64_t entries, F rows_from) {
    return dispatch(arrays.value_type, [&]<class T>() {
        Assembler<T> assembler(static_cast<Index>(arrays.rows), static_cast<Index>(arrays.columns), entries);
        std::vector<typename Assembler<T>::Batch> batches(divide_up(entries, batch_entries));
        parallel_ranges(entries, batch_entries, [&](int64_t begin, int64_t end) {
            std::vector<Entry<T>> batch(end - begin);
            auto row_of = rows_from(begin);
            for (int64_t e = begin; e < end; ++e) {
                const Index column = within(index_at(arrays, arrays.column_indices, e), arrays.columns, "column", e);
                const Entry<T>& entry = batch[e - begin] = {row_of(e), column, element<T>(arrays.values, e)};
                if (!is_finite(entry.value)) {
                    fail_at(e, CULVERT_INVALID_ARGUMENT, "entry ", e, ", at row ", entry.row, ", column ", column,
                            ", is NaN or infinity");
                }
            }
            batches[begin / batch_entries] = assembler.prepare(batch, static_cast<Index>(begin));
        });
        for (auto& batch : batches) assembler.add(std::move(batch));
        Pattern sources;
        HostCsr<T> matrix = assembler.finish(&sources);
        Operation op(stream);
        Origins origins;
        const bool has_duplicates = matrix.entries() < entries;
        if (has_duplicates) origins.starts = culvert::to_device(op, std::move(sources.offsets));
        if (has_duplicates || !std::ranges::is_sorted(sources.indices))
            origins.sources = culvert::to_device(op, std::move(sources.indices));
        return std::make_shared<Matrix>(to_device(op, std::move(matrix)), std::move(origins));
    });
}

// A checked copy, so that a caller who changes the array meanwhile cannot lead a search astray.
Indices checked_offsets(const HostArrays& arrays, int64_t entries) {
    const int64_t count = arrays.rows + 1;
    Indices offsets(count);
    for (int64_t i = 0; i < count; ++i) {
        const int64_t offset = index_at(arrays, arrays.row_part, i);
        const auto check = [&](bool holds, const auto&... parts) {
            if (!holds) fail_at(i, CULVERT_INVALID_ARGUMENT, "offsets[", i, "] is ", offset, parts...);
        };
        check(i > 0 || offset == 0, "; offsets start at 0");
        check(i == 0 || offset >= offsets[i - 1], ", less than the one before; offsets never fall");
        check(i + 1 < count ? offset <= entries : offset == entries, " but there are ", entries, " values");
        offsets[i] = static_cast<Index>(offset);
    }
    return offsets;
}

void declare_values(Operation& op, const Matrix& matrix) {
    op.write(matrix.values, "matrix");
    for (const Block* part : {&matrix.origins.starts, &matrix.origins.sources}) {
        if (part->owner) op.read(*part, "matrix");
    }
}

void require_given_count(int64_t count, const Matrix& matrix) {
    require(count == matrix.given_entries(), "there are ", count, " values but the matrix was made from ",
            matrix.given_entries(), "; the lengths must match");
}

std::shared_ptr<Matrix> assemble_on_host(Stream& stream, const HostArrays& arrays, int64_t entries) {
    if (!arrays.is_compressed) {
        return assemble(stream, arrays, entries, [&](int64_t /*first*/) {
            return [&](int64_t entry) {
                return within(index_at(arrays, arrays.row_part, entry), arrays.rows, "row", entry);
            };
        });
    }
    const Indices offsets = checked_offsets(arrays, entries);
    return assemble(stream, arrays, entries, [&](int64_t first) {
        const auto start = static_cast<Index>(std::ranges::upper_bound(offsets, first) - offsets.begin() - 1);
        return [&, row = start](int64_t entry) mutable {
            while (offsets[row + 1] <= entry) ++row;
            return row;
        };
    });
}

}  // namespace

void set_values(Stream& stream, const Block& values, const Matrix& matrix) {
    Operation op(stream);
    require_vector(op.read(values, "values"), "values");
    require_same_type(values.type, "values", matrix.type(), "the matrix");
    require_given_count(values.size(), matrix);
    declare_values(op, matrix);
    gather_values(op, values, matrix, matrix.origins);
}

void upload_values(Stream& stream, culvert_type host_type, std::span<const std::byte> values, const Matrix& matrix) {
    Operation op(stream);
    op.require_live("an upload");
    const Type type = matrix.type();
    if (host_type != CULVERT_ANY_TYPE && to_type(host_type, "value_type") != real_type(type)) {
        require_same_type(static_cast<Type>(host_type), "values", type, "the matrix");
    }
    const int64_t count = length(values, type, "values");
    require_given_count(count, matrix);
    dispatch(type, [&]<class T>() {
        parallel_ranges(count, 4 * batch_entries, [&](int64_t begin, int64_t end) {
            for (int64_t e = begin; e < end; ++e) {
                if (!is_finite(element<T>(values, e)))
                    fail_at(e, CULVERT_INVALID_ARGUMENT, "value ", e, " is NaN or infinity");
            }
        });
    });
    declare_values(op, matrix);
    const Block given = matrix.origins.sources.owner ? op.allocate(type, {count}) : matrix.values;
    upload(op, {values.data(), given.bytes()}, given);
    gather_values(op, given, matrix, matrix.origins);
}

std::shared_ptr<Matrix> from_host(Stream& stream, const HostArrays& arrays) {
    require(arrays.index_type == Type::int32 || arrays.index_type == Type::int64, "the indices are ", arrays.index_type,
            "; they must be int32 or int64");
    require_field(arrays.value_type, "values");
    const Shape lengths{length(arrays.row_part, arrays.index_type, row_part_name(arrays.is_compressed)),
                        length(arrays.column_indices, arrays.index_type, "column_indices"),
                        length(arrays.values, arrays.value_type, "values")};
    require_sizes(stream, {arrays.rows, arrays.columns}, arrays.is_compressed, lengths, arrays.value_type);
    // The host sorts a few entries in less time than the device's waits take.
    constexpr int64_t few_entries = 2048;
    if (lengths[2] > few_entries && suits_device_assembly(stream, lengths[2])) {
        Operation op(stream);
        const auto sent = [&](std::span<const std::byte> bytes, Type type) {
            const Block all = culvert::to_device(op, bytes);
            return all.as(all.reinterpret(type));
        };
        op.require_live("an upload");
        if (auto made = assemble_on_device(op, {{arrays.rows, arrays.columns},
                                                arrays.is_compressed,
                                                sent(arrays.row_part, arrays.index_type),
                                                sent(arrays.column_indices, arrays.index_type),
                                                sent(arrays.values, arrays.value_type)}))
            return made;
    }
    return assemble_on_host(stream, arrays, lengths[2]);
}

std::shared_ptr<Matrix> from_device(Stream& stream, DeviceArrays arrays, const Options& options) {
    std::array<HostVector<std::byte>, 3> copies;
    const std::array parts{&arrays.row_part, &arrays.column_indices, &arrays.values};
    {
        Operation op(stream);
        options.allow({});
        op.require_live("a new sparse matrix");
        const std::array names{row_part_name(arrays.is_compressed), "column_indices", "values"};
        Shape lengths;
        for (size_t i = 0; i < parts.size(); ++i) {
            require_vector(op.read(*parts.at(i), names.at(i)), names.at(i));
            require(i == 2 || is_integer(parts.at(i)->type), names.at(i), " is ", parts.at(i)->type,
                    "; it must be of an integer type");
            lengths.insert(lengths.rank(), parts.at(i)->size());
        }
        require_field(arrays.values.type, "values");
        require_sizes(stream, arrays.shape, arrays.is_compressed, lengths, arrays.values.type);
        const Type index_type = arrays.row_part.type == Type::int32 && arrays.column_indices.type == Type::int32
                                    ? Type::int32
                                    : Type::int64;
        for (Block* part : parts) {
            const Type type = part == &arrays.values ? part->type : index_type;
            if (part->type != type || !part->is_packed()) *part = converted(op, *part, type);
        }
        if (auto made = suits_device_assembly(stream, lengths[2]) ? assemble_on_device(op, arrays) : nullptr)
            return made;
        for (size_t i = 0; i < parts.size(); ++i) {
            copies.at(i).resize(parts.at(i)->bytes());
            download(op, *parts.at(i), {copies.at(i).data(), parts.at(i)->bytes()});
        }
    }
    return assemble_on_host(stream,
                            {arrays.shape[0], arrays.shape[1], arrays.row_part.type, copies[0], copies[1],
                             arrays.values.type, copies[2], arrays.is_compressed},
                            arrays.values.size());
}

}  // namespace culvert::sparse
