#include "random/generator.hpp"

#include "array/transfer.hpp"
#include "base/enumeration.hpp"
#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "random/host_fill.hpp"

namespace culvert::random {
namespace {

using Kind = Distribution::Kind;

constexpr double largest_poisson_mean = 1e15;

// A fill of this length takes a GPU about as long as a launch does.
constexpr int64_t shortest_tiled = 1 << 20;

void require_integer(Type type) { require(is_integer(type), "array is ", type, "; it must be of an integer type"); }

// As two's complement.
uint64_t bound(const culvert_scalar& value, Type type, const char* name) {
    require(value.kind != CULVERT_SCALAR_ARRAY, name, " is an array; it must be a number on the host");
    return static_cast<uint64_t>(to_scalar(to_element(value, type, name), type).integer);
}

// The type that values are drawn in.
Type drawn_type(Kind kind, Type type) { return kind == Kind::poisson ? Type::int64 : sum_type(type); }

template <class F>
void dispatch_by_size(Type type, F f) {
    dispatch_among<uint8_t, uint16_t, uint32_t, uint64_t>(bits_type(type), f);
}

}  // namespace

Generator::Generator(Stream& stream, culvert_generator kind, uint64_t seed, const Options& options)
    : Object(object_kind), kind_(kind), seed_(seed) {
    Operation op(stream);
    op.require_live("a new generator");
    require(enumerations::generator.has(kind), "generator is ", kind, ", which names no generator");
    options.allow({CULVERT_OPTION_DIMENSIONS});
    dimensions_ = options.within(CULVERT_OPTION_DIMENSIONS, "dimensions", 1, 20000, 1);
    require(kind == CULVERT_GENERATOR_SOBOL || dimensions_ == 1, "only Sobol has dimensions");
    require(kind != CULVERT_GENERATOR_SOBOL || seed == 0, "seed is ", seed,
            ", but the Sobol sequence has no seed; pass 0");
    if (kind != CULVERT_GENERATOR_PHILOX) {
        if (op.device().backend().libraries[Routines::library] == nullptr) {
            fail(CULVERT_UNSUPPORTED, name(), " is cuRAND's and needs a cuda device, but the stream is on ",
                 op.device(), "; Philox runs there");
        }
        sequence_ = op.backend<Routines>().open(kind, seed, dimensions_);
    }
    state_ = op.allocate(Type::uint64, {});
    clear(op, state_);
}

const char* Generator::name() const { return std::array{"Philox", "XORWOW", "MRG32k3a", "Sobol"}.at(kind_); }

int64_t Generator::integer(culvert_random_key key) const {
    switch (key) {
        case CULVERT_RANDOM_GENERATOR: return kind_;
        case CULVERT_RANDOM_SEED: return static_cast<int64_t>(seed_);
        case CULVERT_RANDOM_DIMENSIONS: return dimensions_;
        default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no property of a generator");
    }
}

void Generator::uniform(Stream& stream, const Block& array) {
    require_floating(array.type, "array");
    fill(stream, {Kind::uniform}, array);
}

void Generator::normal(Stream& stream, double mean, double deviation, bool exponential, const Block& array) {
    require_floating(array.type, "array");
    require(is_finite(mean), "mean is ", mean, "; it must be finite");
    require(deviation >= 0 && is_finite(deviation), "deviation is ", deviation, "; it must be finite and not negative");
    to_element(culvert_real(mean), array.type, "mean");
    to_element(culvert_real(deviation), array.type, "deviation");
    fill(stream, {exponential ? Kind::log_normal : Kind::normal, mean, deviation}, array);
}

void Generator::poisson(Stream& stream, double mean, const Block& array) {
    const Type type = array.type;
    require(is_integer(type) || type == Type::float32 || type == Type::float64, "array is ", type,
            "; it must be of an integer type, float32 or float64");
    require(mean >= 0 && mean <= largest_poisson_mean, "mean is ", mean, "; it must be from 0 to ",
            largest_poisson_mean);
    // Fewer than one count in 10¹⁵ lies beyond this.
    const double reach = mean + 8 * std::sqrt(mean) + 20;
    const bool fits = dispatch_all(
        type, [&]<class T>() { return !is_integer_v<T> || convert<double>(convert<T>(reach + 1)) >= reach; });
    require(fits, "mean is ", mean, ", so the counts may not fit ", type, "; use a wider type");
    fill(stream, {Kind::poisson, mean}, array);
}

void Generator::integers(Stream& stream, const culvert_scalar& lowest, const culvert_scalar& highest,
                         const Block& array) {
    require_integer(array.type);
    const uint64_t low = bound(lowest, array.type, "lowest");
    const uint64_t high = bound(highest, array.type, "highest");
    const auto require_order = [](auto from, auto to) {
        require(from <= to, "the range from ", from, " to ", to, " is empty");
    };
    array.type == Type::uint64 ? require_order(low, high)
                               : require_order(static_cast<int64_t>(low), static_cast<int64_t>(high));
    fill(stream, {.kind = Kind::integers, .lowest = low, .highest = high}, array);
}

void Generator::bits(Stream& stream, const Block& array) {
    require_integer(array.type);
    fill(stream, {Kind::bits}, array);
}

void Generator::declare(Operation& op) const {
    if (sequence_) op.require_live("the work of a generator other than Philox");
    op.write(state_, "random");
}

void Generator::require_within_sequence(uint64_t offset, int64_t count) const {
    const uint64_t length =
        kind_ == CULVERT_GENERATOR_SOBOL ? static_cast<uint64_t>(dimensions_) << 32 : uint64_t{1} << 62;
    if (offset > length || static_cast<uint64_t>(count) > length - offset) {
        fail(CULVERT_UNSUPPORTED, count, " values from offset ", offset, " are past the ", length, " that ", name(),
             " has");
    }
}

void Generator::fill(Stream& stream, const Distribution& distribution, const Block& array) {
    Operation op(stream);
    declare(op);
    op.write(array, "array");
    const Kind kind = distribution.kind;
    const int64_t count = array.size();
    std::unique_lock lock(mutex_, std::defer_lock);
    if (sequence_) {
        if (kind == Kind::poisson || kind == Kind::integers || is_complex(array.type) ||
            (kind == Kind::bits && size_of(array.type) != 4)) {
            fail(CULVERT_UNSUPPORTED, name(),
                 " gives only real uniform, normal and log-normal values, and bits for int32 and uint32; use Philox");
        }
        op.await_tasks();
        lock.lock();
        require_within_sequence(offset_, count);
    }
    if (count == 0) return;

    const Type drawn = drawn_type(kind, array.type);
    const bool direct =
        drawn == array.type && (array.is_packed() || (!sequence_ && array.rank() == 1 && !array.conjugated));
    const Block values = direct ? array : op.allocate(drawn, array.shape);
    if (sequence_) {
        sequence_->fill(op, distribution, offset_, values.reshape({count}));
        offset_ += count;
    } else {
        fill_from_philox(op, distribution, values.reshape({count}));
    }
    // The smallest float16 stands in for what would round to zero.
    if (kind == Kind::uniform && array.type == Type::float16) return evaluate(op, maximum(values, 0x1p-24), array);
    copy(op, values, array);
}

void Generator::fill_from_philox(Operation& op, const Distribution& distribution, const View& target) const {
    const auto run = [&]<class D>(const D& draw, const View& part, bool is_last = true) {
        const Filling<D> filling{
            draw, seed_, state_.data<uint64_t>(), part.data<typename D::Value>(), part.strides[0], part.size()};
        const auto advance = static_cast<uint64_t>(is_last ? part.size() : 0);
        if (op.device().is_host() || part.size() < shortest_tiled)
            return run_job(op, filling.groups(), Fill<D>{filling, advance});
        run_teams(op, divide_up(filling.groups(), FillTiles<D>::tile), FillTiles<D>{filling});
        run_job(op, is_last ? 1 : 0, Move{filling.offset, advance, false});
    };
    const auto run_real = [&](const View& part, uint32_t plane) {
        const bool is_last = !is_complex(target.type) || plane == imaginary_planes;
        dispatch_among<float, double>(part.type, [&]<class R>() {
            if (distribution.kind == Kind::uniform) return run(Uniform<R>{plane}, part, is_last);
            run(Normal<R>{plane, static_cast<R>(distribution.mean), static_cast<R>(distribution.deviation),
                          distribution.kind == Kind::log_normal},
                part, is_last);
        });
    };
    if (distribution.kind == Kind::poisson) {
        run(Poisson{distribution.mean}, target);
    } else if (distribution.kind == Kind::bits) {
        dispatch_by_size(target.type, [&]<class U>() { run(Bits<U>{}, target); });
    } else if (distribution.kind == Kind::integers) {
        const uint64_t count = distribution.highest - distribution.lowest + 1;
        dispatch_by_size(target.type, [&]<class U>() {
            run(Integers<U>{distribution.lowest, count, count != 0 ? -count % count : 0}, target);
        });
    } else if (is_complex(target.type)) {
        run_real(target.part(false), 0);
        run_real(target.part(true), imaginary_planes);
    } else {
        run_real(target, 0);
    }
}

Block Generator::reserve(Stream& stream, int64_t count) {
    Operation op(stream);
    if (sequence_) fail(CULVERT_UNSUPPORTED, "a lambda cannot compute the values of ", name(), "; use Philox");
    declare(op);
    require(count >= 0, "count is ", count, "; it cannot be negative");
    Block first = clone(op, state_);
    run_job(op, 1, Move{state_.data<uint64_t>(), static_cast<uint64_t>(count), false});
    return first;
}

uint64_t Generator::offset(Stream& stream) {
    Operation op(stream);
    declare(op);
    if (!sequence_) return to_host<uint64_t>(op, state_)[0];
    const std::scoped_lock lock(mutex_);
    return offset_;
}

void Generator::seek(Stream& stream, uint64_t offset) {
    Operation op(stream);
    declare(op);
    if (!sequence_) return run_job(op, 1, Move{state_.data<uint64_t>(), offset, true});
    require_within_sequence(offset, 0);
    const std::scoped_lock lock(mutex_);
    offset_ = offset;
}

}  // namespace culvert::random
