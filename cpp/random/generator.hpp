#pragma once

#include "handles/options.hpp"
#include "random/backend.hpp"

namespace culvert::random {

/// The generator that users hold. Every fill writes its state, so the gate puts fills from all streams in one order.
class Generator final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_RANDOM;

    Generator(Stream& stream, culvert_generator kind, uint64_t seed, const Options& options);

    void uniform(Stream& stream, const Block& array);
    void normal(Stream& stream, double mean, double deviation, bool exponential, const Block& array);
    void poisson(Stream& stream, double mean, const Block& array);
    void integers(Stream& stream, const culvert_scalar& lowest, const culvert_scalar& highest, const Block& array);
    void bits(Stream& stream, const Block& array);

    /// Moves the offset past so many values, and gives what it was.
    Block reserve(Stream& stream, int64_t count);

    uint64_t offset(Stream& stream);
    void seek(Stream& stream, uint64_t offset);

    [[nodiscard]] std::string describe() const override { return text(name(), " generator"); }
    [[nodiscard]] int64_t integer(culvert_random_key key) const;
    [[nodiscard]] Device& device() const { return state_.buffer->device(); }

private:
    [[nodiscard]] const char* name() const;
    void fill(Stream& stream, const Distribution& distribution, const Block& array);
    void fill_from_philox(Operation& op, const Distribution& distribution, const View& target) const;
    void declare(Operation& op) const;
    void require_within_sequence(uint64_t offset, int64_t count) const;

    culvert_generator kind_;
    uint64_t seed_;
    int64_t dimensions_ = 1;
    Block state_;  // Philox's offset.

    // For the others. The mutex is taken before an operation's work starts.
    std::mutex mutex_;
    std::unique_ptr<Sequence> sequence_;
    uint64_t offset_ = 0;
};

}  // namespace culvert::random
