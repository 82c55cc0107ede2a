#include "base/enumeration.hpp"
#include "dnn/batch_pieces.hpp"
#include "dnn/layers.hpp"
#include "dnn/unfolding.hpp"
#include "os/per_thread.hpp"
#include "threads/budget.hpp"

namespace culvert::dnn {
namespace {

// A program whose shapes never repeat must not fill the memory with plans.
constexpr size_t most_plans = 1024;

constexpr std::array algorithm_names{"automatic", "GEMM", "FFT", "Winograd", "direct"};

Convolution describe(const Shape& x, const Shape& weights, const Options& options) {
    options.allow({CULVERT_OPTION_STRIDE, CULVERT_OPTION_PADDING, CULVERT_OPTION_DILATION, CULVERT_OPTION_GROUPS,
                   CULVERT_OPTION_ALGORITHM, CULVERT_OPTION_DETERMINISTIC, CULVERT_OPTION_TF32});
    require_spatial(x, "x");
    require(weights.rank() == x.rank(), "x is ", x, " but weights is ", weights, "; they must have as many axes");
    require_spatial(weights, "weights");
    const int64_t groups = options.within(CULVERT_OPTION_GROUPS, "groups", 1, INT32_MAX, 1);
    require(x[1] == weights[1] * groups, "x has ", x[1], " channels but the weights take ", weights[1],
            groups > 1 ? text(" in each of ", groups, " groups") : "");
    require(weights[0] > 0 && weights[0] % groups == 0, "the weights' ", weights[0],
            " output channels do not fall into ", groups, groups > 1 ? " groups" : " group");
    const Windows windows(x, Shape(std::span(weights.begin() + 2, weights.end())), "filter", options, false);
    return {.pass = CULVERT_PASS_FORWARD,
            .format = {false, Type::float32},
            .x = x,
            .weights = weights,
            .y = windows.output(x, weights[0]),
            .windows = windows,
            .groups = groups,
            .biased = false,
            .algorithm = options.choice(CULVERT_OPTION_ALGORITHM, "algorithm", enumerations::algorithm),
            .deterministic = options.flag(CULVERT_OPTION_DETERMINISTIC, "deterministic"),
            .tf32 = options.flag(CULVERT_OPTION_TF32, "TF32")};
}

Convolution declare(Operation& op, const Block& x, const Block& weights, const Options& options) {
    declare_input(op, x, "x");
    require_same_type(x.type, "x", op.read(weights, "weights").type, "weights");
    return describe(x.shape, weights.shape, options);
}

// One spatial axis is the width of a picture that is one high.
View planar(const View& view) { return view.rank() == 3 ? view.expand(2) : view; }

Convolution planar(Convolution c) {
    if (c.x.rank() > 3) return c;
    for (Shape* shape : {&c.x, &c.weights, &c.y}) shape->insert(2, 1);
    for (Shape* list : {&c.windows.extent, &c.windows.stride, &c.windows.dilation}) list->insert(0, 1);
    c.windows.padding.insert(0, 0);
    return c;
}

// Null if the sums are short enough for the vendor.
std::unique_ptr<Plan> plan_long_sums(Operation& op, const Convolution& c) {
    Routines& routines = op.backend<Routines>();
    const int64_t reach = routines.reach(c);
    if (longest_sum(c) <= reach) return nullptr;
    // Copying the windows takes most of the time if tensor cores multiply them, or if each meets only a few filters.
    const bool copy_dominates = is_half(c.format.type) || c.tf32 || (c.groups > 1 && c.y[1] / c.groups < 8);
    if (c.pass == CULVERT_PASS_BACKWARD_WEIGHTS && copy_dominates) {
        auto pieces = plan_batch_pieces(c, reach, [&](const Convolution& piece) { return routines.plan(op, piece); });
        if (pieces) return pieces;
    }
    return plan_unfolded(c);
}

// The vendor's, unless its sums would be too long or it lacks float64.
std::unique_ptr<Plan> new_plan(Operation& op, const Convolution& c) {
    Routines& routines = op.backend<Routines>();
    if (c.algorithm != CULVERT_ALGORITHM_AUTO && c.algorithm != CULVERT_ALGORITHM_GEMM) return routines.plan(op, c);
    std::unique_ptr<Plan> made = plan_long_sums(op, c);
    if (!made) made = routines.plan(op, c);
    if (!made && c.format.type == Type::float64) made = plan_unfolded(c);
    return made;
}

std::shared_ptr<Plan> cached_plan(Operation& op, const Convolution& c) {
    std::vector<int64_t> key{c.pass,
                             c.format.channels_last,
                             static_cast<int64_t>(c.format.type),
                             c.groups,
                             c.biased,
                             c.algorithm,
                             c.deterministic,
                             c.tf32,
                             thread_budget()};
    for (const Shape* list : {&c.x, &c.weights, &c.windows.stride, &c.windows.padding, &c.windows.dilation})
        key.insert(key.end(), list->begin(), list->end());
    Routines& routines = op.backend<Routines>();
    if (const auto found = routines.plans.find(key); found != routines.plans.end()) return found->second;
    if (routines.plans.size() == most_plans) routines.plans.clear();
    return routines.plans[key] = new_plan(op, c);
}

struct Planned {
    Format format;
    std::array<std::shared_ptr<Plan>, 3> by_pass;

