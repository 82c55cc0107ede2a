#include "sparse/assembly.hpp"

#include "primitives/primitives.hpp"
#include "primitives/scan.hpp"
#include "sparse/assembly_jobs.hpp"
#include "sparse/jobs.hpp"

namespace culvert::sparse {
namespace {

// What an entry takes at most: as given, in the sort, and in the matrix.
constexpr double bytes_while_sorting = 96;

primitives::Indices list_of(const View& indices, int64_t extent) {
    return {indices.data(), indices.type == Type::int32, extent};
}

// Leaves the distinct keys in order, and gives the entries that fell on each.
Origins merge_keys(Operation& op, Block& keys, const Block& numbers) {
    const int64_t given = keys.size();
    Origins origins{.sources = op.allocate(Type::int32, {given})};
    const Block sorted = op.allocate(Type::uint64, {given});
    const std::array rows{keys.expand(0), numbers.expand(0), sorted.expand(0), origins.sources.expand(0)};
    primitives::sort(op, primitives::Direction::rising, rows[0], &rows[1], {&rows[2], &rows[3]});
    const CountKeys counting{sorted.data<uint64_t>()};
    const int64_t entries = total_of(op, given, counting);
    if (entries == given) {
        keys = sorted;
        return origins;
    }
    origins.starts = op.allocate(Type::int32, {entries + 1});
    keys = keys.as(keys.slice(0, 0, entries));
    primitives::scan(op, 1, given, KeepDistinct{counting, given, keys.data<uint64_t>(), origins.starts.data<Index>()});
    return origins;
}

}  // namespace

bool suits_device_assembly(const Stream& stream, int64_t entries) {
    const Device& device = stream.queue().device;
    return !device.is_host() && device.runs_jobs() && entries > 0 &&
           stream.context().budget().allows(4 * bytes_while_sorting * static_cast<double>(entries));
}

std::shared_ptr<Matrix> assemble_on_device(Operation& op, const DeviceArrays& arrays) {
    const Shape& shape = arrays.shape;
    const int64_t given = arrays.values.size();
    const int column_bits = std::bit_width<uint64_t>(shape[1]);
    Block keys = op.allocate(Type::uint64, {given});
    const Block numbers = op.allocate(Type::int32, {given});
    const Flaws flaws =
        total_of(op, std::max(given, arrays.row_part.size()),
                 MakeKeys{list_of(arrays.row_part, shape[0]), list_of(arrays.column_indices, shape[1]),
                          arrays.is_compressed, given, column_bits, keys.data<uint64_t>(), numbers.data<int32_t>()});
    if (flaws.faults != 0) return nullptr;
    Origins origins = flaws.disorders != 0 ? merge_keys(op, keys, numbers) : Origins{};
    const int64_t entries = keys.size();
    const Csr made{shape, op.allocate(Type::int32, {shape[0] + 1}), op.allocate(Type::int32, {entries}),
                   op.allocate(arrays.values.type, {entries})};
    run_job(op, std::max(entries, shape[0] + 1),
            SplitKeys{keys.data<uint64_t>(), entries, shape[0], column_bits, made.offsets.data<Index>(),
                      made.indices.data<Index>()});
    gather_values(op, arrays.values, made, origins);
    // A value that is not finite stays so in any sum.
    const First bad = dispatch(
        made.type(), [&]<class T>() { return total_of(op, entries, FindNotFinite<T>{made.values.data<T>()}); });
    return bad.found() ? nullptr : std::make_shared<Matrix>(measured(op, made), std::move(origins));
}

void gather_values(Operation& op, const View& given, const Csr& matrix, const Origins& origins) {
    if (!origins.sources.owner) return copy(op, given, matrix.values);
    dispatch(given.type, [&]<class T>() {
        run_job(op, matrix.entries(),
                GatherValues<T>{origins.starts.owner ? origins.starts.data<Index>() : nullptr,
                                origins.sources.data<Index>(), strided<T>(given), matrix.values.data<T>()});
    });
}

Csr measured(Operation& op, Csr matrix) {
    matrix.longest_row =
        static_cast<Index>(total_of(op, matrix.rows(), MeasureRows{matrix.offsets.data<Index>(), true}).longest);
    return matrix;
}

}  // namespace culvert::sparse
