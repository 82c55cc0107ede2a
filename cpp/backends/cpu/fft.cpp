// Fourier transforms of any length in O(n log n). A long one is two rounds of short ones, and one with a large prime
// factor is Bluestein's convolution.
#include "backends/cpu/backend.hpp"
#include "backends/cpu/butterflies.hpp"
#include "backends/cpu/queue.hpp"
#include "fourier/backend.hpp"
#include "os/host_vector.hpp"
#include "threads/parallel.hpp"

namespace culvert::cpu {
namespace {

constexpr int64_t elements_per_task = 1 << 13;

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

    explicit Fourier(CpuQueue& queue) : queue_(queue) {}

    /// It may be in place.
    void transform(Lines lines, bool inverse, const C* x, C* y) {
        if (!is_smooth(lines.length)) return by_convolution(lines, inverse, x, y);
        const bool fills_lanes = lines.count() >= Lanes<R>::count || lines.length < 256;
        if (lines.length > longest_direct || !fills_lanes) return in_two_rounds(lines, inverse, x, y);
        directly(lines, inverse, x, y, lines.inner, [&](int64_t line) { return lines.start(line); }, nullptr, 1);
    }

    // A real line of even length is a complex one of half that, whose spectrum holds those of its even and odd
    // elements.

    void from_real(int64_t count, int64_t n, const R* x, C* y) {
        const int64_t half = n / 2;
        const auto [owner, whole] = scratch(count * (n % 2 == 0 ? half : n));
        if (n % 2 != 0) {
            each(count, n, [&](int64_t line, int64_t k) { whole[line * n + k] = {x[line * n + k], 0}; });
            transform({count, n, 1}, false, whole, whole);
            return each(count, half + 1, [&](int64_t line, int64_t k) {
                y[line * (half + 1) + k] = k == 0 ? C{whole[line * n].re, 0} : whole[line * n + k];
            });
        }
        transform({count, half, 1}, false, reinterpret_cast<const C*>(x), whole);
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

    void to_real(int64_t count, int64_t n, const C* x, R* y) {
        const int64_t half = n / 2;
        if (n % 2 != 0) {
            const auto [owner, whole] = scratch(count * n);
            each(count, n, [&](int64_t line, int64_t k) {
                whole[line * n + k] = k <= half ? x[line * (half + 1) + k] : conjugate(x[line * (half + 1) + n - k]);
            });
            transform({count, n, 1}, true, whole, whole);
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
    // What Bluestein's convolution needs for lines of one length.
    struct Chirp {
        bool inverse;
        HostVector<C> values;
        HostVector<C> filter;  // The spectrum of their conjugates, padded to a smooth length.
    };

    std::pair<std::shared_ptr<Buffer>, C*> scratch(int64_t count) {
        const std::shared_ptr<Buffer> buffer = queue_.scratch(count * static_cast<int64_t>(sizeof(C)));
        return {buffer, reinterpret_cast<C*>(buffer->address())};
    }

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
    void in_two_rounds(Lines lines, bool inverse, const C* x, C* y) {
        const auto [outer, n, inner] = lines;
        auto rows = static_cast<int64_t>(std::sqrt(static_cast<double>(n)));
        while (n % rows != 0) --rows;
        const auto [owner, between] = scratch(outer * n * inner);
        const Lines columns{outer, rows, n / rows * inner};
        const Roots twiddles(n);
        directly(
            columns, inverse, x, between, columns.inner, [&](int64_t line) { return columns.start(line); }, &twiddles,
            inner);
        directly(
            {outer * rows, n / rows, inner}, inverse, between, y, rows * inner,
            [&](int64_t line) {
                return line / (rows * lines.inner) * lines.length * lines.inner + line % (rows * lines.inner);
            },
            nullptr, 1);
    }

    // Making one takes as long as using it, so the last is kept unless it is large.
    std::shared_ptr<const Chirp> chirp_for(int64_t n, bool inverse) {
        constexpr int64_t longest_kept = 1 << 19;
        static auto* const kept = new std::atomic<std::shared_ptr<const Chirp>>;
        if (auto last = kept->load(); last && std::ssize(last->values) == n && last->inverse == inverse) return last;
        int64_t padded = INT64_MAX;
        for (const int64_t odd : {1, 3, 5, 7, 9, 15})
            padded = std::min(padded, odd * static_cast<int64_t>(std::bit_ceil<uint64_t>(divide_up(2 * n - 1, odd))));
        const auto made = std::make_shared<Chirp>(inverse, HostVector<C>(n), HostVector<C>(padded));
        const Roots roots(2 * n);
        for (int64_t k = 0, power = 0; k < n; power = (power + 2 * k + 1) % (2 * n), ++k)
            made->values[k] = convert<C>(inverse ? conjugate(roots[power]) : roots[power]);
        each(1, padded, [&](int64_t /*row*/, int64_t k) {
            const int64_t distance = std::min(k, padded - k);
            made->filter[k] = distance < n ? conjugate(made->values[distance]) / static_cast<R>(padded) : C{};
        });
        transform({1, padded, 1}, false, made->filter.data(), made->filter.data());
        if (n <= longest_kept) kept->store(made);
        return made;
    }

    void by_convolution(Lines lines, bool inverse, const C* x, C* y) {
        const int64_t n = lines.length;
        const std::shared_ptr<const Chirp> plan = chirp_for(n, inverse);
        const C* chirp = plan->values.data();
        const C* filter = plan->filter.data();
        const int64_t padded = std::ssize(plan->filter);
        const int64_t band = std::min(lines.count(), divide_up(1 << 22, padded));
        const auto [owner, work] = scratch(band * padded);
        std::vector<int64_t> starts(band);
        for (int64_t first = 0; first < lines.count(); first += band) {
            const int64_t count = std::min(band, lines.count() - first);
            for (int64_t line = 0; line < count; ++line) starts[line] = lines.start(first + line);
            each(count, padded, [&](int64_t line, int64_t k) {
                work[line * padded + k] = k < n ? x[starts[line] + k * lines.inner] * chirp[k] : C{};
            });
            transform({count, padded, 1}, false, work, work);
            each(count, padded,
                 [&](int64_t line, int64_t k) { work[line * padded + k] = work[line * padded + k] * filter[k]; });
            transform({count, padded, 1}, true, work, work);
            each(count, n, [&](int64_t line, int64_t k) {
                y[starts[line] + k * lines.inner] = work[line * padded + k] * chirp[k];
            });
        }
    }

    CpuQueue& queue_;
};

template <class R>
void transform_axes(Fourier<R> lines, const fourier::Transform& what, const View& x, const View& y) {
    using fourier::Kind;
    using C = Complex<R>;
    const Shape spectrum = what.spectrum();
    const int last = spectrum.rank() - 1;
    const int64_t rows = what.outer * spectrum.part(0, last).product();
    const C* source = x.data<C>();
    C* target = (what.kind == Kind::to_real ? x : y).data<C>();
    if (what.kind == Kind::from_real) {
        lines.from_real(rows, what.lengths[last], x.data<R>(), target);
        source = target;
    }
    for (int axis = what.is_real() ? last - 1 : last; axis >= 0; --axis, source = target) {
        lines.transform({what.outer * spectrum.part(0, axis).product(), spectrum[axis],
                         what.inner * spectrum.part(axis + 1, last + 1).product()},
                        what.kind == Kind::inverse || what.kind == Kind::to_real, source, target);
    }
    if (what.kind == Kind::to_real) lines.to_real(rows, what.lengths[last], source, y.data<R>());
}

class CpuFft final : public fourier::Routines {
public:
    explicit CpuFft(CpuQueue& queue) : queue_(queue) {}

    void transform(const fourier::Transform& what, const View& x, const View& y) override {
        queue_.run([=, &queue = queue_] {
            what.type == Type::complex64 ? transform_axes(Fourier<float>(queue), what, x, y)
                                         : transform_axes(Fourier<double>(queue), what, x, y);
        });
    }

private:
    CpuQueue& queue_;
};

}  // namespace

std::unique_ptr<Extension> make_fft(Queue& queue) { return std::make_unique<CpuFft>(static_cast<CpuQueue&>(queue)); }

}  // namespace culvert::cpu