    void run(Operation& op, culvert_pass pass, const View& x, const View& weights, const View* bias,
             const View& y) const {
        last_algorithm(pass) = by_pass.at(pass)->run(op, x, weights, bias, y);
    }
};

// The input's own format if the vendor can do every pass in it, and otherwise the nearest in which it can.
Planned plan(Operation& op, const Convolution& given, const View& x, std::span<const culvert_pass> passes) {
    Convolution c = planar(given);
    const Format own = Format::of(x);
    for (const Type type : {x.type, sum_type(x.type)}) {
        for (const bool channels_last : {own.channels_last, !own.channels_last}) {
            c.format = {channels_last, type};
            Planned planned{c.format};
            const auto fits = [&](culvert_pass pass) {
                c.pass = pass;
                return (planned.by_pass.at(pass) = cached_plan(op, c)) != nullptr;
            };
            if (std::ranges::all_of(passes, fits)) return planned;
        }
    }
    const bool asked = c.algorithm != CULVERT_ALGORITHM_AUTO;
    fail(CULVERT_UNSUPPORTED, op.device(), " has no ", c.deterministic ? "deterministic " : "",
         asked ? text(algorithm_names.at(c.algorithm), " ") : "", "algorithm for the ",
         c.pass == CULVERT_PASS_FORWARD ? "forward" : "backward", " pass of a ", x.type, " convolution of ", given.x,
         " by ", given.weights, " with stride ", given.windows.stride, ", padding ", given.windows.padding,
         " and dilation ", given.windows.dilation, asked ? "; leave the algorithm automatic" : "; use float32");
}

}  // namespace

Algorithm& last_algorithm(culvert_pass pass) {
    require(enumerations::pass.has(pass), "pass is ", pass, ", which names no pass");
    return per_thread<std::array<Algorithm, 3>>().at(pass);
}

Shape convolution_shape(const Shape& x, const Shape& weights, const Options& options) {
    return describe(x, weights, options).y;
}

void convolution(Stream& stream, const Block& x, const Block& weights, const Block* bias, const Options& options,
                 Result y) {
    Operation op(stream);
    Convolution c = declare(op, x, weights, options);
    c.biased = bias != nullptr;
    if (bias != nullptr) declare_input(op, *bias, "bias", x.type, {c.y[1]});
    y.declare(op, "y", x.type, c.y);
    const View& result = laid_out_like(op, y, x);
    if (result.size() == 0) return;
    const Planned planned = plan(op, c, x, std::array<culvert_pass, 1>{CULVERT_PASS_FORWARD});
    StandIns arrays(op);
    const View input = arrays.input(planar(x), planned.format);
    const View filters = arrays.input(planar(weights), planned.format);
    const View shifts = bias != nullptr ? arrays.input(*bias, {false, planned.format.type}) : View{};
    planned.run(op, CULVERT_PASS_FORWARD, input, filters, bias != nullptr ? &shifts : nullptr,
                arrays.output(planar(result), planned.format));
    arrays.finish();
}

void convolution_backward(Stream& stream, const Block& x, const Block& weights, const Block& dy, const Options& options,
                          Result dx, Result dweights, Result dbias) {
    Operation op(stream);
    const Convolution c = declare(op, x, weights, options);
    declare_input(op, dy, "dy", x.type, c.y);
    dx.declare(op, "dx", x.type, x.shape);
    dweights.declare(op, "dweights", x.type, weights.shape, {&dx});
    dbias.declare(op, "dbias", x.type, {c.y[1]}, {&dx, &dweights});
    std::vector<culvert_pass> passes;
    if (dx.wanted() && laid_out_like(op, dx, x).size() > 0) passes.push_back(CULVERT_PASS_BACKWARD_INPUT);
    if (dweights.wanted() && laid_out_like(op, dweights, weights).size() > 0)
        passes.push_back(CULVERT_PASS_BACKWARD_WEIGHTS);
    if (x.size() == 0) {
        passes.clear();
        if (dweights.wanted()) clear(op, dweights.in(op));
    }
    const Planned planned = plan(op, c, x, passes);

    StandIns arrays(op);
    const View gradient = arrays.input(planar(dy), planned.format);
    const View filters = dx.wanted() ? arrays.input(planar(weights), planned.format) : View{};
    const View input = dweights.wanted() ? arrays.input(planar(x), planned.format) : View{};
    const bool padded = std::ranges::any_of(c.windows.padding, [](int64_t padding) { return padding > 0; });
    const Block sums = op.allocate(sum_type(x.type), {c.y[1]});
    const View channel_sums = along_channels(sums, gradient.rank());
    if (dbias.wanted() || (padded && dweights.wanted())) reduce(op, Reducer::sum, gradient, channel_sums);
    for (const culvert_pass pass : passes) {
        const bool by_input = pass == CULVERT_PASS_BACKWARD_INPUT;
        const View written = arrays.output(planar((by_input ? dx : dweights).in(op)), planned.format);
        planned.run(op, pass, by_input ? written : input, by_input ? filters : written, nullptr, gradient);
        if (by_input || !padded) continue;
        // Some algorithms multiply a NaN by the padding and some skip it. This gives the result of the first on all.
        const Expression sum = channel_sums.expand(1);
        evaluate(op, Expression(written) + where(sum.then(Opcode::unequal, sum), sum), written);
    }
    if (dbias.wanted()) copy(op, sums, arrays.output(dbias.in(op)));
    arrays.finish();
}

}  // namespace culvert::dnn
