// The CPU's gather, which goes slice by slice and so divides no index.
#pragma once

#include "primitives/folded.hpp"
#include "threads/parallel.hpp"

namespace culvert::primitives {

/// y[i] = x[from(i)], or 0 for a stray index. T only moves bits.
template <class T>
void gather_on_host(const T* x, const Pointing& from, T* y, int64_t size) {
    parallel_ranges(size, 32768, [=](int64_t item, int64_t end) {
        const Indices indices = from.indices;
        const auto take = [&](const T* line, int64_t number, int64_t at) {
            const int64_t index = indices.given(number);
            if (index >= 0 && index < indices.extent) return line[index * from.inner];
            const int64_t source = from(at);
            return source >= 0 ? x[source] : T{};
        };
        for (Folded place(item, from.count, from.inner); item < end;) {
            const T* line = x + place.at(indices.extent, 0);
            const bool runs_along = from.inner == 1;
            const int64_t count =
                std::min(end - item, runs_along ? from.count - place.position : from.inner - place.within);
            const int64_t first = from.per_element ? item : place.position;
            if (runs_along) {
                for (int64_t i = 0; i < count; ++i) y[item + i] = take(line, first + i, item + i);
            } else if (from.per_element) {
                for (int64_t i = 0; i < count; ++i) y[item + i] = take(line + i, first + i, item + i);
            } else if (const int64_t index = indices.given(first); index >= 0 && index < indices.extent) {
                std::copy_n(line + index * from.inner, count, y + item);
            } else {
                for (int64_t i = 0; i < count; ++i) y[item + i] = take(line + i, first, item + i);
            }
            item += count;
            place.within = 0;
            if (runs_along || ++place.position == from.count) {
                place.position = 0;
                ++place.outer;
            }
        }
    });
}

}  // namespace culvert::primitives
