// Reads a Matrix Market file as a dense array of an integer type.
#include "io/market_integers.hpp"

#include "io/market_entries.hpp"

namespace culvert::io {
namespace {

using Reader = EntryReader<Whole>;

// A sum may leave the type's range, and come back with a later duplicate.
class Duplicates {
public:
    explicit Duplicates(const MarketFile& file) : file_(file) {}

    template <class T>
    void add(T* dense, const Reader::Piece& piece) {
        std::vector<int64_t> lines;
        for (size_t e = 0; e < piece.entries.size(); ++e) {
            const auto& [row, column, value] = piece.entries[e];
            const int64_t at = row * file_.columns + column;
            Whole sum = Whole{dense[at]} + value;
            if (const auto known = outside_.extract(at)) sum = known.mapped().sum + value;
            dense[at] = static_cast<T>(sum);
            if (Whole{dense[at]} == sum) continue;
            if (lines.empty()) lines = piece.entry_lines(file_.symmetry);
            outside_[at] = {sum, lines[e]};
        }
    }

    void require_all_inside(Type type) const {
        if (outside_.empty()) return;
        const auto& [at, first] =
            *std::ranges::min_element(outside_, {}, [](const auto& entry) { return entry.second.line; });
        file_.refuse_sum(first.line, at / file_.columns, at % file_.columns, type);
    }

private:
    struct Outside {
        Whole sum;
        int64_t line;
    };

    const MarketFile& file_;
    std::map<int64_t, Outside> outside_;
};

}  // namespace

HostVector<uint8_t> read_integer_rows(MarketFile& file, Type type) {
    HostVector<uint8_t> bytes(file.rows * file.columns * size_of(type), 0);
    const auto with_elements = [&](auto work) {
        dispatch_integer(type, [&]<class T>() { work(reinterpret_cast<T*>(bytes.data())); });
    };
    // Only a coordinate file has duplicates, and only their order matters.
    Duplicates duplicates(file);
    const auto place = [&](std::span<const Reader::Entry> entries) {
        with_elements([&]<class T>(T* dense) {
            for (const auto& [row, column, value] : file.format == Format::array ? entries : entries.first(0))
                dense[row * file.columns + column] = static_cast<T>(value);
        });
        return entries.size();
    };
    Reader(file, type).read(place, [&](size_t /*count*/, const Reader::Piece& piece) {
        if (file.format == Format::coordinate) with_elements([&](auto* dense) { duplicates.add(dense, piece); });
    });
    duplicates.require_all_inside(type);
    return bytes;
}

}  // namespace culvert::io
