// SciPy keeps a sparse matrix as the arrays of its format, with the name of that and the shape.
#include <numeric>

#include "compute/elementwise.hpp"
#include "io/npy.hpp"
#include "io/npy_header.hpp"
#include "io/npz/npz.hpp"
#include "sparse/assembler.hpp"
#include "sparse/construct.hpp"

namespace culvert::io {
namespace {

using Integers = HostVector<int64_t>;

// Brings any of the formats to coordinates. The constructor of a matrix checks those.
class SparseReader {
public:
    SparseReader(Stream& stream, const std::string& path, culvert_type type) : stream_(stream), file_(path) {
        const std::vector<std::string> names = file_.names();
        require(std::ranges::count(names, "format") > 0,
                "it has no array 'format', and so is no sparse matrix of SciPy's");
        const Integers shape = integers("shape");
        require(shape.size() == 2, "its shape has ", shape.size(), " extents, but a sparse matrix has 2");
        height_ = shape[0];
        width_ = shape[1];
        const Block data = read_npy(stream, *file_.open("data"), CULVERT_ANY_TYPE);
        type_ = type != CULVERT_ANY_TYPE ? Type{type} : field_type(data.type);
        sparse::require_affordable(stream.context().budget(), height_, width_, data.size(), type_);
        read_values(data);

        const std::string format = read_format();
        if (format == "coo" && std::ranges::count(names, "coords") > 0) {
            const Integers both = integers("coords");
            rows_.assign(both.begin(), both.begin() + std::ssize(both) / 2);
            columns_.assign(both.begin() + std::ssize(both) / 2, both.end());
        } else if (format == "coo") {
            rows_ = integers("row");
            columns_ = integers("col");
        } else if (format == "dia") {
            read_diagonals(data.shape);
        } else {
            require(format == "csr" || format == "csc" || format == "bsr", "its format is ", Quoted{format},
                    "; csr, csc, coo, bsr and dia are known");
            require(data.rank() == (format == "bsr" ? 3 : 1), "its data has the shape ", data.shape);
            read_compressed(format == "csc" ? width_ : height_,
                            format == "bsr" ? data.shape : Shape{data.size(), 1, 1});
            if (format == "csc") std::swap(rows_, columns_);
        }
        if (data.type == Type::boolean) clear_repeated_truths();
    }

    [[nodiscard]] std::shared_ptr<sparse::Matrix> matrix() const {
        return sparse::from_host(stream_, {height_, width_, Type::int64, std::as_bytes(std::span(rows_)),
                                           std::as_bytes(std::span(columns_)), type_, values_});
    }

private:
    Integers integers(const char* name) {
        const Block array = read_npy(stream_, *file_.open(name), CULVERT_ANY_TYPE);
        require(is_integer(array.type), "its array '", name, "' is ", array.type, ", but must be of integers");
        Operation op(stream_);
        return to_host<int64_t>(op, converted(op, op.read(array, name), Type::int64));
    }

    void read_values(const Block& data) {
        require(is_complex(type_) || !is_complex(data.type), "its values are complex, and cannot be read as ", type_);
        Operation op(stream_);
        const Block values = converted(op, op.read(data, "data"), type_);
        const Expression is_changed = Expression(values).then(Opcode::unequal, data);
        require(!is_integer(data.type) || reduce_to_host(op, Reducer::sum, is_changed, Type::float64) == 0,
                "it has an integer that ", type_, " cannot hold exactly");
        values_.resize(values.bytes());
        download(op, values, {values_.data(), values.bytes()});
    }

    // Entries at one place are summed, but SciPy's sum of two truths is true.
    void clear_repeated_truths() {
        const size_t size = size_of(type_);
        Integers order(std::min({rows_.size(), columns_.size(), values_.size() / size}));
        std::iota(order.begin(), order.end(), 0);
        const auto value = [&](int64_t entry) { return std::span(values_).subspan(entry * size, size); };
        const auto place = [&](int64_t entry) { return std::pair(rows_[entry], columns_[entry]); };
        std::erase_if(order, [&](int64_t entry) {
            return std::ranges::count(value(entry), std::byte{}) == std::ssize(value(entry));
        });
        std::ranges::sort(order, {}, place);
        for (size_t i = 1; i < order.size(); ++i) {
            if (place(order[i]) == place(order[i - 1])) std::ranges::fill(value(order[i]), std::byte{});
        }
    }

