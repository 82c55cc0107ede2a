// The data moves in pieces, so a file of any size needs little host memory.
#include "io/npy.hpp"

#include "array/array.hpp"
#include "array/transfer.hpp"
#include "compute/elementwise.hpp"
#include "io/npy_header.hpp"
#include "io/output_file.hpp"

namespace culvert::io {
namespace {

constexpr int64_t longest = int64_t{32} << 20;

// Calls visit(piece, host) for consecutive pieces of a packed array's bytes, with host memory of the same length.
template <class F>
void in_pieces(const Block& packed, F visit) {
    HostVector<char> host(std::min(packed.bytes(), longest));
    for (int64_t at = 0; at < packed.bytes(); at += longest) {
        Block piece(View::packed(Type::uint8, {std::min(longest, packed.bytes() - at)}), packed.owner);
        piece.offset = packed.offset + at;
        visit(piece, std::span(host).first(piece.size()));
    }
}

// A copy that no other thread can change, unless the device is short of memory for it.
std::optional<Block> copy_if_room(Operation& op, const View& array, Layout layout) {
    if (array.bytes() > op.device().integer(CULVERT_DEVICE_FREE_MEMORY) / 2) return std::nullopt;
    try {
        return clone(op, array, layout);
    } catch (const Error& error) {
        if (error.status != CULVERT_OUT_OF_MEMORY) throw;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the caller does without.
    }
    return std::nullopt;
}

}  // namespace

Block read_npy(Stream& stream, const std::string& path, culvert_type type, const Options& options) {
    options.allow({});
    stream.require_live("an upload");
    InputFile file(path);
    const NpyHeader header = read_npy_header(file);
    const Type wanted = type != CULVERT_ANY_TYPE ? to_type(type, "type") : header.type;
    if (header.type != Type::boolean) require_same_type(header.type, path.c_str(), wanted, "the type asked for");
    auto bytes = static_cast<double>(size_of(wanted));
    for (const int64_t extent : header.shape) bytes *= static_cast<double>(extent);
    stream.context().budget().require(bytes, path, ", a ", header.type, " array of shape ", header.shape, ",");

    Block array = Operation(stream).allocate(header.type, header.shape, header.layout);
    in_pieces(array, [&](const Block& piece, std::span<char> host) {
        if (const size_t count = file.read(host); count < host.size()) {
            fail(CULVERT_BAD_FILE, path, " is cut off: it has ", piece.offset + count, " of the ", array.bytes(),
                 " bytes that its header calls for");
        }
        const int64_t word = size_of(real_type(header.type));
        for (auto at = host.begin(); header.big_endian && at != host.end(); at += word) std::reverse(at, at + word);
        arrays::upload(stream, CULVERT_ANY_TYPE, {host.data(), std::ssize(host)}, piece);
    });
    if (std::array<char, 1> extra{}; file.read(extra) > 0) {
        fail(CULVERT_BAD_FILE, path, " has more than the ", array.bytes(), " bytes that its header calls for");
    }
    if (wanted == header.type) return array;
    Operation op(stream);
    op.read(array, "array");
    return converted(op, array, wanted, header.layout);
}

void write_npy(Stream& stream, const Block& array, const std::string& path, const Options& options) {
    options.allow({});
    stream.require_live("a download");
    const Layout layout =
        array.is_packed(Layout::column_major) && !array.is_packed() ? Layout::column_major : Layout::row_major;
    const std::string header = format_npy_header({array.type, array.shape, layout});
    Operation(stream).read(array, "array");
    OutputFile file(path);

    // The file must hold the array as it was at one moment. One piece is read at once, and several come from a copy.
    // With no room for that, one operation lasts for the whole file, and the array's writers wait for it.
    std::optional<Operation> op(std::in_place, stream);
    op->read(array, "array");
    std::optional<Block> copy;
    if (array.type == Type::boolean) {
        copy = converted(*op, array, array.type, layout);
    } else if (!array.is_packed(layout)) {
        copy = clone(*op, array);
    } else if (array.bytes() > longest) {
        copy = copy_if_room(*op, array, layout);
    }
    if (copy || array.bytes() <= longest) op.reset();
    if (array.bytes() == 0) file.write(header);
    const Block& packed = copy ? *copy : array;
    in_pieces(packed, [&](const Block& piece, std::span<char> host) {
        const HostMemory target(host.data(), std::ssize(host));
        op ? download(*op, piece, target) : arrays::download(stream, piece, CULVERT_ANY_TYPE, target);
        if (piece.offset == packed.offset) file.write(header);
        file.write({host.data(), host.size()});
    });
    op.reset();
    file.commit();
}

}  // namespace culvert::io
