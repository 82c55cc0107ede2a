// The data moves in pieces, so a file of any size needs little host memory.
#include "io/npy.hpp"

#include "core/array.hpp"
#include "core/copy.hpp"
#include "core/host_vector.hpp"
#include "core/operation.hpp"
#include "io/npy_header.hpp"
#include "io/output_file.hpp"

namespace culvert::io {
namespace {

// Calls visit(piece, host) for consecutive pieces of a packed array's bytes, with host memory of the same length.
template <class F>
void in_pieces(const Block& packed, F visit) {
    constexpr int64_t longest = int64_t{32} << 20;
    HostVector<char> host(std::min(packed.bytes(), longest));
    for (int64_t at = 0; at < packed.bytes(); at += longest) {
        Block piece(View::packed(Type::uint8, {std::min(longest, packed.bytes() - at)}), packed.owner);
        piece.offset = packed.offset + at;
        visit(piece, std::span(host).first(piece.size()));
    }
}

}  // namespace

Block read_npy(Stream& stream, const std::string& path, culvert_type type, const Options& options) {
    options.allow({});
    stream.require_live("an upload");
    InputFile file(path);
    const NpyHeader header = read_npy_header(file);
    if (type != CULVERT_ANY_TYPE)
        require_same_type(header.type, path.c_str(), to_type(type, "type"), "the type asked for");
    auto bytes = static_cast<double>(size_of(header.type));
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
    return array;
}

void write_npy(Stream& stream, const Block& array, const std::string& path, const Options& options) {
    options.allow({});
    stream.require_live("a download");
    const bool by_columns = array.is_packed(Layout::column_major) && !array.is_packed();
    const std::string header =
        format_npy_header({array.type, array.shape, by_columns ? Layout::column_major : Layout::row_major});
    const Block packed = by_columns || array.is_packed() ? array : arrays::convert(stream, array, array.type);
    OutputFile file(path);
    file.write(header);
    in_pieces(packed, [&](const Block& piece, std::span<char> host) {
        arrays::download(stream, piece, CULVERT_ANY_TYPE, {host.data(), std::ssize(host)});
        file.write({host.data(), host.size()});
    });
    file.commit();
}

}  // namespace culvert::io
