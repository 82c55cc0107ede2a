#include "io/npy.hpp"

#include "array/array.hpp"
#include "array/transfer.hpp"
#include "compute/elementwise.hpp"
#include "io/input_file.hpp"
#include "io/npy_header.hpp"
#include "io/output_file.hpp"

namespace culvert::io {
namespace {

constexpr int64_t longest = int64_t{32} << 20;

Block piece_at(const Block& packed, int64_t at) {
    Block piece(View::packed(Type::uint8, {std::min(longest, packed.bytes() - at)}), packed.owner);
    piece.offset = packed.offset + at;
    return piece;
}

NpyHeader header_for(const View& array) {
    const bool by_columns = array.is_packed(Layout::column_major) && !array.is_packed();
    return {array.type, array.shape, by_columns ? Layout::column_major : Layout::row_major};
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
    return read_npy(stream, file, type);
}

Block read_npy(Stream& stream, ByteSource& file, culvert_type type) {
    const std::string& path = file.path();
    const NpyHeader header = read_npy_header(file);
    const Type wanted = type != CULVERT_ANY_TYPE ? to_type(type, "type") : header.type;
    if (header.type != Type::boolean) require_same_type(header.type, path.c_str(), wanted, "the type asked for");
    auto bytes = static_cast<double>(size_of(wanted));
    for (const int64_t extent : header.shape) bytes *= static_cast<double>(extent);
    stream.context().budget().require(bytes, path, ", a ", header.type, " array of shape ", header.shape, ",");

    Block array = Operation(stream).allocate(header.type, header.shape, header.layout);
    HostVector<char> room(std::min(array.bytes(), longest));
    for (int64_t done = 0; done < array.bytes(); done += longest) {
        stop::heed();
        const Block piece = piece_at(array, done);
        const std::span host = std::span(room).first(piece.size());
        if (const size_t count = file.read(host); count < host.size()) {
            fail(CULVERT_BAD_FILE, path, " is cut off: it has ", piece.offset + count, " of the ", array.bytes(),
                 " bytes that its header calls for");
        }
        const int64_t word = size_of(real_type(header.type));
        for (auto at = host.begin(); header.big_endian && at != host.end(); at += word) std::reverse(at, at + word);
        arrays::upload(stream, CULVERT_ANY_TYPE, {host.data(), std::ssize(host)}, piece);
    }
    if (std::array<char, 1> extra{}; file.read(extra) > 0) {
        fail(CULVERT_BAD_FILE, path, " has more than the ", array.bytes(), " bytes that its header calls for");
    }
    if (wanted == header.type) return array;
    Operation op(stream);
    op.read(array, "array");
    return converted(op, array, wanted, header.layout);
}

void require_npy_takes(Stream& stream, const Block& array) {
    stream.require_live("a download");
    format_npy_header(header_for(array));
    Operation(stream).read(array, "array");
}

// One piece is read at once, and several come from a copy. With no room for that, one operation lasts for the whole
// file, and the array's writers wait for it.
NpyBytes::NpyBytes(Stream& stream, const Block& array)
    : stream_(stream), header_(format_npy_header(header_for(array))), op_(std::in_place, stream), packed_(array) {
    const Layout layout = header_for(array).layout;
    op_->read(array, "array");
    if (array.type == Type::boolean) {
        packed_ = converted(*op_, array, array.type, layout);
    } else if (!array.is_packed(layout)) {
        packed_ = clone(*op_, array);
    } else if (array.bytes() > longest) {
        packed_ = copy_if_room(*op_, array, layout).value_or(array);
    }
    if (packed_.owner != array.owner || array.bytes() <= longest) op_.reset();
    host_.resize(std::min(array.bytes(), longest));
}

// The first piece is downloaded before the header is given, so that a device's fault leaves nothing in a pipe.
std::string_view NpyBytes::next() {
    const int64_t at = std::max<int64_t>(done_, 0);
    const Block piece = piece_at(packed_, at);
    if (done_ != 0 && piece.size() > 0) {
        const HostMemory target(host_.data(), piece.size());
        op_ ? download(*op_, piece, target) : arrays::download(stream_, piece, CULVERT_ANY_TYPE, target);
    }
    if (std::exchange(done_, done_ < 0 ? 0 : at + piece.size()) < 0) return header_;
    if (piece.size() == 0) op_.reset();
    return {host_.data(), static_cast<size_t>(piece.size())};
}

void write_npy(Stream& stream, const Block& array, const std::string& path, const Options& options) {
    options.allow({});
    require_npy_takes(stream, array);
    OutputFile file(path);
    NpyBytes bytes(stream, array);
    for (std::string_view piece = bytes.next(); !piece.empty(); piece = bytes.next()) file.write(piece);
    file.commit();
}

}  // namespace culvert::io
