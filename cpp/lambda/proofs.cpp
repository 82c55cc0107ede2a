#include "lambda/proofs.hpp"

#include <set>

#include "lambda/passes.hpp"

namespace culvert::lambda {
namespace {

using RuleKind = Rule::Kind;

// A launch runs at most so many rules, and compiling looks at a value at most so often and so deep. What lies beyond
// keeps its check.
constexpr size_t most_rules_at_launch = 512;
constexpr int most_looks = 200'000;
constexpr int deepest_look = 64;

// Each block comes after one that goes to it, so the numbers of the blocks serve Cooper, Harvey and Kennedy's method.
std::vector<int> dominators_of(const Program& program) {
    std::vector<int> above(program.blocks.size(), -1);
    for (std::vector<int> before; before != above;) {
        before = above;
        for (int from = 0; const BasicBlock& block : program.blocks) {
            for (const int target : block.targets) {
                int common = from;
                for (int other = above[target]; other >= 0 && other != common;) {
                    int& later = other > common ? other : common;
                    later = above[later];
                }
                above[target] = common;
            }
            ++from;
        }
    }
    return above;
}

std::optional<RuleKind> rule_for(Op op) {
    switch (op) {
        case Op::add: return RuleKind::add;
        case Op::subtract: return RuleKind::subtract;
        case Op::multiply: return RuleKind::multiply;
        case Op::divide:
        case Op::divide_unsigned: return RuleKind::divide;
        case Op::modulo:
        case Op::modulo_unsigned: return RuleKind::modulo;
        case Op::bit_and: return RuleKind::bit_and;
        case Op::bit_or:
        case Op::bit_xor: return RuleKind::bit_or;
        case Op::shift_right:
        case Op::shift_unsigned: return RuleKind::shift_right;
        case Op::minimum: return RuleKind::minimum;
        case Op::maximum: return RuleKind::maximum;
        case Op::less:
        case Op::at_most: return RuleKind::less;
        case Op::equal: return RuleKind::equal;
        default: return std::nullopt;
    }
}

class Prover {
public:
    Prover(const Program& program, const Signature& signature, std::vector<Rule>& rules)
        : program_(program),
          signature_(signature),
          rules_(rules),
          above_(dominators_of(program)),
          heads_(loop_heads(program)) {
        for (int from = 0; const BasicBlock& block : program.blocks) {
            for (const auto& [phi, value] : block.moves) sources_.emplace(phi, std::pair(value, from));
            ++from;
        }
    }

    std::vector<std::pair<Id, int>> claims() {
        std::vector<std::pair<Id, int>> all;
        for (const BasicBlock& block : program_.blocks) {
            for (const Id id : block.steps) {
                const Step& step = program_[id];
                if (!is_check(step.action)) continue;
                const int value = range(step.operands[0], step.block);
                all.emplace_back(id, step.action == Action::check
                                         ? rule({RuleKind::is_zero, Type::int32, {value, -1, -1}})
                                         : of(RuleKind::is_inside, value, range(step.operands[1], step.block)));
            }
        }
        for (const Id id : std::set(sums_))
            all.emplace_back(id, of(RuleKind::is_exact, computed(program_[id], program_[id].block), -1));
        return all;
    }

private:
    int rule(const Rule& wanted) {
        const auto [entry, is_new] = numbers_.try_emplace(wanted, static_cast<int>(rules_.size()));
        if (is_new) rules_.push_back(wanted);
        return entry->second;
    }

    int of(RuleKind kind, int a, int b, int64_t number = 0, Type type = Type::int64) {
        return rule({kind, type, {a, b, -1}, number});
    }
    int exactly(int64_t number) { return rule({.kind = RuleKind::exactly, .number = number}); }
    int any(Type type) { return rule({RuleKind::any, type}); }
    int below(int end) { return of(RuleKind::up_to, of(RuleKind::from, any(Type::int64), exactly(0)), end, -1); }

    // Where a value lies whenever a block runs.
    int range(Id id, int block) {
        const Step& step = program_[id];
        if (step.action == Action::constant) return exactly(step.number);
        const std::tuple key(program_.same[id], block, open_.empty() ? -1 : open_.back());
        if (const auto found = ranges_.find(key); found != ranges_.end()) {
            if (step.action == Action::compute && step.op <= Op::multiply) sums_.insert(id);
            return found->second;
        }
        if (++looks_ > most_looks || depth_ > deepest_look) return any(step.type);
        ++depth_;
        int found = unconditional(id, block);
        for (int below = block; below >= 0 && above_[below] >= 0 && looks_ <= most_looks; below = above_[below]) {
            const BasicBlock& fork = program_.blocks[above_[below]];
            if (fork.targets.size() < 2 || std::ranges::count(fork.targets, below) == 0) continue;
            ++looks_;
            found = given(fork.condition, below == fork.targets[0], id, found, above_[below]);
        }
        --depth_;
        return ranges_[key] = found;
    }

