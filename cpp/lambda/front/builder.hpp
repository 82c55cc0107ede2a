// Adds steps to a program, and works out at once those that need no device.
#pragma once

#include <map>

#include "lambda/front/program.hpp"

namespace culvert::lambda {

class Builder {
public:
    explicit Builder(Program& program) : program_(program) {}

    /// Forgets all the steps and blocks.
    void reset();

    int new_block();

    /// Ends the block. The two that it gives follow if a condition holds, and if it does not.
    std::pair<int, int> branch(Id condition);
    void jump(int target) { program_.blocks[block].targets = {target}; }

    /// At the end of the block.
    Id add(Step step);

    /// One of those that are in no block, made once.
    Id given(Action action, Type type, int64_t number = 0, std::vector<int> storages = {});
    Id constant(int64_t bits, Type type = Type::int32) { return given(Action::constant, type, bits); }
    Id phi(Type type, int of_block);

    Id apply(Op op, std::vector<Id> operands);
    Id convert(Id value, Type through, bool is_unsigned = false);

    /// Whether a conversion would lose more than a fraction.
    Id misfit(Id value, Type through, bool is_unsigned);

    [[nodiscard]] Type type(Id id) const { return program_[id].type; }

    // What new steps get.
    int block = -1;
    int where = -1;
    int phase = -1;

private:
    std::optional<Id> simplified(Op op, const std::vector<Id>& operands);
    std::optional<Id> in_single_precision(const Step& step);
    [[nodiscard]] bool is_truth(Id id) const {
        return program_[id].action == Action::compute && is_test(program_[id].op);
    }
    Id real(double value, Type type);
    [[nodiscard]] std::optional<double> known_real(Id id) const;

    Program& program_;
    std::map<std::tuple<Action, Type, int64_t, std::vector<int>>, Id> given_;
};

}  // namespace culvert::lambda
