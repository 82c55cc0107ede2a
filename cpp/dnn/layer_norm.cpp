// Layer normalisation, as formulas.
#include "dnn/layers.hpp"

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

    // This starts the work. The mean has a second part, for what its type cannot hold.
    Expression normal() {
        const Block exact = op_.allocate(Type::float64, groups_);
        reduce(op_, Reducer::mean, x_, exact);
        const View high = kept_.emplace_back(converted(op_, exact, sum_type(x_.type)));
        const Expression centred = Expression(x_) - high - of_groups(Expression(exact) - high);
        inverse_ = of_groups(1.0 / (Expression(of_groups(centred * centred)) + epsilon_).then(Opcode::sqrt));
        return centred * inverse_;
    }

    [[nodiscard]] const View& inverse_deviation() const { return inverse_; }

    // The mean over each group.
    View of_groups(const Expression& terms) {
        const Block& means = kept_.emplace_back(op_.allocate(sum_type(x_.type), groups_));
        reduce(op_, Reducer::mean, terms, means);
        return means;
    }

private:
    Operation& op_;
    View x_;
    Shape groups_;
    double epsilon_;
    View inverse_;
    std::vector<Block> kept_;
};

}  // namespace

void layer_norm(Stream& stream, const Block& x, const Block& scale, const Block& shift, const Options& options,
                Result y) {
    Operation op(stream);
    Normalising normalising(op, x, scale, options);
    declare_input(op, shift, "shift", x.type, scale.shape);
    y.declare(op, "y", x.type, x.shape);
    if (y.in(op).size() > 0) evaluate(op, normalising.normal() * scale + shift, y.in(op));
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
    const Expression normal = normalising.normal();
    if (dshift.wanted()) reduce(op, Reducer::sum, dy, arrays.output(dshift.in(op)));
    if (dscale.wanted()) reduce(op, Reducer::sum, normal * dy, arrays.output(dscale.in(op)));
    if (dx.wanted()) {
        const Expression pull = Expression(dy) * scale;
        const Expression common = normal * normalising.of_groups(pull * normal) + normalising.of_groups(pull);
        evaluate(op, (pull - common) * normalising.inverse_deviation(), arrays.output(dx.in(op)));
    }
    arrays.finish();
}

}  // namespace culvert::dnn
