#include "backends/cpu/engine/interpreter.hpp"

#include "backends/cpu/engine/narrow_integers.hpp"
#include "backends/cpu/engine/turn.hpp"
#include "backends/cpu/engine/vector_math.hpp"
#include "base/vectorised.hpp"

namespace culvert::cpu {
namespace {

template <class T>
constexpr bool is_whole = is_integer_v<T> || is_same<T, Bool>;

// Only the conversions that formulas mostly do are worth compiling for vectors.
template <class C, class T>
constexpr bool is_usual =
    is_complex_v<C> || is_complex_v<T> ? is_same<C, T>
                                       : type_of<C>() == computing_type(type_of<T>()) ||
                                             (is_float_v<C> && is_float_v<T>) || (is_integer_v<C> && is_whole<T>);

template <class F>
decltype(auto) dispatch_held(Type type, F f) {
    return type == Type::int16 || type == Type::int32 ? dispatch_among<int16_t, int32_t>(type, f)
                                                      : dispatch_computing(type, f);
}

template <class To, class From>
[[gnu::noinline]] void convert_packed(To* __restrict target, const From* __restrict source, int64_t count) {
    if constexpr (is_same<To, From> && !is_same<To, Bool>) {
        std::memcpy(target, source, count * sizeof(To));
        return;
    } else if constexpr (is_same<From, int64_t> && is_integer_v<To> && sizeof(To) < 8) {
        // Few values saturate, and vectors find out sooner whether any does than they clamp each.
        uint64_t beyond = 0;
        vectorised([=, &beyond] {
            uint64_t bits = 0;
            for (int64_t i = 0; i < count; ++i) {
                target[i] = static_cast<To>(source[i]);
                bits |= static_cast<uint64_t>(source[i]) - static_cast<uint64_t>(int64_t{lowest_integer<To>});
            }
            beyond = bits >> 8 * sizeof(To);
        });
        if (beyond == 0) return;
    }
    vectorised([=] {
        for (int64_t i = 0; i < count; ++i) target[i] = convert_plainly<To>(source[i]);
    });
}

template <class C>
[[gnu::noinline]] void repeat(C* target, C value, int64_t count) {
    std::fill_n(target, count, value);
}

// Short rows are not worth a call.
constexpr int64_t least_packed = 16;

template <class C, class T>
void load(void* values, const std::byte* first, int64_t stride, int64_t count, int64_t row_stride, int64_t rows) {
    for (int64_t row = 0; row < rows; ++row) {
        const auto* source = reinterpret_cast<const T*>(first) + row * row_stride;
        auto* __restrict target = static_cast<C*>(values) + row * count;
        if constexpr (is_usual<C, T> || (is_float_v<C> && !is_complex_v<T>)) {
            if (count >= least_packed && (stride == 0 || stride == 1)) {
                stride == 0 ? repeat(target, convert<C>(*source), count) : convert_packed(target, source, count);
                continue;
            }
        }
        CULVERT_NO_VECTORS
        for (int64_t i = 0; i < count; ++i) target[i] = convert<C>(source[i * stride]);
    }
}

template <class C, class T>
void save(const void* values, std::byte* first, int64_t stride, int64_t count, int64_t row_stride, int64_t rows) {
    for (int64_t row = 0; row < rows; ++row) {
        auto* target = reinterpret_cast<T*>(first) + row * row_stride;
        const auto* source = static_cast<const C*>(values) + row * count;
        if constexpr (is_usual<C, T>) {
            // The values may be an input that is read where it lies, and that is the target too.
            if (stride == 1 && count >= least_packed && static_cast<const void*>(source) != target) {
                convert_packed(target, source, count);
                continue;
            }
        }
        CULVERT_NO_VECTORS
        for (int64_t i = 0; i < count; ++i) target[i * stride] = convert<T>(source[i]);
    }
}

bool is_number(const Instruction& instruction) {
    return is_leaf(instruction.opcode) && instruction.opcode != Opcode::input;
}

int64_t widest_element(const Evaluation& plan, Type holder) {
    int64_t widest = 2;
    for (const Instruction& instruction : plan.program.instructions)
        widest =
            std::max(widest, size_of(holder != no_type && is_integer(instruction.type) ? holder : instruction.type));
    for (const Evaluation::Operand& input : plan.inputs) widest = std::max(widest, size_of(input.type));
    return widest;
}

int64_t elements_in_block(const Evaluation& plan, Type holder) {
    return Interpreter::block * (plan.reducer == Reducer::none ? divide_up(8, widest_element(plan, holder)) : 1);
}

}  // namespace

int64_t Interpreter::block_of(const Evaluation& plan) { return elements_in_block(plan, narrow_holder(plan)); }

Save saver(Type from, Type to) {
    return dispatch_held(from,
                         [&]<class C>() { return dispatch_all(to, []<class T>() -> Save { return save<C, T>; }); });
}

int64_t offset_of(const Evaluation& plan, const Evaluation::Operand& operand, int64_t output, int64_t term) {
    int64_t sum = 0;
    for (int axis = plan.shape.rank() - 1; axis >= 0; --axis) {
        int64_t& index = axis >= plan.kept ? term : output;
        const bool outermost = axis == 0 || axis == plan.kept;
        sum += (outermost ? index : index % plan.shape[axis]) * operand.strides[axis];
        if (!outermost) index /= plan.shape[axis];
    }
    return sum;
}

Interpreter::Interpreter(const Evaluation& plan, int axis, int64_t most_rows, int row_axis)
    : plan_(plan),
      axis_(axis),
      row_axis_(row_axis >= 0 ? row_axis : axis - 1),
      holder_(narrow_holder(plan)),
      length_(std::min(elements_in_block(plan, holder_) / most_rows, plan.shape[axis]) * most_rows),
      pitch_(divide_up(length_ * widest_element(plan, holder_), 64) * 64),
      slots_(plan.program.instructions.size()) {
    const Dataflow& program = plan.program;
    for (size_t i = 0; i < slots_.size(); ++i) {
        const Instruction& instruction = program.instructions[i];
        if (instruction.opcode == Opcode::input) {
            const Evaluation::Operand& input = plan.inputs[instruction.index];
            // A store could overwrite an input that another result still is.
            slots_[i].may_stay = input.type == held(instruction.type) && input.type != Type::boolean &&
                                 input.strides[axis] == 1 && program.stores.empty();
            if (slots_[i].may_stay && most_rows == 1) continue;
            slots_[i].load = dispatch_held(held(instruction.type), [&]<class C>() {
                return dispatch_all(input.type, []<class T>() -> Load { return load<C, T>; });
            });
        } else if (!is_number(instruction)) {
            const Type last = program.type(instruction.operands[arity(instruction.opcode) - 1]);
            if (held(last) != last || held(instruction.type) != instruction.type) {
                slots_[i].loop = narrow_loop(instruction, last, holder_);
            } else {
                slots_[i].loop = instruction.opcode == Opcode::convert ? conversion_loop(last, instruction.through)
                                                                       : fastest_loop(instruction.opcode, last);
            }
        }
    }
    registers_.resize((assign_registers() + 1) * pitch_);
    for (size_t i = 0; i < slots_.size(); ++i) {
        if (slots_[i].place < 0) continue;
        void* values = &registers_[slots_[i].place * pitch_];
        slots_[i].values = values;
        const Instruction& instruction = program.instructions[i];
        if (!is_number(instruction)) continue;
        dispatch_held(held(instruction.type), [&]<class C>() {
            using Given = std::conditional_t<is_integer_v<C>, int64_t, C>;
            std::fill_n(static_cast<C*>(values), length_, static_cast<C>(instruction.value.as<Given>()));
        });
    }
}

// A register is used again after the last instruction that reads it, so that a long program stays in the cache. A
// number has one to itself, which is filled once.
int64_t Interpreter::assign_registers() {
    const Dataflow& program = plan_.program;
    const auto end = static_cast<Ref>(slots_.size());
    std::vector<Ref> last_use(slots_.size());
    for (Ref i = 0; i < end; ++i) {
        const Instruction& instruction = program.instructions[i];
        for (int k = 0; k < arity(instruction.opcode); ++k) last_use[instruction.operands[k]] = i;
    }
    last_use[program.result] = end;
    for (const Check& check : program.checks) last_use[check.condition] = end;
    for (const Store& store : program.stores) last_use[store.value] = end;

    int64_t count = 0;
    std::vector<int64_t> spare;
    for (Ref i = 0; i < end; ++i) {
        const Instruction& instruction = program.instructions[i];
        Slot& slot = slots_[i];
        if (is_number(instruction)) slot.place = count++;
        if (slot.loop == nullptr && slot.load == nullptr) {
            last_use[i] = end;
            continue;
        }
        if (spare.empty()) spare.push_back(count++);
        slot.place = spare.back();
        spare.pop_back();
        for (int k = 0; k < arity(instruction.opcode); ++k) {
            const Ref operand = instruction.operands[k];
            if (last_use[operand] != i) continue;
            spare.push_back(slots_[operand].place);
            last_use[operand] = end;
        }
    }
    return count;
}

void Interpreter::read(const Instruction& instruction, Slot& slot, int64_t output, int64_t term, int64_t length,
                       int64_t rows) {
    const Evaluation::Operand& input = plan_.inputs[instruction.index];
    const std::byte* first = input.data() + offset_of(plan_, input, output, term) * size_of(input.type);
    const int64_t stride = input.strides[axis_];
    const int64_t row_stride = rows > 1 ? input.strides[row_axis_] : length * stride;
    if (slot.may_stay && row_stride == length) {
        slot.values = first;
        return;
    }
    void* values = &registers_[slot.place * pitch_];
    slot.values = values;
    if (row_stride == length * stride) return slot.load(values, first, stride, length * rows, 0, 1);
    if (row_stride != 1 || stride == 0) return slot.load(values, first, stride, length, row_stride, rows);
    if (input.type == held(instruction.type) && input.type != Type::boolean)
        return turn(input.type, first, stride, values, length, rows, length);
    std::byte* turned = &registers_[registers_.size() - pitch_];
    turn(input.type, first, stride, turned, length, rows, length);
    slot.load(values, turned, 1, length * rows, 0, 1);
}

void Interpreter::write(Ref value, const Evaluation::Operand& target, const void* values, int64_t output,
                        int64_t length, int64_t rows) const {
    const int64_t stride = target.strides[axis_];
    const bool is_one_run = rows == 1 || target.strides[row_axis_] == length * stride;
    saver(held(plan_.program.type(value)), target.type)(
        values, target.data() + offset_of(plan_, target, output, 0) * size_of(target.type), stride,
        is_one_run ? length * rows : length, is_one_run ? 0 : target.strides[row_axis_], is_one_run ? 1 : rows);
}

const void* Interpreter::run(int64_t output, int64_t term, int64_t length, int64_t rows) {
    const int64_t count = length * rows;
    const Dataflow& program = plan_.program;
    for (size_t i = 0; i < slots_.size(); ++i) {
        const Instruction& instruction = program.instructions[i];
        Slot& slot = slots_[i];
        if (slot.loop != nullptr) {
            std::array<const void*, 3> operands{};
            for (int k = 0; k < arity(instruction.opcode); ++k) operands[k] = slots_[instruction.operands[k]].values;
            slot.loop(&registers_[slot.place * pitch_], operands, count);
        } else if (instruction.opcode == Opcode::input) {
            read(instruction, slot, output, term, length, rows);
        }
    }
    for (const auto& [condition, fault] : program.checks) {
        if (std::memchr(slots_[condition].values, 1, count) != nullptr)
            sound(reinterpret_cast<int64_t*>(plan_.alarm.data()), fault);
    }
    for (const auto& [value, operand] : program.stores)
        write(value, plan_.inputs[operand], slots_[value].values, output, length, rows);
    return slots_[program.result].values;
}

}  // namespace culvert::cpu
