// Runs the element-wise engine's maps and reductions, a block of elements at a time.
#include "backends/cpu/backend.hpp"
#include "backends/cpu/interpreter.hpp"
#include "threads/parallel.hpp"

namespace culvert::cpu {
namespace {

constexpr int64_t block = Interpreter::block;
constexpr int64_t grain = 65536;

// Calls visit(index, count) over [begin, end) of the axes up to `axis`, in runs along that one.
template <class F>
void for_each_run(const Evaluation& plan, int axis, int64_t begin, int64_t end, F visit, int64_t most = block) {
    const int64_t extent = plan.shape[axis];
    for (int64_t count = 0; begin < end; begin += count) {
        count = std::min({most, end - begin, extent - begin % extent});
        visit(begin, count);
    }
}

// Writes neighbouring outputs, or so many rows of them.
template <class C>
void store(const Evaluation& plan, int64_t output, const C* values, int64_t count, int64_t rows = 1) {
    const Evaluation::Operand& target = plan.output;
    saver(type_of<C>(), target.type)(values, target.data() + offset_of(plan, target, output, 0) * size_of(target.type),
                                     target.strides[plan.kept - 1], count, rows > 1 ? target.strides[plan.kept - 2] : 0,
                                     rows);
}

// Where the last axis is short, a block holds several rows of it. Calls visit(values, first row, rows).
template <class C, class F>
void compute_rows(const Evaluation& plan, F visit) {
    const int axis = plan.shape.rank() - 1;
    const int64_t length = plan.shape[axis];
    const int64_t most = std::min(block / length, plan.shape[axis - 1]);
    parallel_ranges(plan.count(0, axis), grain / length, [&](int64_t begin, int64_t end) {
        Interpreter interpreter(plan, axis, most);
        const auto run = [&](int64_t row, int64_t rows) {
            visit(interpreter.compute<C>(axis < plan.kept ? row * length : row, 0, length, rows), row, rows);
        };
        for_each_run(plan, axis - 1, begin, end, run, most);
    });
}

template <class C>
void run_map(const Evaluation& plan) {
    const int axis = plan.kept - 1;
    if (const int64_t length = plan.shape[axis]; axis > 0 && length <= block / 2) {
        return compute_rows<C>(
            plan, [&](const C* values, int64_t row, int64_t rows) { store(plan, row * length, values, length, rows); });
    }
    parallel_ranges(plan.outputs(), grain, [&](int64_t begin, int64_t end) {
        Interpreter interpreter(plan, axis);
        for_each_run(plan, axis, begin, end, [&](int64_t output, int64_t count) {
            store(plan, output, interpreter.compute<C>(output, 0, count), count);
        });
    });
}

// Each output's terms fall into segments, which threads share. Even a short run of them is joined in double precision.
template <class C, Reducer Kind>
class Reducing {
public:
    explicit Reducing(const Evaluation& plan) : plan_(plan), outputs_(plan.outputs()), terms_(plan.terms()) {}

    void run() {
        const bool across = plan_.walks_outputs();
        if (!across && plan_.shape.rank() == plan_.kept + 1 && terms_ <= block) return run_short_rows();
        const int64_t width = across ? std::min(outputs_, block) : 1;
        length_ = std::max(grain / width, divide_up(terms_, divide_up(4096, outputs_)));
        segments_ = divide_up(terms_, length_);
        totals_.resize(outputs_ * segments_);
        const int64_t band = std::max(width, grain / std::min(terms_, length_));
        const int64_t bands = divide_up(outputs_, band);
        parallel_ranges(bands * segments_, 1, [&](int64_t item, int64_t /*end*/) {
            const int64_t first = item % bands * band;
            const int64_t last = std::min(first + band, outputs_);
            across ? run_across_outputs(first, last, item / bands) : run_along_terms(first, last, item / bands);
        });
        for_each_run(plan_, plan_.kept - 1, 0, outputs_, [&](int64_t output, int64_t count) { finish(output, count); });
    }

private:
    using Value = std::conditional_t<is_integer_v<C>, C, Wide<C>>;
    using Rule = Reduction<Kind, Value>;
    using Part = typename Rule::Part;
    using Total = typename Rule::Total;

