// Fourier transforms of any length in O(n log n). A long one is two rounds of short ones, and one with a large prime
// factor is Bluestein's convolution.
#include "backends/cpu/backend.hpp"
#include "backends/cpu/butterflies.hpp"
#include "fourier/backend.hpp"
#include "os/host_vector.hpp"
#include "runtime/host_queue.hpp"
#include "threads/parallel.hpp"

namespace culvert::cpu {
namespace {

constexpr int64_t elements_per_task = 1 << 15;

// The longest whose lanes stay in the second-level cache.
constexpr int64_t longest_direct = 8192;

// The lines along the middle axis of a packed array.
struct Lines {
    int64_t outer;
    int64_t length;
    int64_t inner;

    [[nodiscard]] int64_t count() const { return outer * inner; }
    [[nodiscard]] int64_t start(int64_t line) const { return line / inner * length * inner + line % inner; }
};

template <class R>
class Fourier {
public:
    using C = Complex<R>;

    /// It may be in place.
    static void transform(Lines lines, bool inverse, const C* x, C* y) {
        if (!is_smooth(lines.length)) return by_convolution(lines, inverse, x, y);
        const bool fills_lanes = lines.count() >= Lanes<R>::count || lines.length < 256;
        if (lines.length > longest_direct || !fills_lanes) return in_two_rounds(lines, inverse, x, y);
        directly(lines, inverse, x, y, lines.inner, [&](int64_t line) { return lines.start(line); }, nullptr, 1);
    }

    // A real line of even length is a complex one of half that, whose spectrum holds those of its even and odd
    // elements.

    static void from_real(int64_t count, int64_t n, const R* x, C* y) {
        const int64_t half = n / 2;
        HostVector<C> whole(count * (n % 2 == 0 ? half : n));
        if (n % 2 != 0) {
            each(count, n, [&](int64_t line, int64_t k) { whole[line * n + k] = {x[line * n + k], 0}; });
            transform({count, n, 1}, false, whole.data(), whole.data());
            return each(count, half + 1, [&](int64_t line, int64_t k) {
                y[line * (half + 1) + k] = k == 0 ? C{whole[line * n].re, 0} : whole[line * n + k];
            });
        }
        transform({count, half, 1}, false, reinterpret_cast<const C*>(x), whole.data());
        const Roots roots(n);
        each(count, half / 2 + 1, [&](int64_t line, int64_t k) {
            const C* z = &whole[line * half];
            const C other = conjugate(z[k == 0 ? 0 : half - k]);
            const C even = z[k] * R{0.5} + other * R{0.5};
            const C odd = (z[k] * R{0.5} - other * R{0.5}) * convert<C>(roots[k]);
            y[line * (half + 1) + half - k] = conjugate(even - C{odd.im, -odd.re});
            y[line * (half + 1) + k] = even + C{odd.im, -odd.re};
        });
    }

    static void to_real(int64_t count, int64_t n, const C* x, R* y) {
        const int64_t half = n / 2;
        if (n % 2 != 0) {
            HostVector<C> whole(count * n);
            each(count, n, [&](int64_t line, int64_t k) {
                whole[line * n + k] = k <= half ? x[line * (half + 1) + k] : conjugate(x[line * (half + 1) + n - k]);
            });
            transform({count, n, 1}, true, whole.data(), whole.data());
            return each(count, n, [&](int64_t line, int64_t k) { y[line * n + k] = whole[line * n + k].re; });
        }
        auto* z = reinterpret_cast<C*>(y);
        const Roots roots(n);
        each(count, half / 2 + 1, [&](int64_t line, int64_t k) {
            const C own = x[line * (half + 1) + k];
            const C other = conjugate(x[line * (half + 1) + half - k]);
            const C odd = (own - other) * conjugate(convert<C>(roots[k]));
            if (k > 0) z[line * half + half - k] = conjugate(own + other - C{-odd.im, odd.re});
            z[line * half + k] = own + other + C{-odd.im, odd.re};
        });
        transform({count, half, 1}, true, z, z);
    }

private:
    // Calls visit(row, column) for each element of a matrix, on all cores.
    template <class F>
    static void each(int64_t rows, int64_t columns, F visit) {
        parallel_ranges(rows * columns, elements_per_task, [&](int64_t begin, int64_t end) {
            for (int64_t row = begin / columns; row * columns < end; ++row) {
                const int64_t last = std::min(columns, end - row * columns);
                for (int64_t k = std::max<int64_t>(begin - row * columns, 0); k < last; ++k) visit(row, k);
            }
        });
    }

    // The inverse is the forward transform with the real and imaginary parts exchanged on the way in and out. With
    // `twiddles`, output k is multiplied by their power of k times the line's place along the axis after its own, in
    // steps of `repeat`.
    static void directly(Lines lines, bool inverse, const C* x, C* y, int64_t step,
                         const std::function<int64_t(int64_t)>& target, const Roots* twiddles, int64_t repeat) {
        constexpr int width = Lanes<R>::count;
        const int64_t n = lines.length;
        const Butterflies<R> butterflies(n);
        const int64_t groups = std::max(divide_up(elements_per_task, n * width), divide_up(lines.count(), 256 * width));
        parallel_ranges(lines.count(), groups * width, [&](int64_t begin, int64_t end) {
            std::vector<Lanes<R>> room(2 * n);
            for (int64_t first = begin; first < end; first += width) {
                // Spare lanes repeat the last line.
                std::array<const C*, width> from{};
                std::array<C*, width> to{};
                std::array<int64_t, width> powers{};
                for (int lane = 0; lane < width; ++lane) {
                    const int64_t line = std::min(first + lane, end - 1);
                    from[lane] = x + lines.start(line);
                    to[lane] = y + target(line);
                    powers[lane] = line % lines.inner / repeat;
                }
                for (int64_t k = 0; k < n; ++k) {
                    R* re = (inverse ? room[k].im : room[k].re).data();
                    R* im = (inverse ? room[k].re : room[k].im).data();
                    for (int lane = 0; lane < width; ++lane) {
                        const C value = from[lane][k * lines.inner];
                        re[lane] = value.re;
                        im[lane] = value.im;
                    }
                }
                Lanes<R>* made = butterflies.run(room.data(), room.data() + n);
                for (int64_t k = 0; k < n; ++k) {
                    for (int lane = 0; lane < width && twiddles != nullptr; ++lane) {
                        const C turned =
                            C{made[k].re[lane], made[k].im[lane]} * convert<C>((*twiddles)[k * powers[lane]]);
                        made[k].re[lane] = turned.re;
                        made[k].im[lane] = turned.im;
                    }
                    const R* re = (inverse ? made[k].im : made[k].re).data();
                    const R* im = (inverse ? made[k].re : made[k].im).data();
                    for (int lane = 0; lane < width; ++lane) to[lane][k * step] = {re[lane], im[lane]};
                }
            }
        });
    }