    int unconditional(Id id, int block) {
        const Step& step = program_[id];
        const auto argument = [&](Type type) {
            return rule({.kind = RuleKind::argument, .type = type, .number = signature_.place_of_given(step)});
        };
        switch (step.action) {
            case Action::capture: return argument(step.type);
            case Action::extent: return argument(Type::int64);
            case Action::index: return below(argument(step.type));
            case Action::thread: return below(exactly(program_.group_size));
            case Action::within: return below(range(step.operands[1], block));
            case Action::phi: return variable(id);
            case Action::load: return any(size_of(step.through) < 4 ? step.through : step.type);
            case Action::convert: {
                const Type kept = size_of(step.through) < 4 ? step.through : step.type;
                if (is_floating(program_[step.operands[0]].type)) return any(kept);
                return of(RuleKind::narrow, range(step.operands[0], block), -1, 0,
                          step.number != 0 && kept == Type::int64 ? Type::uint32 : kept);
            }
            case Action::compute:
                if (step.op <= Op::multiply) sums_.insert(id);
                return computed(step, block);
            default: return any(step.type);
        }
    }

    int computed(const Step& step, int block) {
        const Op op = step.op;
        const auto operand = [&](size_t k) { return range(step.operands[k], block); };
        const std::optional<RuleKind> kind = rule_for(op);
        if (is_floating(program_[step.operands[0]].type)) return is_test(op) ? below(exactly(2)) : any(step.type);
        for (size_t k = 0; k < 2 && op == Op::add; ++k) {
            const Step& item = program_[step.operands[k]];
            const Id end = item.action == Action::within ? end_of(item.operands[1], step.operands[1 - k]) : -1;
            if (end >= 0)
                return rule({RuleKind::sum_below, step.type, {operand(1 - k), operand(k), range(end, block)}});
        }
        if (op == Op::negate) return of(RuleKind::subtract, exactly(0), operand(0), 0, step.type);
        if (op == Op::choose) return of(RuleKind::either, operand(0), operand(1));
        if (op == Op::unequal) return of(RuleKind::subtract, exactly(1), of(RuleKind::equal, operand(0), operand(1)));
        if (op == Op::divide_overflows)
            return of(RuleKind::bit_and, of(RuleKind::equal, operand(1), exactly(-1)), below(exactly(2)));
        if (op == Op::shift_left) {
            const int64_t count = program_.known(step.operands[1]).value_or(-1);
            return count >= 0 && count < 31 ? of(RuleKind::multiply, operand(0), exactly(1 << count), 0, step.type)
                                            : any(step.type);
        }
        if (!kind) return is_test(op) ? below(exactly(2)) : any(step.type);
        const bool is_unsigned = op == Op::divide_unsigned || op == Op::modulo_unsigned || op == Op::shift_unsigned;
        return of(*kind, operand(0), operand(1), op == Op::less ? -1 : is_unsigned ? 1 : 0, step.type);
    }

    // Finds `end` in a phase's count such as min(stretch, end - start), which is how a group takes its part of an
    // array.
    [[nodiscard]] Id end_of(Id count, Id start, int depth = 0) const {
        const Step& step = program_[count];
        if (step.action != Action::compute || depth > 4) return -1;
        if (step.op == Op::subtract) return is_same_number(step.operands[1], start) ? step.operands[0] : -1;
        if (step.op == Op::maximum && program_.known(step.operands[1]) == 0)
            return end_of(step.operands[0], start, depth + 1);
        if (step.op != Op::minimum) return -1;
        return std::max(end_of(step.operands[0], start, depth + 1), end_of(step.operands[1], start, depth + 1));
    }

    // While the range of a loop's variable is being found, only the conditions around its uses limit it.
    int variable(Id phi) {
        const Type type = program_[phi].type;
        if (std::ranges::count(open_, phi) > 0) return any(type);
        if (const auto found = variables_.find(phi); found != variables_.end()) return found->second;
        const bool loops = heads_[program_[phi].block];
        if (loops) open_.push_back(phi);
        int found = below(exactly(0));
        std::vector<std::pair<int, int>> moves;
        for (auto [source, end] = sources_.equal_range(phi); source != end; ++source) {
            const auto [value, from] = source->second;
            const Step& step = program_[value];
            const bool is_from_itself = step.action == Action::compute && step.operands[0] == phi;
            const int64_t by = is_from_itself ? program_.known(step.operands.back()).value_or(0) : 0;
            if (is_from_itself && (step.op == Op::add || step.op == Op::subtract)) {
                const int term = range(step.operands[1], from);
                moves.emplace_back(range(value, from),
                                   step.op == Op::add ? term : of(RuleKind::subtract, exactly(0), term));
            } else if (by > 0 && (step.op == Op::divide || step.op == Op::shift_right)) {
                // It comes nearer to 0, and never passes that.
                found = of(RuleKind::either, found, exactly(0));
            } else if (value != phi) {
                found = of(RuleKind::either, found, range(value, from));
            }
        }
        for (const auto& [next, step] : moves) found = rule({RuleKind::steps, type, {found, next, step}});
        if (loops) open_.pop_back();
        return variables_[phi] = found;
    }

