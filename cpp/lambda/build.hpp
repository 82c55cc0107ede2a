// A lambda's kernels on one device, and their launches.
#pragma once

#include "kernel/backend.hpp"
#include "lambda/source.hpp"

namespace culvert::lambda {

culvert_language language_for(const Device& device);

/// What comes before the kernels in a source.
std::string source_heading();

class Build {
public:
    /// `first` is the launch that the quicker kernel is made for.
    Build(Stream& stream, const Program& program, const Signature& signature, const Proofs& proofs,
          const Arguments& first);

    /// These two take an operation whose work has not started. A reduction waits, and leaves its results.
    void launch(Operation& op, Arguments& arguments) const;
    void reduce(Operation& op, Arguments& arguments, std::span<int64_t> results) const;

    std::string source;

private:
    struct Kernel {
        KernelText text;
        std::unique_ptr<kernel::Function> function;
    };

    /// The arrays of a launch that are not the user's.
    struct Own {
        Block alarm;
        const View* partials = nullptr;
        const View* totals = nullptr;
    };

    const Kernel& start(Operation& op, Arguments& arguments, Own& own) const;
    void run(Operation& op, const Kernel& chosen, const kernel::Geometry& geometry, const Arguments& arguments,
             const Own& own) const;

    /// A grid may be too large for one launch. Where kernels must be short, a part fills the device `waves` times.
    void run_in_parts(Operation& op, const Kernel& chosen, const kernel::Geometry& whole, int64_t waves,
                      Arguments& arguments, const Own& own) const;
    [[nodiscard]] kernel::Extents block_for(const kernel::Extents& items, const kernel::Function& function) const;

    const Program& program_;
    const Signature& signature_;
    Assumptions assumptions_;
    culvert_language language_;
    int64_t processors_;
    bool goes_in_waves_;
    int64_t sites_;
    int origins_;  // The slot of the first.
    int claim_;
    Block token_;
    Kernel quick_;
    Kernel general_;
};

}  // namespace culvert::lambda
