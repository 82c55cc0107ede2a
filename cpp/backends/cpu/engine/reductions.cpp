// Runs the element-wise engine's reductions.
#include "backends/cpu/engine/blocks.hpp"
#include "base/vectorised.hpp"

namespace culvert::cpu::blocks {
namespace {

// The most terms that are joined in order.
constexpr int64_t longest_part = 128;

// The parts of one run of terms that are kept side by side, to fill several vectors.
constexpr int64_t lanes = 16;

// Joins of(value) for at least as many values as there are lanes, in any order.
template <class Part, class C, class Of, class Join>
Part joined(const C* values, int64_t count, Of of, Join join) {
    std::array<Part, lanes> parts;  // NOLINT(*-member-init): the loop sets them.
    const int64_t whole = count - count % lanes;
    vectorised<!is_complex_v<C>>([=, &parts] {
        std::array<Part, lanes> own;  // NOLINT(*-member-init)
        for (int64_t lane = 0; lane < lanes; ++lane) own[lane] = of(values[lane]);
        for (int64_t i = lanes; i < whole; i += lanes) {
            CULVERT_KEEP_ROLLED
            for (int64_t lane = 0; lane < lanes; ++lane) own[lane] = join(own[lane], of(values[i + lane]));
        }
        parts = own;
    });
    CULVERT_NO_VECTORS
    for (int64_t i = whole; i < count; ++i) parts[i - whole] = join(parts[i - whole], of(values[i]));
    for (int64_t half = lanes / 2; half > 0; half /= 2) {
        for (int64_t lane = 0; lane < half; ++lane) parts[lane] = join(parts[lane], parts[lane + half]);
    }
    return parts[0];
}

// Each output's terms fall into segments, which threads share. Even a short run of them is added in double precision.
template <class C, Reducer Kind>
class Reducing {
public:
    explicit Reducing(const Evaluation& plan)
        : plan_(plan), outputs_(plan.outputs()), terms_(plan.terms()), divisor_(plan.divisor()) {}

    void run() {
        const bool has_rows = plan_.shape.rank() == plan_.kept + 1;
        const bool across = plan_.walks_outputs(has_rows && plan_.kept == 1 ? 2 : 16);
        if (!across && has_rows && terms_ <= longest_part) return run_short_rows();
        const int64_t width = across ? std::min(outputs_, block) : 1;
        length_ = std::max(grain / width, divide_up(terms_, divide_up(4096, outputs_)));
        segments_ = divide_up(terms_, length_);
        totals_.resize(segments_ > 1 ? outputs_ * segments_ : 0);
        const int64_t band = std::max(width, grain / std::min(terms_, length_));
        const int64_t bands = divide_up(outputs_, band);
        parallel_ranges(bands * segments_, 1, [&](int64_t item, int64_t /*end*/) {
            const int64_t first = item % bands * band;
            const int64_t last = std::min(first + band, outputs_);
            across ? run_across_outputs(first, last, item / bands) : run_along_terms(first, last, item / bands);
        });
        if (segments_ == 1) return;
        for (int64_t segment = 1; segment < segments_; ++segment) {
            for (int64_t i = 0; i < outputs_; ++i)
                totals_[i] = Rule::combine(totals_[i], totals_[segment * outputs_ + i]);
        }
        for_each_run(plan_, plan_.kept - 1, 0, outputs_,
                     [&](int64_t output, int64_t count) { finish(output, &totals_[output], count); });
    }

private:
    using Value = std::conditional_t<is_integer_v<C> || Kind >= Reducer::minimum, C, Wide<C>>;
    using Rule = Reduction<Kind, Value>;
    using Part = typename Rule::Part;
    using Total = typename Rule::Total;
    template <class T>
    using Row = std::array<T, block>;

    static Part term(C value, int64_t number) { return Rule::of(convert<Value>(value), number); }