    [[nodiscard]] bool is_same_number(Id a, Id b) const {
        const auto plain = [&](Id id) {
            const Step& step = program_[id];
            const bool widens = step.action == Action::convert && step.type == Type::int64 && step.number == 0 &&
                                program_[step.operands[0]].type == Type::int32;
            return program_.same[widens ? step.operands[0] : id];
        };
        return plain(a) == plain(b);
    }

    // What is left of a value's range once a condition at the end of a block has turned out one way.
    int given(Id condition, bool holds, Id value, int known, int block, int depth = 0) {
        const Step& test = program_[condition];
        if (is_same_number(condition, value)) return holds ? of(RuleKind::except, known, exactly(0)) : exactly(0);
        if (test.action != Action::compute || test.operands.size() != 2 || is_floating(program_[test.operands[0]].type))
            return known;
        const Id left = test.operands[0];
        const Id right = test.operands[1];
        if (test.op == (holds ? Op::bit_and : Op::bit_or) && depth < 4)
            return given(right, holds, value, given(left, holds, value, known, block, depth + 1), block, depth + 1);
        const bool is_left = is_same_number(left, value);
        if (test.op < Op::less || test.op > Op::not_above || (!is_left && !is_same_number(right, value))) return known;
        const int other = range(is_left ? right : left, block);
        if (test.op == Op::equal || test.op == Op::unequal)
            return holds == (test.op == Op::equal) ? of(RuleKind::from, of(RuleKind::up_to, known, other), other)
                                                   : of(RuleKind::except, known, other);
        const int64_t gap = (test.op == Op::less || test.op == Op::below) == holds ? 1 : 0;
        if (test.op >= Op::below) return is_left == holds ? of(RuleKind::under, known, other, -gap) : known;
        return is_left == holds ? of(RuleKind::up_to, known, other, -gap) : of(RuleKind::from, known, other, gap);
    }

    const Program& program_;
    const Signature& signature_;
    std::vector<Rule>& rules_;
    std::vector<int> above_;
    std::vector<bool> heads_;
    std::multimap<Id, std::pair<Id, int>> sources_;
    std::map<Rule, int> numbers_;
    std::map<std::tuple<Id, int, Id>, int> ranges_;
    std::map<Id, int> variables_;
    std::vector<Id> open_;
    std::set<Id> sums_;
    int looks_ = 0;
    int depth_ = 0;
};

// Copies a rule and all that it needs, and gives its new place.
int copy_rule(const std::vector<Rule>& rules, int place, std::map<int, int>& places, std::vector<Rule>& copies) {
    if (place < 0 || copies.size() > most_rules_at_launch) return -1;
    if (const auto found = places.find(place); found != places.end()) return found->second;
    Rule copy = rules[place];
    for (int& operand : copy.operands) operand = copy_rule(rules, operand, places, copies);
    copies.push_back(copy);
    return places[place] = static_cast<int>(copies.size() - 1);
}

}  // namespace

bool Assumptions::hold_for(const Arguments& arguments) const {
    if ((is_narrow && !arguments.is_narrow) || (are_apart && !arguments.are_apart) ||
        std::ranges::any_of(units, [&](int slot) { return arguments.values[slot] != 1; }))
        return false;
    std::array<Range, most_rules_at_launch> ranges;  // NOLINT(*-member-init)
    evaluate(rules_, arguments.values.data(), ranges.data());
    return std::ranges::all_of(verdicts_, [&](int verdict) { return ranges[verdict].low == 1; });
}

Proofs::Proofs(const Program& program, const Signature& signature)
    : program_(program), signature_(signature), claims_(Prover(program, signature, rules_).claims()) {}

Assumptions Proofs::assume(const int64_t* values) const {
    std::vector<Range> ranges(rules_.size());
    evaluate(rules_, values, ranges.data());
    Assumptions made;
    made.is_safe.resize(program_.steps.size());
    for (const auto& [step, verdict] : claims_) made.is_safe[step] = ranges[verdict].low == 1;
    return made;
}

Assumptions Proofs::for_launches_like(const Arguments& arguments) const {
    const std::vector<bool> now = assume(arguments.values.data()).is_safe;
    Assumptions made = for_any_launch();
    std::map<int, int> places;
    for (const auto& [step, verdict] : claims_) {
        if (made.is_safe[step] || !now[step]) continue;
        const size_t before = made.rules_.size();
        const int place = copy_rule(rules_, verdict, places, made.rules_);
        if (made.rules_.size() > most_rules_at_launch) {
            made.rules_.resize(before);
            break;
        }
        made.verdicts_.push_back(place);
        made.is_safe[step] = true;
    }
    // An axis with one element has the stride 1 by default, which says nothing of later launches.
    for (int place = 0; const auto& [kind, storage, axis] : signature_.slots) {
        const int extent = signature_.place({Slot::Kind::extent, storage, axis});
        const bool is_last = signature_.place({Slot::Kind::stride, storage, axis + 1}) < 0 || axis == flat;
        if (kind == Slot::Kind::stride && arguments.values[place] == 1 && (is_last || arguments.values[extent] > 1))
            made.units.push_back(place);
        ++place;
    }
    made.is_narrow = arguments.is_narrow;
    made.are_apart = arguments.are_apart;
    return made;
}

}  // namespace culvert::lambda
