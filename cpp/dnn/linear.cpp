#include "blas/gemm.hpp"
#include "dnn/layers.hpp"

namespace culvert::dnn {
namespace {

Shape declare(Operation& op, const Block& x, const Block& weights) {
    declare_input(op, x, "x");
    require_same_type(x.type, "x", op.read(weights, "weights").type, "weights");
    return linear_shape(x.shape, weights.shape);
}

View flattened(StandIns& arrays, const View& x, int64_t inputs) {
    return x.rank() == 2 ? arrays.input(x) : arrays.input(x, {false, x.type}).reshape({x.shape[0], inputs});
}

// target = a b + bias, where the target may have the product's elements in more axes.
void multiply(Operation& op, const View& a, const View& b, const View* bias, blas::Precision precision,
              const View& target) {
    const Type type = sum_type(a.type);
    const Shape shape{a.rows(), b.columns()};
    const bool direct = type == target.type && (target.rank() == 2 || target.is_packed());
    const Block memory = direct ? Block() : op.allocate(type, target.shape);
    const View& product = direct ? target : memory;
    blas::gemm(op, Coefficient::of(type, 1), a, b, {}, product.rank() == 2 ? product : product.reshape(shape),
               precision);
    bias != nullptr ? evaluate(op, Expression(product) + *bias, target) : copy(op, product, target);
}

}  // namespace

Shape linear_shape(const Shape& x, const Shape& weights) {
    require(x.rank() >= 2, "x has shape ", x, "; it must have a batch axis and at least one more");
    require(weights.rank() == 2, "weights has shape ", weights, "; it must be a matrix, outputs×inputs");
    require_within_limits(x, "x");
    require_within_limits(weights, "weights");
    const int64_t inputs = Shape(std::span(x.begin() + 1, x.end())).product();
    require(inputs == weights[1], "x is ", x, ", with ", inputs, " values for each item, but the weights take ",
            weights[1]);
    require_within_limits({x[0], weights[0]}, "the output");
    return {x[0], weights[0]};
}

void linear(Stream& stream, const Block& x, const Block& weights, const Block* bias, const Options& options, Result y) {
    Operation op(stream);
    const blas::Precision precision = blas::precision_of(options);
    const Shape shape = declare(op, x, weights);
    if (bias != nullptr) declare_input(op, *bias, "bias", x.type, {shape[1]});
    y.declare(op, "y", x.type, shape);
    StandIns arrays(op);
    const View input = flattened(arrays, x, weights.columns());
    if (bias != nullptr) arrays.input(*bias);
    multiply(op, input, weights.transpose(), bias, precision, arrays.output(y.in(op)));
    arrays.finish();
}

void linear_backward(Stream& stream, const Block& x, const Block& weights, const Block& dy, const Options& options,
                     Result dx, Result dweights, Result dbias) {
    Operation op(stream);
    const blas::Precision precision = blas::precision_of(options);
    declare_input(op, dy, "dy", x.type, declare(op, x, weights));
    dx.declare(op, "dx", x.type, x.shape);
    dweights.declare(op, "dweights", x.type, weights.shape, {&dx});
    dbias.declare(op, "dbias", x.type, {weights.rows()}, {&dx, &dweights});
    StandIns arrays(op);
    const View input = dweights.wanted() ? flattened(arrays, x, weights.columns()) : View{};
    arrays.input(weights);
    arrays.input(dy);
    if (dx.wanted()) multiply(op, dy, weights, nullptr, precision, arrays.output(laid_out_like(op, dx, x)));
    if (dweights.wanted()) multiply(op, dy.transpose(), input, nullptr, precision, arrays.output(dweights.in(op)));
    if (dbias.wanted()) reduce(op, Reducer::sum, dy, arrays.output(dbias.in(op)));
    arrays.finish();
}

}  // namespace culvert::dnn