    // A line is a matrix: its columns are transformed and then its rows, and the result is stored transposed.
    static void in_two_rounds(Lines lines, bool inverse, const C* x, C* y) {
        const auto [outer, n, inner] = lines;
        auto rows = static_cast<int64_t>(std::sqrt(static_cast<double>(n)));
        while (n % rows != 0) --rows;
        HostVector<C> between(outer * n * inner);
        const Lines columns{outer, rows, n / rows * inner};
        const Roots twiddles(n);
        directly(
            columns, inverse, x, between.data(), columns.inner, [&](int64_t line) { return columns.start(line); },
            &twiddles, inner);
        directly(
            {outer * rows, n / rows, inner}, inverse, between.data(), y, rows * inner,
            [&](int64_t line) {
                return line / (rows * lines.inner) * lines.length * lines.inner + line % (rows * lines.inner);
            },
            nullptr, 1);
    }

    static void by_convolution(Lines lines, bool inverse, const C* x, C* y) {
        const int64_t n = lines.length;
        int64_t padded = INT64_MAX;
        for (const int64_t odd : {1, 3, 5, 7, 9, 15})
            padded = std::min(padded, odd * static_cast<int64_t>(std::bit_ceil<uint64_t>(divide_up(2 * n - 1, odd))));
        const Roots roots(2 * n);
        HostVector<C> chirp(n);
        for (int64_t k = 0, power = 0; k < n; power = (power + 2 * k + 1) % (2 * n), ++k)
            chirp[k] = convert<C>(inverse ? conjugate(roots[power]) : roots[power]);
        HostVector<C> filter(padded);
        each(1, padded, [&](int64_t /*row*/, int64_t k) {
            const int64_t distance = std::min(k, padded - k);
            filter[k] = distance < n ? conjugate(chirp[distance]) / static_cast<R>(padded) : C{};
        });
        transform({1, padded, 1}, false, filter.data(), filter.data());

        const int64_t band = std::min(lines.count(), divide_up(1 << 22, padded));
        HostVector<C> work(band * padded);
        std::vector<int64_t> starts(band);
        for (int64_t first = 0; first < lines.count(); first += band) {
            const int64_t count = std::min(band, lines.count() - first);
            for (int64_t line = 0; line < count; ++line) starts[line] = lines.start(first + line);
            each(count, padded, [&](int64_t line, int64_t k) {
                work[line * padded + k] = k < n ? x[starts[line] + k * lines.inner] * chirp[k] : C{};
            });
            transform({count, padded, 1}, false, work.data(), work.data());
            each(count, padded,
                 [&](int64_t line, int64_t k) { work[line * padded + k] = work[line * padded + k] * filter[k]; });
            transform({count, padded, 1}, true, work.data(), work.data());
            each(count, n, [&](int64_t line, int64_t k) {
                y[starts[line] + k * lines.inner] = work[line * padded + k] * chirp[k];
            });
        }
    }
};

template <class R>
void transform_axes(const fourier::Transform& what, const View& x, const View& y) {
    using fourier::Kind;
    using C = Complex<R>;
    const Shape spectrum = what.spectrum();
    const int last = spectrum.rank() - 1;
    const int64_t rows = what.outer * spectrum.part(0, last).product();
    const C* source = x.data<C>();
    C* target = (what.kind == Kind::to_real ? x : y).data<C>();
    if (what.kind == Kind::from_real) {
        Fourier<R>::from_real(rows, what.lengths[last], x.data<R>(), target);
        source = target;
    }
    for (int axis = what.is_real() ? last - 1 : last; axis >= 0; --axis, source = target) {
        Fourier<R>::transform({what.outer * spectrum.part(0, axis).product(), spectrum[axis],
                               what.inner * spectrum.part(axis + 1, last + 1).product()},
                              what.kind == Kind::inverse || what.kind == Kind::to_real, source, target);
    }
    if (what.kind == Kind::to_real) Fourier<R>::to_real(rows, what.lengths[last], source, y.data<R>());
}

class CpuFft final : public fourier::Routines {
public:
    explicit CpuFft(HostQueue& queue) : queue_(queue) {}

    void transform(const fourier::Transform& what, const View& x, const View& y) override {
        queue_.run([=] {
            what.type == Type::complex64 ? transform_axes<float>(what, x, y) : transform_axes<double>(what, x, y);
        });
    }

private:
    HostQueue& queue_;
};

}  // namespace

std::unique_ptr<Extension> make_fft(Queue& queue) { return std::make_unique<CpuFft>(static_cast<HostQueue&>(queue)); }

}  // namespace culvert::cpu
