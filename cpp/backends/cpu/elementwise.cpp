// Runs the element-wise engine's programs a block of elements at a time, so that each step is one tight loop.
#include "backends/cpu/backend.hpp"
#include "core/parallel.hpp"

namespace culvert::cpu {
namespace {

constexpr int64_t block = 256;
constexpr int64_t grain = 65536;

int64_t deepest(const Evaluation& plan) {
    int64_t depth = 0;
    int64_t most = 0;
    for (const Instruction instruction : plan.program) most = std::max(most, depth += 1 - arity(instruction.step));
    return most;
}

// In elements, for an output and one of its terms.
int64_t offset_of(const Evaluation& plan, const Evaluation::Operand& operand, int64_t output, int64_t term) {
    int64_t sum = 0;
    for (int axis = plan.shape.rank() - 1; axis >= 0; --axis) {
        int64_t& index = axis >= plan.kept ? term : output;
        sum += index % plan.shape[axis] * operand.strides[axis];
        index /= plan.shape[axis];
    }
    return sum;
}

// Writes neighbouring outputs.
template <class C>
void store(const Evaluation& plan, int64_t output, const C* values, int64_t count) {
    const int64_t stride = plan.output.strides[plan.kept - 1];
    dispatch_all(plan.output.type, [&]<class T>() {
        T* target = reinterpret_cast<T*>(plan.output.data()) + offset_of(plan, plan.output, output, 0);
        for (int64_t i = 0; i < count; ++i) target[i * stride] = convert<T>(values[i]);
    });
}

// C is the type to compute in.
template <class C>
class Machine {
public:
    explicit Machine(const Evaluation& plan) : plan_(plan), stack_(deepest(plan) * block) {}

    // Calls visit(index, count) over [begin, end) of the axes up to `axis`, in runs along that one.
    template <class F>
    void for_each_run(int axis, int64_t begin, int64_t end, F visit) const {
        const int64_t extent = plan_.shape[axis];
        for (int64_t count = 0; begin < end; begin += count) {
            count = std::min({block, end - begin, extent - begin % extent});
            visit(begin, count);
        }
    }

    // The values of `count` elements along an axis, from an output and one of its terms.
    const C* compute(int64_t output, int64_t term, int axis, int64_t count) {
        C* top = stack_.data();
        const auto unary = [&](auto step) { std::transform(top - block, top - block + count, top - block, step); };
        const auto binary = [&](auto step) {
            top -= block;
            std::transform(top - block, top - block + count, top, top - block, step);
        };
        for (const auto [step, index] : plan_.program) {
            switch (step) {
                case Step::input:
                    load(plan_.inputs[index], output, term, axis,
                         {std::exchange(top, top + block), static_cast<size_t>(count)});
                    break;
                case Step::constant:
                    std::fill_n(std::exchange(top, top + block), count, plan_.constants[index].template as<C>());
                    break;
                case Step::select:
                    top -= 2 * block;
                    for (C* at = top - block; at < top - block + count; ++at)
                        *at = steps::select(*at, at[block], at[2 * block]);
                    break;
#define CULVERT_RUN_UNARY(name) \
    case Step::name: unary([](C x) { return steps::name(x); }); break;
#define CULVERT_RUN_BINARY(name) \
    case Step::name: binary([](C a, C b) { return steps::name(a, b); }); break;
                    CULVERT_UNARY_STEPS(CULVERT_RUN_UNARY)
                    CULVERT_BINARY_STEPS(CULVERT_RUN_BINARY)
            }
        }
        return stack_.data();
    }

private:
    void load(const Evaluation::Operand& input, int64_t output, int64_t term, int axis, std::span<C> values) const {
        const int64_t stride = input.strides[axis];
        dispatch_all(input.type, [&]<class T>() {
            const T* source = reinterpret_cast<const T*>(input.data()) + offset_of(plan_, input, output, term);
            for (int64_t i = 0; i < std::ssize(values); ++i) values[i] = convert<C>(source[i * stride]);
        });
    }

    const Evaluation& plan_;
    std::vector<C> stack_;
};

template <class C>
void run_map(const Evaluation& plan) {
    const int axis = plan.kept - 1;
    parallel_ranges(plan.outputs(), grain, [&](int64_t begin, int64_t end) {
        Machine<C> machine(plan);
        machine.for_each_run(axis, begin, end, [&](int64_t output, int64_t count) {
            store(plan, output, machine.compute(output, 0, axis, count), count);
        });
    });
}

// Totals are kept in double precision, so that long sums stay accurate. Each output's terms fall into segments, which
// threads share.
template <class C, Reducer Kind>
class Reducing {
public:
    explicit Reducing(const Evaluation& plan) : plan_(plan), outputs_(plan.outputs()), terms_(plan.terms()) {}

    void run() {
        const bool across = plan_.walks_outputs();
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
        Machine<C>(plan_).for_each_run(plan_.kept - 1, 0, outputs_,
                                       [&](int64_t output, int64_t count) { finish(output, count); });
    }

private:
    using Value = std::conditional_t<is_integer_v<C>, C, Wide<C>>;
    using Rule = Reduction<Kind, Value>;
    using Total = typename Rule::Total;

    static Total term(C value, int64_t number) { return Rule::of(convert<Value>(value), number); }

    void run_across_outputs(int64_t begin, int64_t end, int64_t segment) {
        const int axis = plan_.kept - 1;
        const int64_t first = segment * length_;
        Machine<C> machine(plan_);
        machine.for_each_run(axis, begin, end, [&](int64_t output, int64_t count) {
            Total* totals = &totals_[segment * outputs_ + output];
            for (int64_t t = first; t < std::min(first + length_, terms_); ++t) {
                const C* values = machine.compute(output, t, axis, count);
                for (int64_t i = 0; i < count; ++i)
                    totals[i] = t == first ? term(values[i], t) : Rule::combine(totals[i], term(values[i], t));
            }
        });
    }

    void run_along_terms(int64_t begin, int64_t end, int64_t segment) {
        const int axis = plan_.shape.rank() - 1;
        const int64_t first = segment * length_;
        Machine<C> machine(plan_);
        for (int64_t output = begin; output < end; ++output) {
            Total& total = totals_[segment * outputs_ + output];
            machine.for_each_run(axis, first, std::min(first + length_, terms_), [&](int64_t t, int64_t count) {
                const C* values = machine.compute(output, t, axis, count);
                Total part = term(values[0], t);
                for (int64_t i = 1; i < count; ++i) part = Rule::combine(part, term(values[i], t + i));
                total = t == first ? part : Rule::combine(total, part);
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

}  // namespace

void evaluate(const Evaluation& evaluation) {
    dispatch_among<float, double, Complex<float>, Complex<double>, int64_t, uint64_t>(evaluation.type, [&]<class C>() {
        switch (evaluation.reducer) {
            case Reducer::none: return run_map<C>(evaluation);
            case Reducer::sum: return Reducing<C, Reducer::sum>(evaluation).run();
            case Reducer::mean: return Reducing<C, Reducer::mean>(evaluation).run();
            case Reducer::minimum: return Reducing<C, Reducer::minimum>(evaluation).run();
            case Reducer::maximum: return Reducing<C, Reducer::maximum>(evaluation).run();
            case Reducer::argmin: return Reducing<C, Reducer::argmin>(evaluation).run();
            case Reducer::argmax: return Reducing<C, Reducer::argmax>(evaluation).run();
        }
    });
}

}  // namespace culvert::cpu
