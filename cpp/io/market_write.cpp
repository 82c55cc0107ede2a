#include <charconv>
#include <optional>

#include "array/copy.hpp"
#include "io/market_format.hpp"
#include "io/matrix_market.hpp"
#include "io/output_file.hpp"
#include "threads/budget.hpp"

namespace culvert::io {
namespace {

using sparse::Index;

struct Style {
    Style(const Options& options, Format format, const Shape& shape, Type type) : format(format) {
        options.allow({CULVERT_OPTION_FIELD, CULVERT_OPTION_SYMMETRY});
        field = static_cast<Field>(options.choice(CULVERT_OPTION_FIELD, "field", enumerations::field));
        symmetry = static_cast<Symmetry>(options.choice(CULVERT_OPTION_SYMMETRY, "symmetry", enumerations::symmetry));
        if (field == Field::real && is_complex(type)) field = Field::complex;
        if (field == Field::real && is_integer(type)) field = Field::integer;
        require(field != Field::pattern || format == Format::coordinate,
                "only a sparse matrix can be written as a pattern");
        require(field != Field::pattern || symmetry != Symmetry::skew, "a pattern cannot be skew-symmetric");
        require(symmetry == Symmetry::general || shape[0] == shape[1], "a ", shape, " matrix cannot be ", symmetry);
        // The format keeps this word for complex files.
        if (field != Field::complex && symmetry == Symmetry::hermitian) symmetry = Symmetry::symmetric;
    }

    [[nodiscard]] std::string banner() const {
        return text("%%MatrixMarket matrix ", format, " ", field, " ", symmetry, "\n");
    }

    // `across` is the entry across the diagonal, if the matrix has one.
    template <class T>
    void check(int64_t row, int64_t column, T value, const T* across) const {
        const auto demand = [&](bool holds, const auto&... parts) {
            require(holds, "the entry at row ", row, ", column ", column, " (counted from 0) ", parts...);
        };
        if constexpr (!is_same<T, Whole>) {
            demand(is_finite(value), "is NaN or infinity, which a Matrix Market file cannot hold");
            demand(field != Field::integer || value == convert<T>(std::trunc(real_part(value))),
                   "is not a whole number");
        }
        if (symmetry == Symmetry::general) return;
        demand(across != nullptr && (field == Field::pattern || mirror(symmetry, value) == *across),
               "does not fit a matrix that is ", symmetry);
    }

    static void append_value(std::string& out, Whole value) {
        out += value < 0 ? text(static_cast<int64_t>(value)) : text(static_cast<uint64_t>(value));
        out += '\n';
    }

    // The shortest digits that read back as the same bits. A whole number is written in full, since it is read exactly.
    template <class T>
    void append_value(std::string& out, T value) const {
        const auto append_number = [&](Real<T> number) {
            std::array<char, 320> digits;  // The largest double, written in full, has 309.
            char* const last = digits.data() + digits.size();
            const auto result = field == Field::integer
                                    ? std::to_chars(digits.data(), last, number, std::chars_format::fixed, 0)
                                    : std::to_chars(digits.data(), last, number);
            out.append(digits.data(), result.ptr);
        };
        if (field != Field::pattern) append_number(real_part(value));
        if (field == Field::complex) {
            out += ' ';
            append_number(imaginary_part(value));
        }
        out += '\n';
    }