    static Part term(C value, int64_t number) { return Rule::of(convert<Value>(value), number); }

    static void take(Total& total, Part part, bool is_first) {
        total = is_first ? Rule::total(part) : Rule::combine(total, Rule::total(part));
    }

    void run_short_rows() const {
        compute_rows<C>(plan_, [&](const C* values, int64_t output, int64_t rows) {
            std::array<decltype(Rule::result(Total{}, 0)), block>
                results;  // NOLINT(*-member-init): a block may have few rows.
            for (int64_t row = 0; row < rows; ++row, values += terms_) {
                Part part = term(values[0], 0);
                for (int64_t t = 1; t < terms_; ++t) part = Rule::join(part, term(values[t], t));
                results[row] = Rule::result(Rule::total(part), terms_);
            }
            store(plan_, output, results.data(), rows);
        });
    }

    void run_across_outputs(int64_t begin, int64_t end, int64_t segment) {
        const int axis = plan_.kept - 1;
        const int64_t first = segment * length_;
        const int64_t last = std::min(first + length_, terms_);
        Interpreter interpreter(plan_, axis);
        std::array<Part, block> parts{};
        for_each_run(plan_, axis, begin, end, [&](int64_t output, int64_t count) {
            for (int64_t start = first; start < last; start += block) {
                for (int64_t t = start; t < std::min(start + block, last); ++t) {
                    const C* values = interpreter.compute<C>(output, t, count);
                    for (int64_t i = 0; i < count; ++i)
                        parts[i] = t == start ? term(values[i], t) : Rule::join(parts[i], term(values[i], t));
                }
                for (int64_t i = 0; i < count; ++i)
                    take(totals_[segment * outputs_ + output + i], parts[i], start == first);
            }
        });
    }

    void run_along_terms(int64_t begin, int64_t end, int64_t segment) {
        const int axis = plan_.shape.rank() - 1;
        const int64_t first = segment * length_;
        Interpreter interpreter(plan_, axis);
        for (int64_t output = begin; output < end; ++output) {
            for_each_run(plan_, axis, first, std::min(first + length_, terms_), [&](int64_t t, int64_t count) {
                const C* values = interpreter.compute<C>(output, t, count);
                Part part = term(values[0], t);
                for (int64_t i = 1; i < count; ++i) part = Rule::join(part, term(values[i], t + i));
                take(totals_[segment * outputs_ + output], part, t == first);
            });
        }
    }

    void finish(int64_t output, int64_t count) const {
        std::array<decltype(Rule::result(Total{}, 0)), block> results{};
        for (int64_t i = 0; i < count; ++i) {
            Total total = totals_[output + i];
            for (int64_t segment = 1; segment < segments_; ++segment)
                total = Rule::combine(total, totals_[segment * outputs_ + output + i]);
            results[i] = Rule::result(total, terms_);
        }
        store(plan_, output, results.data(), count);
    }

    const Evaluation& plan_;
    int64_t outputs_;
    int64_t terms_;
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
    } else {
        dispatch_among<float, double, int64_t, uint64_t>(plan.type(), run);
    }
}

}  // namespace

void evaluate(const Evaluation& evaluation) {
    switch (evaluation.reducer) {
        case Reducer::none: return dispatch_computing(evaluation.type(), [&]<class C>() { run_map<C>(evaluation); });
        case Reducer::sum: return run_reduction<Reducer::sum>(evaluation);
        case Reducer::mean: return run_reduction<Reducer::mean>(evaluation);
        case Reducer::product: return run_reduction<Reducer::product>(evaluation);
        case Reducer::minimum: return run_reduction<Reducer::minimum>(evaluation);
        case Reducer::maximum: return run_reduction<Reducer::maximum>(evaluation);
        case Reducer::argmin: return run_reduction<Reducer::argmin>(evaluation);
        case Reducer::argmax: return run_reduction<Reducer::argmax>(evaluation);
    }
}

}  // namespace culvert::cpu
