#include "primitives/digit_jobs.hpp"
#include "primitives/host_first.hpp"
#include "primitives/host_sort.hpp"
#include "primitives/primitives.hpp"
#include "primitives/scan.hpp"
#include "primitives/sort_jobs.hpp"

namespace culvert::primitives {
namespace {

constexpr int64_t longest_short_row = SortRows<uint8_t>::tile;

template <class T>
T* data_or_null(const View* view) {
    return view != nullptr ? view->data<T>() : nullptr;
}

template <class Key>
class Sorting {
public:
    Sorting(Operation& op, Direction direction, const View& keys)
        : op_(op), keys_(keys), rows_(keys.rows()), extent_(keys.columns()) {
        if (!is_unsigned(keys.type)) order_.sign = Key{1} << (8 * sizeof(Key) - 1);
        if (is_floating(keys.type)) order_.infinity = Element::of(keys.type, INFINITY).as<Key>();
        if (direction == Direction::falling) order_.flip = highest_integer<Key>;
    }

    void sort(const View* values, Sorted sorted) {
        const int64_t kept = (sorted.keys != nullptr ? sorted.keys : sorted.values)->columns();
        const bool is_host = op_.device().is_host();
        const bool is_wide = values != nullptr ? size_of(values->type) == 8 : is_host || extent_ > UINT32_MAX;
        if (!is_host && extent_ <= longest_short_row) {
            return run_teams(op_, divide_up(rows_, longest_short_row / extent_),
                             SortRows<Key>{keys_.data<Key>(), data_or_null<void>(values), order_, rows_,
                                           Divisor::of(extent_), static_cast<int>(kept), data_or_null<Key>(sorted.keys),
                                           data_or_null<void>(sorted.values), is_wide});
        }
        if (kept < extent_) return sort_and_cut(values, sorted, kept);
        if (is_host) return is_wide ? sort_on_host<uint64_t>(values, sorted) : sort_on_host<uint32_t>(values, sorted);
        is_wide ? sort_long_rows<uint64_t>(values, sorted) : sort_long_rows<uint32_t>(values, sorted);
    }

    void sift_on_host(Sorted sorted) {
        static_cast<HostQueue&>(op_.queue())
            .run([first = HostFirst<Key>(order_, extent_, sorted.keys->columns()), keys = keys_.data<Key>(),
                  rows = rows_, kept = sorted.keys->data<Key>(),
                  positions = sorted.values->data<int64_t>()] { first.run(keys, rows, kept, positions); });
    }

    // Finds the last key that each row keeps, a digit at a time, and then collects those up to it.
    void keep_first(const View& kept, const View& positions) {
        const Block state = op_.allocate(Type::uint64, {rows_ * (radix + 2)});
        clear(op_, state);
        auto* counts = state.data<uint64_t>();
        auto* thresholds = state.slice(0, rows_ * radix, state.size()).data<Threshold>();
        int64_t wanted = kept.columns();
        for (int place = sizeof(Key) - 1; place >= 0; --place) {
            count_digits(thresholds, place, counts, nullptr);
            run_teams(op_, rows_, ChooseDigit{counts, thresholds, place, std::exchange(wanted, 0)});
        }
        scan(op_, rows_, extent_,
             KeepFirst<Key>{keys_.data<Key>(), order_, thresholds, extent_, kept.columns(), kept.data<Key>(),
                            positions.data<int64_t>()});
    }

private:
    Block like_keys(Type type, bool is_needed = true) { return op_.allocate(type, {is_needed ? rows_ : 0, extent_}); }

    void count_digits(const Threshold* thresholds, int place, uint64_t* counts, uint8_t* varies) {
        const int64_t piece = std::clamp<int64_t>(keys_.size() / 2048, 8192, 1 << 20);
        run_teams(op_, rows_ * divide_up(extent_, piece),
                  CountDigits<Key>{keys_.data<Key>(), order_, extent_, piece, thresholds, place, counts, varies});
    }

    void sort_and_cut(const View* values, Sorted sorted, int64_t kept) {
        const Block all_keys = like_keys(keys_.type);
        const Block all_values = sorted.values != nullptr ? like_keys(sorted.values->type) : Block();
        sort(values, {&all_keys, sorted.values != nullptr ? &all_values : nullptr});
        if (sorted.keys != nullptr) copy(op_, all_keys.slice(1, 0, kept), *sorted.keys);
        if (sorted.values != nullptr) copy(op_, all_values.slice(1, 0, kept), *sorted.values);
    }