    // Of a run of terms, whose first has a number. An extreme is not looked for unless it beats an earlier one.
    static Total total_of(const C* values, int64_t count, int64_t first,
                          [[maybe_unused]] const Total* earlier = nullptr) {
        if (count < 2 * lanes) return in_order(values, count, first);
        if constexpr (spreads(Kind)) {
            const double origin = values[0];
            const auto sum = [&](auto of) { return joined<double>(values, count, of, std::plus{}); };
            const double mean = sum([=](C x) { return x - origin; }) / static_cast<double>(count);
            return {static_cast<double>(count), origin, mean,
                    sum([=](C x) { return (x - origin - mean) * (x - origin - mean); })};
        } else if constexpr (locates(Kind)) {
            constexpr Reducer extreme = Kind == Reducer::argmin ? Reducer::minimum : Reducer::maximum;
            const C best = Reducing<C, extreme>::total_of(values, count, first);
            if (earlier != nullptr && Rule::join(*earlier, {best, first}).term != first) return *earlier;
            return {best,
                    first + (std::find_if(values, values + count, [&](C x) { return x == best || x != x; }) - values)};
        } else if constexpr (Kind == Reducer::product) {
            // One lane could overflow and another vanish, where the terms in order do neither.
            return in_order(values, count, first);
        } else {
            const Part all = joined<Part>(
                values, count, [](C x) { return term(x, 0); }, [](Part a, Part b) { return Rule::join(a, b); });
            if constexpr (adds(Kind) && !is_integer_v<C>) {
                if (!is_finite(all)) return in_order(values, count, first);
            }
            return Rule::total(all);
        }
    }

    static Total in_order(const C* values, int64_t count, int64_t first) {
        Part part = term(values[0], first);
        for (int64_t i = 1; i < count; ++i) part = Rule::join(part, term(values[i], first + i));
        return Rule::total(part);
    }

    static void take(Total& total, const Total& more, bool is_first) {
        total = is_first ? more : Rule::combine(total, more);
    }

    void run_short_rows() const {
        for_each_rows(plan_, [&](Interpreter& interpreter, int64_t output, int64_t rows) {
            const C* values = interpreter.compute<C>(output, 0, terms_, rows);
            Row<Total> totals;  // NOLINT(*-member-init): a block may have few rows.
            for (int64_t row = 0; row < rows; ++row) totals[row] = total_of(values + row * terms_, terms_, 0);
            finish(output, totals.data(), rows);
        });
    }

    // A block may hold the outputs' values for several terms, if those are rows of one axis.
    void run_across_outputs(int64_t begin, int64_t end, int64_t segment) {
        const int axis = plan_.kept - 1;
        const int64_t first = segment * length_;
        const int64_t last = std::min(first + length_, terms_);
        const bool has_rows = plan_.shape.rank() == plan_.kept + 1;
        const int64_t height = has_rows ? std::clamp<int64_t>(block / plan_.shape[axis], 1, longest_part) : 1;
        Interpreter interpreter(plan_, axis, height, plan_.kept);
        Row<Part> parts;    // NOLINT(*-member-init): only those of a run's outputs are read.
        Row<Total> totals;  // NOLINT(*-member-init)
        for_each_run(plan_, axis, begin, end, [&](int64_t output, int64_t count) {
            for (int64_t start = first; start < last; start += longest_part) {
                const int64_t stop = std::min(start + longest_part, last);
                for (int64_t t = start; t < stop; t += height) {
                    const int64_t rows = std::min(height, stop - t);
                    join_rows(parts.data(), interpreter.compute<C>(output, t, count, rows), count, t, rows, t == start);
                }
                for (int64_t i = 0; i < count; ++i) take(totals[i], Rule::total(parts[i]), start == first);
            }
            leave(segment, output, totals.data(), count);
        });
    }

