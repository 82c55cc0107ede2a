#include "operations/operand.hpp"

#include "base/enumeration.hpp"

namespace culvert::operations {
namespace {

// A reduction may read one array more.
constexpr size_t most_arrays = max_inputs - 1;
constexpr int most_operations = 200;

culvert_scalar checked_number(const culvert_scalar& number) {
    static constexpr std::array<int32_t, 4> kinds{CULVERT_SCALAR_REAL, CULVERT_SCALAR_COMPLEX, CULVERT_SCALAR_INTEGER,
                                                  CULVERT_SCALAR_UNSIGNED};
    require(Enumeration{kinds}.has(number.kind), "an operand must be a number, an array or an expression");
    return number;
}

template <class T>
void add_new(std::vector<T>& known, const std::vector<T>& more) {
    for (const T& item : more) {
        if (std::ranges::find(known, item) == known.end()) known.push_back(item);
    }
}

}  // namespace

Operand::Operand(const culvert_scalar& number, Source source) : expression_(checked_number(number), source) {}

Operand::Operand(Stream& stream, std::span<const Operand> parts, Expression expression)
    : expression_(std::move(expression)), steps_(1) {
    std::ignore = View::packed(type(), shape());
    for (const Operand& part : parts) {
        if (part.arrays_.empty()) continue;
        require(part.device() == &stream.queue().device, "an operand is on ", *part.device(), " but the work is on ",
                stream.queue().device, "; copy it there first");
        add_new(arrays_, part.arrays_);
        add_new(stamps_,
                part.steps_ > 0 ? part.stamps_ : gate::stamps_of(*part.arrays_[0].buffer, part.arrays_[0].range()));
        steps_ += part.steps_;
    }
    require(!arrays_.empty(), "the operands are all numbers; one must be an array or an expression");
}

void Operand::make_room(Stream& stream, std::vector<Operand>& parts) {
    for (;;) {
        size_t arrays = 0;
        int steps = 0;
        for (const Operand& part : parts) {
            arrays += part.arrays_.size();
            steps += part.steps_;
        }
        if (arrays <= most_arrays && steps <= most_operations) return;
        Operand& largest = *std::ranges::max_element(parts, {}, [&](const Operand& part) {
            return arrays > most_arrays ? std::ssize(part.arrays_) : part.steps_;
        });
        // The values keep the width that they are computed in, so that an integer does not saturate on the way.
        const Operand values(largest.evaluated(stream, "an operand", computing_type(largest.type())));
        largest = Operand(stream, std::span(&values, 1), largest.expression_.stored_in(values.arrays_[0]));
    }
}

void Operand::require_unchanged(const char* name, const View* except) const {
    for (const gate::Stamp& stamp : stamps_) {
        const bool is_exempt =
            except != nullptr && (stamp.buffer == except->buffer || except->buffer->memory == Memory::borrowed);
        require(is_exempt || !gate::is_written_since(stamp), name,
                " is an expression over an array that has been written since the expression was built; evaluate it ",
                "before that write, or build it again");
    }
}

void Operand::declare(Operation& op, const char* name) const {
    for (const Block& array : arrays_) op.read(array, name);
    require_unchanged(name, nullptr);
}

void Operand::start(Operation& op, const View* written) const {
    op.queue();
    require_unchanged("an operand", written);
}

Block Operand::evaluated(Stream& stream, const char* name, Type type) const {
    Operation op(stream);
    declare(op, name);
    start(op);
    Block values = op.allocate(type, shape());
    if (steps_ == 0 && type == this->type() && !arrays_.empty()) {
        copy(op, arrays_[0], values);
    } else {
        evaluate(op, expression_, values, Author::user);
    }
    return values;
}

Block Operand::as_array(Stream& stream, const char* name) const {
    return steps_ == 0 && !arrays_.empty() ? arrays_[0] : evaluated(stream, name, type());
}

}  // namespace culvert::operations