    template <class Value>
    void sort_on_host(const View* values, Sorted sorted) {
        const Block unwanted = like_keys(keys_.type, sorted.keys == nullptr);
        const View& keys = sorted.keys != nullptr ? *sorted.keys : unwanted;
        copy(op_, keys_, keys);
        if (values != nullptr) copy(op_, *values, *sorted.values);
        const typename HostSort<Key, Value>::Pairs pairs{keys.data<Key>(), data_or_null<Value>(sorted.values)};
        static_cast<HostQueue&>(op_.queue())
            .run([sorter = HostSort<Key, Value>(order_), pairs, rows = rows_, extent = extent_,
                  numbers = values == nullptr && sorted.values != nullptr] {
                sorter.sort_rows(pairs, rows, extent, numbers);
            });
    }

    template <class Value>
    void sort_long_rows(const View* values, Sorted sorted) {
        using Job = SortByDigit<Key, Value>;
        constexpr int places = sizeof(Key);
        const int64_t tiles = rows_ * divide_up(extent_, Job::tile);
        const Block state = op_.allocate(Type::uint64, {tiles + rows_ * places + 1, radix});
        clear(op_, state);
        auto* counts = state.index(0, tiles).data<uint64_t>();
        const View varies = state.index(0, state.rows() - 1);
        count_digits(nullptr, 0, counts, varies.data<uint8_t>());

        std::vector<Block> spares;
        const auto route = [&]<class T>(const View* input, const View* output, const T* /*type*/) {
            const auto spare = [&](bool is_needed) { return spares.emplace_back(like_keys(type_of<T>(), is_needed)); };
            const bool lends = output != nullptr && size_of(output->type) == sizeof(T);
            return Route<T>{data_or_null<T>(input), data_or_null<T>(output),
                            (lends ? *output : spare(places > 2)).template data<T>(),
                            spare(places > 1).template data<T>()};
        };
        Job job{route(&keys_, sorted.keys, static_cast<Key*>(nullptr)),
                sorted.values != nullptr ? route(values, sorted.values, static_cast<Value*>(nullptr)) : Route<Value>{},
                order_,
                extent_,
                0,
                counts,
                varies.data<uint64_t>(),
                state.data<uint64_t>()};
        for (; job.place < places; ++job.place) run_teams(op_, tiles, job);
    }

    Operation& op_;
    View keys_;
    int64_t rows_;
    int64_t extent_;
    KeyOrder<Key> order_{};
};

template <class F>
void with_sorting(Operation& op, Direction direction, const View& keys, F work) {
    dispatch_among<uint8_t, uint16_t, uint32_t, uint64_t>(
        bits_type(keys.type), [&]<class Key>() { work(Sorting<Key>(op, direction, keys)); });
}

}  // namespace

void sort(Operation& op, Direction direction, const View& keys, const View* values, Sorted sorted) {
    if ((sorted.keys != nullptr ? sorted.keys : sorted.values)->size() == 0) return;
    with_sorting(op, direction, keys, [&](auto sorting) { sorting.sort(values, sorted); });
}

void sort_first(Operation& op, Direction direction, const View& keys, Sorted sorted) {
    const Shape& shape = sorted.keys->shape;
    if (op.device().is_host() && shape.product() > 0 && keys.columns() >= 16 * shape[1])
        return with_sorting(op, direction, keys, [&](auto sorting) { sorting.sift_on_host(sorted); });
    // A row's counts take 2 KiB.
    const int64_t longest_sorted = op.device().is_host() ? 2 * radix : longest_short_row;
    if (shape.product() == 0 || keys.columns() <= std::max(longest_sorted, 2 * shape[1]))
        return sort(op, direction, keys, nullptr, sorted);
    const Block kept = op.allocate(keys.type, shape);
    const Block positions = op.allocate(Type::int64, shape);
    with_sorting(op, direction, keys, [&](auto sorting) { sorting.keep_first(kept, positions); });
    sort(op, direction, kept, &positions, sorted);
}

}  // namespace culvert::primitives
