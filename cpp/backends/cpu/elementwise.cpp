// Runs the element-wise engine's programs a block of elements at a time, so that each step is one tight loop.
#include "backends/cpu/backend.hpp"
#include "core/parallel.hpp"
#include "core/steps.hpp"

namespace culvert::cpu {
namespace {

constexpr int64_t block = 256;
constexpr int64_t grain = 65536;

// C is the type to compute in.
template <class C>
class Machine {
public:
    explicit Machine(const Evaluation& plan)
        : plan_(plan), stack_((plan.inputs.size() + plan.constants.size()) * block) {}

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
        auto input = plan_.inputs.begin();
        auto constant = plan_.constants.begin();
        const auto unary = [&](auto step) { std::transform(top - block, top - block + count, top - block, step); };
        const auto binary = [&](auto step) {
            top -= block;
            std::transform(top - block, top - block + count, top, top - block, step);
        };
        for (const Step step : plan_.program) {
            switch (step) {
                case Step::input:
                    load(*input++, output, term, axis, {std::exchange(top, top + block), static_cast<size_t>(count)});
                    break;
                case Step::constant: std::fill_n(std::exchange(top, top + block), count, (constant++)->as<C>()); break;
                case Step::conjugate: unary([](C x) { return steps::conjugate(x); }); break;
                case Step::magnitude: unary([](C x) { return steps::magnitude(x); }); break;
                case Step::add: binary([](C a, C b) { return steps::add(a, b); }); break;
                case Step::subtract: binary([](C a, C b) { return steps::subtract(a, b); }); break;
                case Step::multiply: binary([](C a, C b) { return steps::multiply(a, b); }); break;
                case Step::divide: binary([](C a, C b) { return steps::divide(a, b); }); break;
                case Step::where: binary([](C a, C b) { return steps::where(a, b); }); break;
                case Step::weigh: binary([](C a, C b) { return steps::weigh(a, b); }); break;
                case Step::maximum: binary([](C a, C b) { return steps::maximum(a, b); }); break;
            }
        }
        return stack_.data();
    }

    void store(int64_t output, const C* values, int64_t count) const {
        const int64_t stride = plan_.output.strides[plan_.kept - 1];
        dispatch_all(plan_.output.type, [&]<class T>() {
            T* target = reinterpret_cast<T*>(plan_.output.data) + offset(plan_.output, output, 0);
            for (int64_t i = 0; i < count; ++i) target[i * stride] = convert<T>(values[i]);
        });
    }

    [[nodiscard]] C combine(C a, C b) const {
        return plan_.reducer == Reducer::sum ? steps::add(a, b) : steps::maximum(a, b);
    }

private:
    [[nodiscard]] int64_t offset(const Evaluation::Operand& operand, int64_t output, int64_t term) const {
        int64_t sum = 0;
        for (int axis = plan_.shape.rank() - 1; axis >= 0; --axis) {
            int64_t& index = axis >= plan_.kept ? term : output;
            sum += index % plan_.shape[axis] * operand.strides[axis];
            index /= plan_.shape[axis];
        }
        return sum;
    }

    void load(const Evaluation::Operand& input, int64_t output, int64_t term, int axis, std::span<C> values) const {
        const int64_t stride = input.strides[axis];
        dispatch_all(input.type, [&]<class T>() {
            const T* source = reinterpret_cast<const T*>(input.data) + offset(input, output, term);
            for (int64_t i = 0; i < std::ssize(values); ++i) values[i] = convert<C>(source[i * stride]);
        });
    }

    const Evaluation& plan_;
    std::vector<C> stack_;
};

// Runs lie along the outputs. This serves a map, and a reduction whose terms are further apart than its outputs.
template <class C>
void run_across_outputs(const Evaluation& plan) {
    const int axis = plan.kept - 1;
    const int64_t terms = plan.terms();
    parallel_ranges(plan.outputs(), std::max(grain / terms, block), [&](int64_t begin, int64_t end) {
        Machine<C> machine(plan);
        std::vector<C> totals(terms > 1 ? block : 0);
        machine.for_each_run(axis, begin, end, [&](int64_t output, int64_t count) {
            const C* values = machine.compute(output, 0, axis, count);
            if (terms == 1) return machine.store(output, values, count);
            std::copy_n(values, count, totals.begin());
            for (int64_t term = 1; term < terms; ++term) {
                values = machine.compute(output, term, axis, count);
                for (int64_t i = 0; i < count; ++i) totals[i] = machine.combine(totals[i], values[i]);
            }
            machine.store(output, totals.data(), count);
        });
    });
}

// Runs lie along the terms. Partial results are formed for each run and each segment, which keeps long sums accurate.
template <class C>
void run_along_terms(const Evaluation& plan) {
    const int axis = plan.shape.rank() - 1;
    const int64_t terms = plan.terms();
    const int64_t segments = divide_up(terms, grain);
    std::vector<C> partials(plan.outputs() * segments);
    const auto fold = [](const Machine<C>& machine, const C* values, int64_t count) {
        C total = values[0];
        for (int64_t i = 1; i < count; ++i) total = machine.combine(total, values[i]);
        return total;
    };
    parallel_ranges(std::ssize(partials), std::max<int64_t>(grain / terms, 1), [&](int64_t begin, int64_t end) {
        Machine<C> machine(plan);
        for (int64_t item = begin; item < end; ++item) {
            const int64_t first = item % segments * grain;
            machine.for_each_run(axis, first, std::min(first + grain, terms), [&](int64_t term, int64_t count) {
                const C part = fold(machine, machine.compute(item / segments, term, axis, count), count);
                partials[item] = term == first ? part : machine.combine(partials[item], part);
            });
        }
    });
    const Machine<C> machine(plan);
    for (int64_t output = 0; output < plan.outputs(); ++output) {
        const C total = fold(machine, partials.data() + output * segments, segments);
        machine.store(output, &total, 1);
    }
}

}  // namespace

void evaluate(const Evaluation& evaluation) {
    dispatch_among<float, double, Complex<float>, Complex<double>, int64_t, uint64_t>(evaluation.type, [&]<class C>() {
        evaluation.walks_outputs() ? run_across_outputs<C>(evaluation) : run_along_terms<C>(evaluation);
    });
}

}  // namespace culvert::cpu