    Format format;
    Field field;
    Symmetry symmetry;
};

// format(out, begin, end) gives the text of some items. Threads format a bounded amount ahead of the disk.
template <class F>
void write_file(const std::string& path, const std::string& head, int64_t items, F format) {
    constexpr int64_t grain = 16384;
    OutputFile file(path);
    file.write(head);
    const int64_t round = grain * 2 * thread_budget();
    for (int64_t first = 0; first < items; first += round) {
        std::vector<std::string> texts(round / grain);
        parallel_ranges(std::min(round, items - first), grain, [&](int64_t begin, int64_t end) {
            std::string out;
            format(out, first + begin, first + end);
            texts[begin / grain] = std::move(out);
        });
        for (const std::string& piece : texts) file.write(piece);
    }
    file.commit();
}

template <class T>
void write_entries(const sparse::HostCsr<T>& a, const Style& style, const std::string& path) {
    int64_t stored = 0;
    for (Index i = 0; i < a.rows; ++i) {
        for (Index e = a.offsets[i]; e < a.offsets[i + 1]; ++e) {
            const Index j = a.indices[e];
            const Index across = style.symmetry == Symmetry::general ? -1 : a.find(j, i);
            style.check(i, j, a.values[e], across >= 0 ? &a.values[across] : nullptr);
            stored += i >= first_stored_row(style.symmetry, j) ? 1 : 0;
        }
    }
    const std::string head = text(style.banner(), a.rows, " ", a.columns, " ", stored, "\n");
    write_file(path, head, a.entries(), [&](std::string& out, int64_t begin, int64_t end) {
        int64_t i = std::ranges::upper_bound(a.offsets, begin) - a.offsets.begin() - 1;
        for (int64_t e = begin; e < end; ++e) {
            while (a.offsets[i + 1] <= e) ++i;
            if (i < first_stored_row(style.symmetry, a.indices[e])) continue;
            out += text(i + 1, " ", a.indices[e] + 1, style.field == Field::pattern ? "" : " ");
            style.append_value(out, a.values[e]);
        }
    });
}

// value(e) gives the elements column by column.
template <class F>
void write_columns(F value, const Shape& shape, const Style& style, const std::string& path) {
    const int64_t rows = shape[0];
    const int64_t size = shape.product();
    for (int64_t e = 0; e < size; ++e) {
        const auto across = value(style.symmetry == Symmetry::general ? e : e / rows + e % rows * rows);
        style.check(e % rows, e / rows, value(e), &across);
    }
    const std::string head = text(style.banner(), rows, " ", shape[1], "\n");
    write_file(path, head, size, [&](std::string& out, int64_t begin, int64_t end) {
        for (int64_t e = begin; e < end; ++e) {
            if (e % rows >= first_stored_row(style.symmetry, e / rows)) style.append_value(out, value(e));
        }
    });
}

void write_integers(const std::byte* bytes, const View& matrix, Style style, const std::string& path) {
    const auto value = [&](int64_t e) {
        Whole whole = 0;
        dispatch_integer(matrix.type, [&]<class T>() { whole = Whole{reinterpret_cast<const T*>(bytes)[e]}; });
        return whole;
    };
    // The format itself has no such field, so it is kept for what other readers could not take as an int64.
    for (int64_t e = 0; matrix.type == Type::uint64 && e < matrix.size(); ++e) {
        if (value(e) > INT64_MAX) style.field = Field::unsigned_integer;
    }
    write_columns(value, matrix.shape, style, path);
}

}  // namespace

void write_sparse(Stream& stream, const sparse::Csr& matrix, const std::string& path, const Options& options) {
    const Style style(options, Format::coordinate, matrix.shape, matrix.type());
    dispatch(matrix.type(), [&]<class T>() {
        const auto fetch = [&] {
            Operation op(stream);
            matrix.read(op, "matrix");
            return sparse::to_host<T>(op, matrix);
        };
        write_entries(fetch(), style, path);
    });
}

void write_dense(Stream& stream, const Block& array, const std::string& path, const Options& options) {
    if (array.type == Type::boolean)
        return write_dense(stream, arrays::convert(stream, array, Type::uint8), path, options);
    require_market_type(array.type, "array");
    require(array.rank() == 1 || array.rank() == 2, "array has shape ", array.shape,
            "; it must be a vector or a matrix");
    const View matrix = array.rank() == 1 ? array.expand(1) : View(array);
    const Style style(options, Format::array, matrix.shape, matrix.type);
    HostVector<std::byte> bytes(matrix.bytes());
    {
        Operation op(stream);
        op.read(array, "array");
        download(op, matrix.transpose(), {bytes.data(), matrix.bytes()});
    }
    if (is_integer(array.type)) return write_integers(bytes.data(), matrix, style, path);
    dispatch(array.type, [&]<class T>() {
        const auto* values = reinterpret_cast<const T*>(bytes.data());
        write_columns([&](int64_t e) { return values[e]; }, matrix.shape, style, path);
    });
}

}  // namespace culvert::io