    // An .npy file of one string, of bytes or of UTF-32, whose letters follow the line of its header.
    std::string read_format() {
        std::string bytes(1024, '\0');
        bytes.resize(file_.open("format")->read(bytes));
        bytes.erase(0, bytes.rfind('\n') + 1);
        std::erase(bytes, '\0');
        return bytes;
    }

    void read_compressed(int64_t extent, const Shape& blocks) {
        const Integers starts = integers("indptr");
        const Integers places = integers("indices");
        require(blocks[1] > 0 && blocks[2] > 0 && extent % blocks[1] == 0 &&
                    std::ssize(starts) == extent / blocks[1] + 1 && starts.front() == 0 &&
                    std::ranges::is_sorted(starts) && starts.back() <= blocks[0] && std::ssize(places) == blocks[0],
                "its arrays 'indptr', 'indices' and 'data' do not fit each other and the shape");
        for (int64_t line = 0; line + 1 < std::ssize(starts); ++line) {
            for (int64_t e = starts[line] * blocks[1] * blocks[2]; e < starts[line + 1] * blocks[1] * blocks[2]; ++e) {
                const int64_t place = std::clamp<int64_t>(places[e / (blocks[1] * blocks[2])], INT32_MIN, INT32_MAX);
                rows_.push_back(line * blocks[1] + e / blocks[2] % blocks[1]);
                columns_.push_back(place * blocks[2] + e % blocks[2]);
            }
        }
        values_.resize(rows_.size() * size_of(type_));
    }

    // Column j of the data belongs to column j of the matrix. As in SciPy, its zeros are no entries.
    void read_diagonals(const Shape& shape) {
        const Integers offsets = integers("offsets");
        require(shape.rank() == 2 && shape[0] == std::ssize(offsets),
                "its arrays 'offsets' and 'data' do not fit each other");
        const int64_t size = size_of(type_);
        for (int64_t e = 0; e < shape.product(); ++e) {
            const int64_t column = e % shape[1];
            const int64_t row = column - std::clamp<int64_t>(offsets[e / shape[1]], INT32_MIN, INT32_MAX);
            Element element;
            std::memcpy(element.data(), &values_[e * size], size);
            if (row < 0 || row >= height_ || column >= width_ || Coefficient{element}.is(type_, 0)) continue;
            std::memcpy(&values_[rows_.size() * size], element.data(), size);
            rows_.push_back(row);
            columns_.push_back(column);
        }
        values_.resize(rows_.size() * size);
    }

    Stream& stream_;
    NpzFile file_;
    Type type_;
    int64_t height_;
    int64_t width_;
    Integers rows_;
    Integers columns_;
    HostVector<std::byte> values_;
};

ZipMember format_member() {
    std::string bytes = format_npy_header({Type::uint8, {}}) + "csr";
    bytes.replace(bytes.find("u1"), 2, "S3");
    const auto size = std::ssize(bytes);
    return {"format.npy", size, [bytes = std::move(bytes), given = false]() mutable {
                return std::exchange(given, true) ? std::string_view() : bytes;
            }};
}

}  // namespace

std::shared_ptr<sparse::Matrix> read_sparse_npz(Stream& stream, const std::string& path, culvert_type type,
                                                const Options& options) {
    options.allow({});
    stream.require_live("an upload");
    if (type != CULVERT_ANY_TYPE) require_field(to_type(type, "type"), "type");
    try {
        return SparseReader(stream, path, type).matrix();
    } catch (const Error& error) {
        if (error.status != CULVERT_INVALID_ARGUMENT || path.empty()) throw;
        fail(CULVERT_BAD_FILE, path, ": ", error.message);
    }
}

void write_sparse_npz(Stream& stream, const sparse::Csr& matrix, const std::string& path, const Options& options) {
    const bool compressed = compression_option(options);
    stream.require_live("a download");
    const Block shape = [&] {
        Operation op(stream);
        matrix.read(op, "matrix");
        return to_device(op, std::array{matrix.rows(), matrix.columns()});
    }();
    const std::array<std::pair<const char*, const Block*>, 4> parts{
        {{"indices", &matrix.indices}, {"indptr", &matrix.offsets}, {"shape", &shape}, {"data", &matrix.values}}};
    write_zip(path, compressed, parts.size() + 1, [&](size_t i) {
        return i < parts.size() ? npy_member(stream, parts[i].first, *parts[i].second) : format_member();
    });
}

}  // namespace culvert::io
