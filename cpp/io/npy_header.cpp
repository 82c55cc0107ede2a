#include "io/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

namespace culvert::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t longest_header = 65535;

// In the order of the element types. NumPy has no bfloat16.
constexpr std::array<std::string_view, type_facts.size()> codes{"i1", "u1", "i2", "u2", "i4", "u4",  "i8", "u8",
                                                                "f2", "",   "f4", "f8", "c8", "c16", "b1"};

class Dictionary {
public:
    Dictionary(const std::string& path, std::string_view source) : path_(path), rest_(source) {}

    NpyHeader parse() {
        std::optional<std::string_view> description;
        std::optional<Shape> shape;
        std::optional<bool> fortran;
        expect("{");
        items("}", [&] {
            const std::string_view key = string();
            expect(":");
            if (key == "descr") {
                if (accept("["))
                    fail(CULVERT_UNSUPPORTED, path_, " holds records; only arrays of plain numbers can be read");
                description = string();
            } else if (key == "shape") {
                shape = tuple();
            } else if (key == "fortran_order") {
                fortran = accept("True");
                if (!*fortran) expect("False");
            } else {
                refuse("has the unknown key ", Quoted{key});
            }
        });
        if (!description || !shape || !fortran) refuse("lacks one of descr, fortran_order and shape");
        return {type_of(*description), *shape, *fortran ? Layout::column_major : Layout::row_major,
                description->starts_with('>')};
    }

private:
    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail(CULVERT_BAD_FILE, path_, ": the header ", parts...);
    }

    bool accept(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token) {
        if (!accept(token)) refuse("should have ", Quoted{token}, " where it has ", Quoted{rest_.substr(0, 20)});
    }

    // Separated by commas, with perhaps one more at the end.
    template <class F>
    void items(std::string_view closer, F item) {
        while (!accept(closer)) {
            item();
            if (!accept(",")) return expect(closer);
        }
    }

    std::string_view string() {
        const std::string_view quote = accept("\"") ? "\"" : "'";
        if (quote == "'") expect(quote);
        const std::string_view content = rest_.substr(0, rest_.find(quote));
        rest_.remove_prefix(content.size());
        expect(quote);
        return content;
    }

    Shape tuple() {
        std::vector<int64_t> extents;
        expect("(");
        items(")", [&] {
            int64_t extent = -1;
            const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent).ptr;
            if (extent < 0) refuse("has an extent that is no size: ", Quoted{rest_.substr(0, 20)});
            rest_.remove_prefix(end - rest_.data());
            // Python 2 marked long integers.
            accept("L");
            extents.push_back(extent);
        });
        return Shape(extents);
    }

    [[nodiscard]] Type type_of(std::string_view description) const {
        const std::string_view code =
            description.substr(std::min(description.find_first_not_of("<>|="), description.size()));
        const auto* found = std::ranges::find(codes, code);
        if (code.empty() || found == codes.end()) {
            fail(CULVERT_UNSUPPORTED, path_, " holds the type ", Quoted{description},
                 "; only plain numbers can be read");
        }
        return static_cast<Type>(found - codes.begin() + 1);
    }

    const std::string& path_;
    std::string_view rest_;
};

}  // namespace

NpyHeader read_npy_header(ByteSource& file) {
    const auto take = [&](size_t count) {
        std::string bytes(count, '\0');
        if (file.read(bytes) < count) fail(CULVERT_BAD_FILE, file.path(), " is cut off in its header");
        return bytes;
    };
    const std::string start = take(magic.size() + 2);
    if (start.starts_with("PK"))
        fail(CULVERT_BAD_FILE, file.path(), " is a zip archive, such as an .npz; read it as one");
    if (!start.starts_with(magic))
        fail(CULVERT_BAD_FILE, file.path(), " is no .npy file: it starts with ", Quoted{start});
    const int version = static_cast<unsigned char>(start[magic.size()]);
    if (version < 1 || version > 3)
        fail(CULVERT_BAD_FILE, file.path(), " has the format version ", version, "; 1 to 3 are known");

    uint32_t length = 0;
    const std::string little_endian = take(version == 1 ? 2 : 4);
    std::memcpy(&length, little_endian.data(), little_endian.size());
    if (length > longest_header)
        fail(CULVERT_BAD_FILE, file.path(), " claims a header of ", length, " bytes, past the limit of ",
             longest_header);
    return Dictionary(file.path(), take(length)).parse();
}

std::string format_npy_header(const NpyHeader& header) {
    const std::string_view code = codes[static_cast<size_t>(header.type) - 1];
    require(!code.empty(), "the .npy format has no ", header.type,
            "; convert the array to float32, or reinterpret it as uint16");
    std::string extents;
    for (const int64_t extent : header.shape) extents += text(extents.empty() ? "" : ", ", extent);
    std::string dictionary = text("{'descr': '", size_of(header.type) == 1 ? "|" : "<", code,
                                  "', 'fortran_order': ", header.layout == Layout::column_major ? "True" : "False",
                                  ", 'shape': (", extents, header.shape.rank() == 1 ? "," : "", "), }");
    // The data starts on a multiple of 64 bytes.
    constexpr size_t preamble = magic.size() + 4;
    dictionary.resize((preamble + dictionary.size()) / 64 * 64 + 63 - preamble, ' ');
    dictionary += '\n';
    const std::string version_and_length{1, 0, static_cast<char>(dictionary.size() % 256),
                                         static_cast<char>(dictionary.size() / 256)};
    return text(magic, version_and_length, dictionary);
}

}  // namespace culvert::io
