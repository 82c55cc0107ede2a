#include "operations/arrays/sampling.hpp"

#include "compute/job.hpp"
#include "operations/arrays/sampling_jobs.hpp"
#include "operations/arrays/searching.hpp"
#include "operations/packing.hpp"
#include "operations/sorting.hpp"

namespace culvert::operations {
namespace {

// Uniform on (0, 1]. Two of a million are equal once in about 20,000 draws of them all, and then keep their order.
Block draws(Stream& stream, random::Generator& generator, int64_t count) {
    if (generator.integer(CULVERT_RANDOM_GENERATOR) != CULVERT_GENERATOR_PHILOX)
        fail(CULVERT_UNSUPPORTED, "random orders and choices need a Philox generator");
    Block made = Operation(stream).allocate(Type::float64, {count});
    generator.uniform(stream, made);
    return made;
}

// The positions of the least keys, rising.
void write_least(Operation& op, const Block& keys, const View& places) {
    const Block least = op.allocate(keys.type, places.shape);
    sort(op, primitives::Direction::rising, keys, 0, places.size() < keys.size() ? &least : nullptr, &places);
}

void take_slices(Operation& op, const Block& x, const View& places, int axis, const View& y) {
    gather(op, packed(op, x), primitives::pointing_at(places, x.shape[axis], primitives::inner_of(x.shape, axis)), y);
}

// Gives the largest.
double check_weights(Stream& stream, const Block& weights, int64_t population, int64_t needed) {
    Operation op(stream);
    require_shape(op.read(weights, "weights"), "weights", {population});
    require_ordered(weights.type, "weights");
    if (population == 0) return 1;
    const double least = reduce_to_host(op, Reducer::minimum, weights, Type::float64);
    const double largest = reduce_to_host(op, Reducer::maximum, weights, Type::float64);
    require(least >= 0 && std::isfinite(largest), "weights has the element ", least >= 0 ? largest : least,
            "; each must be finite, and none negative");
    const double possible = reduce_to_host(op, Reducer::sum, Expression(weights).cast(Type::boolean), Type::float64);
    require(possible >= static_cast<double>(needed), "only ", possible, " weights are above 0, but ", needed,
            " must be");
    return largest;
}

}  // namespace

void permutation(Stream& stream, random::Generator& generator, int64_t count, const Options& options, Result y) {
    options.allow({});
    const Block keys = draws(stream, generator, count);
    Operation op(stream);
    y.declare(op, "y", Type::int64, op.read(keys, "keys").shape);
    // A sort takes a pass for each byte, and a few bytes tell most of the draws apart.
    const int64_t bytes = std::min<int64_t>(divide_up(std::bit_width<uint64_t>(count) + 1, 8), 4);
    const Block leading = op.allocate(Type::uint32, keys.shape);
    const Block sorted = op.allocate(Type::uint32, keys.shape);
    evaluate(op, Expression(keys) * (std::ldexp(1.0, static_cast<int>(8 * bytes)) - 1), leading);
    sort(op, primitives::Direction::rising, leading, 0, &sorted, &y.in(op));
    run_job(op, count, OrderRuns{keys.data<double>(), sorted.data<uint32_t>(), y.in(op).data<int64_t>(), count});
}

void shuffle(Stream& stream, random::Generator& generator, int axis, const Options& options, const Block& x) {
    Operation(stream).write(x, "x");
    axis = x.axis(axis);
    Block order;
    permutation(stream, generator, x.shape[axis], options, Result(&order));
    Operation op(stream);
    op.read(order, "order");
    op.write(x, "x");
    const Block moved = op.allocate(x.type, x.shape);
    take_slices(op, x, order, axis, moved);
    copy(op, moved, x);
}

void choice(Stream& stream, random::Generator& generator, const Block& x, int64_t count, const Block* weights,
            const Options& options, Result y) {
    options.allow({CULVERT_OPTION_REPLACE});
    const bool replaces = options.flag(CULVERT_OPTION_REPLACE, "replace", true);
    Operation(stream).read(x, "x");
    const int64_t population = x.shape[x.axis(0)];
    Shape shape = x.shape;
    shape[0] = count;
    std::ignore = View::packed(x.type, shape);
    const int64_t needed = replaces ? std::min<int64_t>(count, 1) : count;
    require(population >= needed, "count is ", count, ", but there are only ", population, " to choose from");
    const double largest = weights != nullptr ? check_weights(stream, *weights, population, needed) : 1;
    const Block chances = draws(stream, generator, replaces ? count : population);

    Operation op(stream);
    op.read(x, "x");
    op.write(chances, "chances");
    if (weights != nullptr) op.read(*weights, "weights");
    y.declare(op, "y", x.type, shape);
    if (y.in(op).size() == 0) return;
    const Block places = op.allocate(Type::int64, {count});
    if (!replaces) {
        // Those whose exponential waiting times end first.
        if (weights != nullptr) {
            const Expression time = Expression(chances).then(Opcode::log).then(Opcode::negate).then(Opcode::log);
            const Expression weight = Expression(*weights).cast(Type::float64);
            evaluate(op, select(weight, time - weight.then(Opcode::log), static_cast<double>(INFINITY)), chances);
        }
        write_least(op, chances, places);
    } else if (weights == nullptr) {
        evaluate(op, (Expression(chances) * static_cast<double>(population)).then(Opcode::ceil) - 1.0, places);
    } else {
        // In whole numbers, the running totals never fall, and a weight of 0 adds exactly nothing.
        const Block shares = op.allocate(Type::int64, {population});
        const Block bounds = op.allocate(Type::int64, {population});
        const Block targets = op.allocate(Type::int64, {count});
        evaluate(op, Expression(*weights).cast(Type::float64) / largest * (0x1p62 / static_cast<double>(population)),
                 shares);
        accumulate(op, primitives::Combine::add, shares, 0, bounds);
        const Expression total = bounds.index(0, -1);
        evaluate(op, (Expression(chances) * total).then(Opcode::ceil).cast(Type::int64).then(Opcode::minimum, total),
                 targets);
        bisect(op, bounds, targets, false, places);
    }
    take_slices(op, x, places, 0, y.in(op));
}

}  // namespace culvert::operations
