// cuRAND's generators. Its offsets count what a generator's many threads draw, and not elements. They agree only at the
// start of a round, in which each thread has had its turn. So a fill from anywhere else starts at the round before.
#include "backends/cuda/device/queue.hpp"
#include "backends/cuda/libraries/libraries.hpp"
#include "compute/elementwise.hpp"
#include "random/backend.hpp"

namespace culvert::cuda {
namespace {

using Kind = random::Distribution::Kind;

// In elements, with a pair for each thread: MRG32k3a has 81,920 threads, and XORWOW has a twentieth of that.
constexpr uint64_t round_length = 163840;

class Curand final : public random::Sequence {
public:
    Curand(Device& device, culvert_generator generator, uint64_t seed, int64_t dimensions)
        : device_(device), generator_(generator), dimensions_(dimensions) {
        if (generator == CULVERT_GENERATOR_SOBOL) {
            CUDA(curandCreateGenerator)(handle_->out(), CURAND_RNG_QUASI_SOBOL32);
            CUDA(curandSetQuasiRandomGeneratorDimensions)(*handle_, dimensions);
        } else {
            CUDA(curandCreateGenerator)(handle_->out(), generator == CULVERT_GENERATOR_XORWOW
                                                            ? CURAND_RNG_PSEUDO_XORWOW
                                                            : CURAND_RNG_PSEUDO_MRG32K3A);
            CUDA(curandSetPseudoRandomGeneratorSeed)(*handle_, seed);
        }
    }
    Curand(const Curand&) = delete;
    Curand& operator=(const Curand&) = delete;

    ~Curand() override {
        device_.clean_up([&] { handle_.reset(); });
    }

    void fill(Operation& op, const random::Distribution& distribution, uint64_t offset, const View& target) override {
        CUDA(curandSetStream)(*handle_, static_cast<CudaQueue&>(op.queue()).stream());
        generator_ == CULVERT_GENERATOR_SOBOL ? fill_points(op, distribution, offset, target)
                                              : fill_stream(op, distribution, offset, target);
    }

private:
    struct Position {
        Kind kind;
        Type type;
        uint64_t offset;

        friend bool operator==(const Position&, const Position&) = default;
    };

    // cuRAND gives all the points' first coordinates, and then all their second ones.
    void fill_points(Operation& op, const random::Distribution& distribution, uint64_t offset, const View& target) {
        const auto skipped = static_cast<int64_t>(offset % dimensions_);
        const Block coordinates =
            op.allocate(target.type, {dimensions_, divide_up(skipped + target.size(), dimensions_)});
        CUDA(curandSetGeneratorOffset)(*handle_, offset / dimensions_);
        generate(distribution, coordinates);
        const Block points = dimensions_ > 1 ? clone(op, coordinates.transpose()) : coordinates;
        copy(op, points.reshape({-1}).slice(0, skipped, skipped + target.size()), target);
    }

    void fill_stream(Operation& op, const random::Distribution& distribution, uint64_t offset, const View& target) {
        const bool paired = distribution.kind == Kind::normal || distribution.kind == Kind::log_normal;
        const uint64_t draws = generator_ == CULVERT_GENERATOR_XORWOW && target.type == Type::float64 ? 2 : 1;
        uint64_t start = offset;
        // Setting an offset makes cuRAND seed every thread again, so a fill that follows on from the last does not.
        if (std::exchange(next_, std::nullopt) != Position{distribution.kind, target.type, offset}) {
            if (paired || draws > 1) start -= offset % round_length;
            CUDA(curandSetGeneratorOffset)(*handle_, start * draws);
        }
        const auto skipped = static_cast<int64_t>(offset - start);
        const int64_t count = paired ? divide_up(skipped + target.size(), 2) * 2 : skipped + target.size();
        if (count == target.size() && device_pointer(target.data()) % 16 == 0) {
            generate(distribution, target);
        } else {
            const Block values = op.allocate(target.type, {count});
            generate(distribution, values);
            copy(op, values.slice(0, skipped, skipped + target.size()), target);
        }
        next_ = {distribution.kind, target.type, start + count};
    }

    void generate(const random::Distribution& distribution, const View& target) const {
        const auto run = [&](auto single, auto twice, auto... parameters) {
            const auto call = [&](auto routine) {
                routine(*handle_, Address(target.data()), target.size(), parameters...);
            };
            target.type == Type::float64 ? call(twice) : call(single);
        };
        if (distribution.kind == Kind::bits)
            return CUDA(curandGenerate)(*handle_, Address(target.data()), target.size());
        if (distribution.kind == Kind::uniform)
            return run(CUDA(curandGenerateUniform), CUDA(curandGenerateUniformDouble));
        if (distribution.kind == Kind::normal)
            return run(CUDA(curandGenerateNormal), CUDA(curandGenerateNormalDouble), distribution.mean,
                       distribution.deviation);
        run(CUDA(curandGenerateLogNormal), CUDA(curandGenerateLogNormalDouble), distribution.mean,
            distribution.deviation);
    }

    using Handle = Owned<curandGenerator_t, CUDA(curandDestroyGenerator)>;

    Device& device_;
    culvert_generator generator_;
    int64_t dimensions_;
    std::unique_ptr<Handle> handle_ = std::make_unique<Handle>();
    std::optional<Position> next_;
};

class CudaRandom final : public random::Routines {
public:
    explicit CudaRandom(Device& device) : device_(device) {}

    std::unique_ptr<random::Sequence> open(culvert_generator generator, uint64_t seed, int64_t dimensions) override {
        return std::make_unique<Curand>(device_, generator, seed, dimensions);
    }

private:
    Device& device_;
};

}  // namespace

std::unique_ptr<Extension> make_random(Queue& queue) { return std::make_unique<CudaRandom>(queue.device); }

}  // namespace culvert::cuda