    static void join_rows(Part* __restrict parts, const C* __restrict values, int64_t count, int64_t first,
                          int64_t rows, bool starts) {
        for (int64_t i = 0; i < count && starts; ++i) parts[i] = term(values[i], first);
        vectorised<std::is_arithmetic_v<Part>>([=] {
            for (int64_t row = starts ? 1 : 0; row < rows; ++row) {
                for (int64_t i = 0; i < count; ++i)
                    parts[i] = Rule::join(parts[i], term(values[row * count + i], first + row));
            }
        });
    }

    void run_along_terms(int64_t begin, int64_t end, int64_t segment) {
        const int axis = plan_.shape.rank() - 1;
        const int64_t first = segment * length_;
        Interpreter interpreter(plan_, axis);
        Row<Total> totals;  // NOLINT(*-member-init): only those of a run's outputs are read.
        for_each_run(plan_, plan_.kept - 1, begin, end, [&](int64_t output, int64_t outputs) {
            for (int64_t i = 0; i < outputs; ++i) {
                for_each_run(plan_, axis, first, std::min(first + length_, terms_), [&](int64_t t, int64_t count) {
                    take(totals[i],
                         total_of(interpreter.compute<C>(output + i, t, count), count, t,
                                  t == first ? nullptr : &totals[i]),
                         t == first);
                });
            }
            leave(segment, output, totals.data(), outputs);
        });
    }

    void leave(int64_t segment, int64_t output, const Total* totals, int64_t count) {
        if (segments_ == 1) return finish(output, totals, count);
        std::copy_n(totals, count, &totals_[segment * outputs_ + output]);
    }

    void finish(int64_t output, const Total* totals, int64_t count) const {
        using Result = decltype(Rule::result(Total{}, 0));
        Row<Result> results;  // NOLINT(*-member-init): there may be few.
        for (int64_t i = 0; i < count; ++i) results[i] = Rule::result(totals[i], divisor_);
        const Evaluation::Operand& target = plan_.output;
        saver(type_of<Result>(), target.type)(
            results.data(), target.data() + offset_of(plan_, target, output, 0) * size_of(target.type),
            target.strides[plan_.kept - 1], count, 0, 1);
    }

    template <class, Reducer>
    friend class Reducing;

    const Evaluation& plan_;
    int64_t outputs_;
    int64_t terms_;
    double divisor_;
    int64_t length_ = 0;
    int64_t segments_ = 0;
    std::vector<Total> totals_;
};

template <Reducer Kind>
void run_reduction(const Evaluation& plan) {
    const auto run = [&]<class C>() { Reducing<C, Kind>(plan).run(); };
    if constexpr (Kind == Reducer::sum || Kind == Reducer::product) {
        dispatch_among<float, double, Complex<float>, Complex<double>, int64_t, uint64_t>(plan.type(), run);
    } else if constexpr (Kind == Reducer::mean) {
        dispatch(plan.type(), run);
    } else if constexpr (spreads(Kind)) {
        dispatch_among<float, double>(plan.type(), run);
    } else {
        dispatch_among<float, double, int64_t, uint64_t>(plan.type(), run);
    }
}

}  // namespace

void reduce(const Evaluation& plan) {
    switch (plan.reducer) {
        case Reducer::none: break;
        case Reducer::sum: return run_reduction<Reducer::sum>(plan);
        case Reducer::mean: return run_reduction<Reducer::mean>(plan);
        case Reducer::product: return run_reduction<Reducer::product>(plan);
        case Reducer::variance: return run_reduction<Reducer::variance>(plan);
        case Reducer::deviation: return run_reduction<Reducer::deviation>(plan);
        case Reducer::minimum: return run_reduction<Reducer::minimum>(plan);
        case Reducer::maximum: return run_reduction<Reducer::maximum>(plan);
        case Reducer::argmin: return run_reduction<Reducer::argmin>(plan);
        case Reducer::argmax: return run_reduction<Reducer::argmax>(plan);
    }
}

}  // namespace culvert::cpu::blocks
