#include "operations/operand.hpp"

namespace culvert::operations {
namespace {

// A reduction may read one array more.
constexpr int64_t most_arrays = max_inputs - 1;
constexpr int most_operations = 200;

culvert_scalar checked_number(const culvert_scalar& number) {
    require(is_number(number), "an operand must be a number, an array or an expression");
    return number;
}

template <class T>
void add_new(std::vector<T>& known, const std::vector<T>& more) {
    for (const T& item : more) {
        if (std::ranges::find(known, item) == known.end()) known.push_back(item);
    }
}

}  // namespace

Operand::Operand(const Block& array) : expression_(array), reads_(std::make_shared<Reads>(Reads{{array}, {}})) {}

Operand::Operand(const culvert_scalar& number, Source source) : expression_(checked_number(number), source) {}

Operand::Operand(Stream& stream, std::span<const Operand> parts, Expression expression)
    : expression_(std::move(expression)), steps_(1) {
    std::ignore = View::packed(type(), shape());
    for (const Operand& part : parts) {
        if (!part.reads_) continue;
        require(part.device() == &stream.queue().device, "an operand is on ", *part.device(), " but the work is on ",
                stream.queue().device, "; copy it there first");
        steps_ += part.steps_;
        const Block* array = part.array();
        if (array == nullptr && (!reads_ || reads_ == part.reads_)) {
            reads_ = part.reads_;
            continue;
        }
        auto all = reads_ ? std::make_shared<Reads>(*reads_) : std::make_shared<Reads>();
        add_new(all->arrays, part.reads_->arrays);
        add_new(all->stamps, array != nullptr ? gate::stamps_of(*array->buffer, array->range()) : part.reads_->stamps);
        reads_ = std::move(all);
    }
    require(reads_ != nullptr, "the operands are all numbers; one must be an array or an expression");
}

void Operand::make_room(Stream& stream, std::vector<Operand>& parts) {
    for (;;) {
        int64_t arrays = 0;
        int steps = 0;
        for (const Operand& part : parts) {
            arrays += part.arrays();
            steps += part.steps_;
        }
        if (arrays <= most_arrays && steps <= most_operations) return;
        Operand& largest = *std::ranges::max_element(
            parts, {}, [&](const Operand& part) { return arrays > most_arrays ? part.arrays() : part.steps_; });
        largest = largest.stored(stream);
    }
}

// The values keep the width that they are computed in, so that an integer does not saturate on the way. Their faults
// are kept beside them, since a later choice may pass those over.
Operand Operand::stored(Stream& stream) const {
    std::vector<Operand> parts;
    {
        Operation op(stream);
        declare(op, "an operand");
        start(op);
        const Block values = op.allocate(computing_type(type()), shape());
        parts.emplace_back(values);
        if (const std::optional<Block> faults = evaluate_keeping_faults(op, expression_, values))
            parts.emplace_back(*faults);
    }
    return {stream, parts, expression_.stored_in(*parts[0].array(), parts.size() > 1 ? parts[1].array() : nullptr)};
}

void Operand::require_unchanged(const char* name, std::span<const View> except) const {
    if (!reads_) return;
    for (const gate::Stamp& stamp : reads_->stamps) {
        const auto exempts = [&](const View& written) {
            return stamp.buffer == written.buffer || written.buffer->memory == Memory::borrowed;
        };
        require(std::ranges::any_of(except, exempts) || !gate::is_written_since(stamp), name,
                " is an expression over an array that has been written since the expression was built; evaluate it ",
                "before that write, or build it again");
    }
}

void Operand::declare(Operation& op, const char* name) const {
    for (int64_t i = 0; i < arrays(); ++i) op.read(reads_->arrays[i], name);
    require_unchanged(name, {});
}

void Operand::start(Operation& op, std::span<const View> written) const {
    op.queue();
    require_unchanged("an operand", written);
}

Block Operand::evaluated(Stream& stream, const char* name, Type type) const {
    Operation op(stream);
    declare(op, name);
    start(op);
    Block values = op.allocate(type, shape());
    if (array() != nullptr && type == this->type()) {
        copy(op, *array(), values);
    } else {
        evaluate(op, expression_, values, Author::user);
    }
    return values;
}

Block Operand::as_array(Stream& stream, const char* name) const {
    return array() != nullptr ? *array() : evaluated(stream, name, type());
}

}  // namespace culvert::operations
