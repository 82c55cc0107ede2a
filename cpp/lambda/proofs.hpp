// Which checks cannot fail, and which sums cannot overflow. Most of that depends on a launch's counts, extents and
// captures, so a lambda has two kernels: one that assumes what held at its first launch, and one that assumes nothing.
// A later launch takes the first if the same holds for it, and so never compiles.
#pragma once

#include "lambda/arguments.hpp"
#include "lambda/ranges.hpp"

namespace culvert::lambda {

class Assumptions {
public:
    /// Whether a launch may run a kernel that makes them.
    [[nodiscard]] bool hold_for(const Arguments& arguments) const;

    std::vector<bool> is_safe;  // For each check, sum, difference and product among the steps.
    std::vector<int> units;     // The slots of the strides that are 1.
    bool is_narrow = false;
    bool are_apart = false;

private:
    friend class Proofs;

    std::vector<Rule> rules_;
    std::vector<int> verdicts_;
};

class Proofs {
public:
    Proofs(const Program& program, const Signature& signature);

    [[nodiscard]] Assumptions for_any_launch() const { return assume(nullptr); }
    [[nodiscard]] Assumptions for_launches_like(const Arguments& arguments) const;

private:
    [[nodiscard]] Assumptions assume(const int64_t* values) const;

    const Program& program_;
    const Signature& signature_;
    std::vector<Rule> rules_;
    std::vector<std::pair<Id, int>> claims_;  // A step, and the rule that tells whether it is safe.
};

}  // namespace culvert::lambda
