// The CPU's form of a fill, which draws several groups at once in its vectors.
#pragma once

#include <algorithm>
#include <array>

#include "base/vectorised.hpp"
#include "random/jobs.hpp"

namespace culvert::random {

/// The groups that are drawn at a time.
inline constexpr int batch_groups = 64;

#ifdef __x86_64__
// Each word has a lane of 64 bits, of which the multiplication reads the lower half. Compilers do not find this form.
[[gnu::target("avx2")]] inline void draw_eight(Philox first, uint32_t plane, Four<uint32_t>* words) {
    using Lanes [[gnu::vector_size(32)]] = uint64_t;
    using Halves [[gnu::vector_size(32)]] = int32_t;
    for (int part = 0; part < 8; part += 4) {
        const Lanes group = Lanes{0, 1, 2, 3} + (first.group + part);
        Lanes c0 = group >> 16;
        Lanes c1 = group >> 48;
        Lanes c2 = group & 0xffff;
        Lanes c3 = Lanes{} + plane;
        for (uint32_t round = 0; round < Philox::rounds; ++round) {
            const auto a = Lanes(__builtin_ia32_pmuludq256(Halves(c0), Halves(Lanes{} + Philox::first_factor)));
            const auto b = Lanes(__builtin_ia32_pmuludq256(Halves(c2), Halves(Lanes{} + Philox::second_factor)));
            c0 = b >> 32 ^ c1 ^ (first.seed + uint64_t{round} * Philox::first_step);
            c2 = a >> 32 ^ c3 ^ ((first.seed >> 32) + uint64_t{round} * Philox::second_step);
            c1 = b;
            c3 = a;
        }
        const Lanes low = (c0 & UINT32_MAX) | c1 << 32;
        const Lanes high = (c2 & UINT32_MAX) | c3 << 32;
        const Lanes early = __builtin_shufflevector(low, high, 0, 4, 1, 5);
        const Lanes late = __builtin_shufflevector(low, high, 2, 6, 3, 7);
        std::memcpy(words + part, &early, sizeof early);
        std::memcpy(words + part + 2, &late, sizeof late);
    }
}
#endif

/// The words of a batch, in one plane or two.
class Batch {  // NOLINT(*-member-init): only those that are drawn are read.
public:
    /// Stands for the Philox of one group, in those planes.
    struct Group {
        [[nodiscard]] Four<uint32_t> words(uint32_t plane) const { return batch.words_[plane][number]; }

        const Batch& batch;
        int number;
    };

    /// Its groups count their planes from `plane`.
    Batch(Philox first, int count, uint32_t plane, uint32_t planes) {
        for (uint32_t p = 0; p < planes; ++p) {
            int i = 0;
#ifdef __x86_64__
            for (; i < count && has_wide_vectors(); i += 8)
                draw_eight({first.seed, first.group + i}, plane + p, &words_[p][i]);
#endif
            for (; i < count; ++i) words_[p][i] = Philox{first.seed, first.group + i}.words(plane + p);
        }
    }

private:
    std::array<std::array<Four<uint32_t>, batch_groups>, 2> words_;
};

template <class D>
void draw_from(const D& distribution, uint32_t plane, Philox first, Four<typename D::Value>* __restrict values,
               int count) {
    const Batch batch(first, count, plane, sizeof(typename D::Value) == 8 ? 2 : 1);
    vectorised([=, &batch] {
        for (int i = 0; i < count; ++i) values[i] = distribution(Batch::Group{batch, i});
    });
}

// Each of these fills `values` for so many groups, from that of `first` on.

template <class D>
void draw_groups(const D& distribution, Philox first, Four<typename D::Value>* values, int count) {
    for (int i = 0; i < count; ++i) values[i] = distribution(Philox{first.seed, first.group + i});
}

template <class U>
void draw_groups(const Bits<U>& bits, Philox first, Four<U>* values, int count) {
    draw_from(bits, 0, first, values, count);
}

template <class R>
void draw_groups(const Uniform<R>& uniform, Philox first, Four<R>* values, int count) {
    draw_from(Uniform<R>{0}, uniform.plane, first, values, count);
}

template <class R>
void draw_groups(const Normal<R>& normal, Philox first, Four<R>* values, int count) {
    draw_groups(Uniform<R>{normal_planes + normal.plane}, first, values, count);
    auto* all = reinterpret_cast<R*>(values);
    vectorised([=] {
        for (int i = 0; i < 4 * count; i += 2) normal.transform(all[i], all[i + 1]);
    });
    for (int i = 0; i < 4 * count && normal.exponential; ++i) all[i] = exp(all[i]);
}

template <class U>
void draw_groups(const Integers<U>& integers, Philox first, Four<U>* values, int count) {
    const Batch batch(first, count, 0, integers.is_short() ? 1 : 0);
    for (int i = 0; i < count; ++i) {
        if (!integers.is_short() || integers.guess(Batch::Group{batch, i}, values[i]) != 0)
            values[i] = integers(Philox{first.seed, first.group + i});
    }
}

template <class D>
int run_items(const Fill<D> job, int64_t begin, int64_t end) {
    constexpr uint64_t all_groups = uint64_t{1} << 62;
    std::array<Four<typename D::Value>, batch_groups> values;  // NOLINT(*-member-init)
    for (int64_t groups = 0; begin < end; begin += groups) {
        const Philox source = job.source(begin);
        groups = std::min<int64_t>({batch_groups, end - begin, static_cast<int64_t>(all_groups - source.group)});
        draw_groups(job.distribution, source, values.data(), static_cast<int>(groups));
        const int64_t first = job.start_of(begin);
        const auto* drawn = reinterpret_cast<const typename D::Value*>(values.data());
        for (int64_t i = std::max<int64_t>(first, 0); i < std::min(first + 4 * groups, job.count); ++i)
            job.target[i * job.step] = drawn[i - first];
    }
    return 0;
}

}  // namespace culvert::random
