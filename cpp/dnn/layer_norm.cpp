// Layer normalisation: one kernel for packed lines on a GPU, and otherwise formulas.
#include "dnn/layers.hpp"
#include "dnn/lines.hpp"

namespace culvert::dnn {
namespace {

// The statistics of each group of elements that `scale` spans.
class Normalising {
public:
    Normalising(Operation& op, const Block& x, const Block& scale, const Options& options)
        : op_(op), x_(x), groups_(x.shape) {
        options.allow({CULVERT_OPTION_EPSILON});
        epsilon_ = options.real(CULVERT_OPTION_EPSILON, "epsilon", 1e-5);
        declare_input(op, x, "x", 1);
        require(scale.rank() >= 1 && scale.rank() <= x.rank(), "scale has shape ", scale.shape, " but x has shape ",
                x.shape, "; it must have that of the last axes");
        declare_input(op, scale, "scale", x.type, x.shape.part(x.rank() - scale.rank(), x.rank()));
        for (int axis = x.rank() - scale.rank(); axis < x.rank(); ++axis) groups_[axis] = 1;
    }

    [[nodiscard]] double epsilon() const { return epsilon_; }

    [[nodiscard]] bool suits_one_kernel(std::initializer_list<const View*> arrays) const {
        return x_.size() > 0 && suits_line_jobs(op_, groups_.product(), x_.size() / groups_.product()) &&
               std::ranges::all_of(arrays, [](const View* array) { return array->is_packed(); });
    }

    template <class F>
    void run(F make_job) const {
        run_on_lines(op_, x_.type, groups_.product(), x_.size() / groups_.product(), make_job);
    }

    // Room for a Normaliser for each group. This starts the work.
    const View& statistics() {
        if (!statistics_.owner) statistics_ = op_.allocate(sum_type(x_.type), {groups_.product(), 3});
        return statistics_;
    }

    // The mean's second part is what its type cannot hold.
    void measure() {
        if (x_.size() == 0) return;
        const Block both = op_.allocate(Type::complex128, groups_);
        reduce_spread(op_, Reducer::variance, x_, 0, both);
        const Expression mean = both.part(true);
        const Expression inverse = 1.0 / (Expression(both.part(false)) + epsilon_).then(Opcode::sqrt);
        evaluate(op_, std::array{mean, mean - mean.cast(sum_type(x_.type)), inverse},
                 std::array{statistic(0), statistic(1), statistic(2)});
    }

    Expression normal() { return (Expression(x_) - statistic(0) - statistic(1)) * inverse_deviation(); }
    View inverse_deviation() { return statistic(2); }

    // The mean over each group.
    Block of_groups(const Expression& terms, Type type) {
        Block means = op_.allocate(type, groups_);
        reduce(op_, Reducer::mean, terms, means);
        return means;
    }

private:
    View statistic(int which) { return statistics().index(1, which).reshape(groups_); }

    Operation& op_;
    View x_;
    Shape groups_;
    double epsilon_;
    Block statistics_;
};

}  // namespace

void layer_norm(Stream& stream, const Block& x, const Block& scale, const Block& shift, const Options& options,
                Result y) {
    Operation op(stream);
    Normalising normalising(op, x, scale, options);
    declare_input(op, shift, "shift", x.type, scale.shape);
    y.declare(op, "y", x.type, x.shape);
    StandIns arrays(op);
    for (const Block* input : {&x, &scale, &shift}) arrays.input(*input);
    const View output = arrays.output(y.in(op));
    if (normalising.suits_one_kernel({&x, &scale, &shift, &output})) {
        normalising.run([&]<class T>(LineJob job) {
            return LayerNorm<T>{job,
                                x.data<T>(),
                                scale.data<T>(),
                                shift.data<T>(),
                                static_cast<SumOf<T>>(normalising.epsilon()),
                                output.data<T>()};
        });
    } else {
        normalising.measure();
        evaluate(op, normalising.normal() * scale + shift, output);
    }
    arrays.finish();
}

void layer_norm_backward(Stream& stream, const Block& x, const Block& scale, const Block& dy, const Options& options,
                         Result dx, Result dscale, Result dshift) {
    Operation op(stream);
    Normalising normalising(op, x, scale, options);
    declare_input(op, dy, "dy", x.type, x.shape);
    dx.declare(op, "dx", x.type, x.shape);
    dscale.declare(op, "dscale", x.type, scale.shape, {&dx});
    dshift.declare(op, "dshift", x.type, scale.shape, {&dx, &dscale});
    StandIns arrays(op);
    for (const Block* input : {&x, &scale, &dy}) arrays.input(*input);
    const View output = dx.wanted() ? arrays.output(dx.in(op)) : View{};
    const Expression normal = normalising.normal();
    if (dx.wanted() && normalising.suits_one_kernel({&x, &scale, &dy, &output})) {
        normalising.run([&]<class T>(LineJob job) {
            using S = SumOf<T>;
            return LayerNormBackward<T>{job,
                                        x.data<T>(),
                                        scale.data<T>(),
                                        dy.data<T>(),
                                        static_cast<S>(normalising.epsilon()),
                                        output.data<T>(),
                                        normalising.statistics().data<Normaliser<S>>()};
        });
    } else {
        normalising.measure();
        if (dx.wanted()) {
            const Expression pull = Expression(dy) * scale;
            const Block means = normalising.of_groups(pair(pull, pull * normal), complex_of(sum_type(x.type)));
            evaluate(op, (pull - means.part(false) - normal * means.part(true)) * normalising.inverse_deviation(),
                     output);
        }
    }
    if (dshift.wanted()) reduce(op, Reducer::sum, dy, arrays.output(dshift.in(op)));
    if (dscale.wanted()) reduce(op, Reducer::sum, normal * dy, arrays.output(dscale.in(op)));
    arrays.finish();
}

}  // namespace culvert::dnn
