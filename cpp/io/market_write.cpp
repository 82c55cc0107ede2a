#include <charconv>
#include <optional>

#include "core/host.hpp"
#include "io/market_format.hpp"
#include "io/matrix_market.hpp"
#include "io/output_file.hpp"

namespace culvert::io {
namespace {

using sparse::Index;

struct Style {
    Style(const Options& options, Format format, const Shape& shape, Type type) : format(format) {
        options.allow({CULVERT_OPTION_FIELD, CULVERT_OPTION_SYMMETRY});
        field = static_cast<Field>(options.get(CULVERT_OPTION_FIELD, "field", CULVERT_FIELD_PATTERN));
        symmetry = static_cast<Symmetry>(options.get(CULVERT_OPTION_SYMMETRY, "symmetry", CULVERT_SYMMETRY_HERMITIAN));
        if (field == Field::real && is_complex(type)) field = Field::complex;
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
        demand(is_finite(value), "is NaN or infinity, which a Matrix Market file cannot hold");
        demand(field != Field::integer || value == convert<T>(std::trunc(real_part(value))), "is not a whole number");
        if (symmetry == Symmetry::general) return;
        demand(across != nullptr && (field == Field::pattern || mirror(symmetry, value) == *across),
               "does not fit a matrix that is ", symmetry);
    }

    // The shortest digits that read back as the same bits.
    template <class T>
    void append_value(std::string& out, T value) const {
        const auto append_number = [&](Real<T> number) {
            std::array<char, 320> digits;  // The largest double, written in full, has 309.
            char* const last = digits.data() + digits.size();
            const auto result = field == Field::integer
                                    ? std::to_chars(digits.data(), last, number, std::chars_format::fixed)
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
    const int64_t round = grain * 2 * host::cores();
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

template <class T>
void write_columns(const HostVector<T>& values, const Shape& shape, const Style& style, const std::string& path) {
    const int64_t rows = shape[0];
    for (int64_t e = 0; e < std::ssize(values); ++e) {
        const T* across = style.symmetry == Symmetry::general ? nullptr : &values[e / rows + e % rows * rows];
        style.check(e % rows, e / rows, values[e], across);
    }
    const std::string head = text(style.banner(), rows, " ", shape[1], "\n");
    write_file(path, head, std::ssize(values), [&](std::string& out, int64_t begin, int64_t end) {
        for (int64_t e = begin; e < end; ++e) {
            if (e % rows >= first_stored_row(style.symmetry, e / rows)) style.append_value(out, values[e]);
        }
    });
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
    require_field(array.type, "array");
    require(array.rank() == 1 || array.rank() == 2, "array has shape ", array.shape,
            "; it must be a vector or a matrix");
    const View matrix = array.rank() == 1 ? array.expand(1) : View(array);
    const Style style(options, Format::array, matrix.shape, matrix.type);
    dispatch(array.type, [&]<class T>() {
        const auto fetch = [&] {
            Operation op(stream);
            op.read(array, "array");
            return to_host<T>(op, matrix.transpose());
        };
        write_columns(fetch(), matrix.shape, style, path);
    });
}

}  // namespace culvert::io
