#include "kernel/pointee.hpp"

namespace culvert::kernel {
namespace {

// Every array that Culvert makes starts on a multiple of this.
constexpr int64_t allocation_alignment = 128;

bool has_member(const Pointee& pointee, Type type) { return (pointee.members & member_bit(type)) != 0; }

// Bytes hold anything, and integers hold any mixture. Signs do not matter, since Java has none.
void require_members(const Parameter& parameter, Type given, const std::string& label) {
    const Pointee& pointee = parameter.pointee;
    const Type type = real_type(given);
    if (size_of(type) == 1) return;
    if ((pointee.members & other_members) != 0 || pointee.members == 0) {
        require(size_of(type) <= pointee.alignment || pointee.alignment == 1 || is_integer(type), label,
                " is an array of ", given, ", but ", parameter.base, " has no member of that size");
        return;
    }
    std::string names;
    bool mixed = false;
    std::optional<Type> previous;
    const auto alike = [](Type a, Type b) {
        return a == b || (is_integer(a) && is_integer(b) && size_of(a) == size_of(b));
    };
    for (culvert_type value = 1; is_type(value); ++value) {
        const auto member = static_cast<Type>(value);
        if (!has_member(pointee, member)) continue;
        if (alike(member, type)) return;
        mixed |= previous && !alike(*previous, member);
        previous = member;
        names += text(names.empty() ? "" : " and ", member);
    }
    require(mixed && is_integer(type), label, " is an array of ", given, ", but ", parameter.base, " holds ", names,
            "; pass an array of ", mixed ? "one of those" : "that type", ", or of bytes");
}

// A row holds whole vectors or structs, unless the last few axes together make up just one.
void require_rows(const Parameter& parameter, const View& array, const std::string& label) {
    const int64_t size = parameter.pointee.size;
    int64_t bytes = size_of(array.type);
    int axis = array.rank();
    while (axis > 0 && bytes == size_of(array.type)) bytes *= array.shape[--axis];
    const int64_t row = bytes;
    while (axis > 0 && bytes < size) bytes *= array.shape[--axis];
    if (row % size == 0 || bytes == size) return;
    const bool padded = parameter.lanes == 3 && size % 3 != 0;
    fail(CULVERT_INVALID_ARGUMENT, label, " is an array of ", array.type, " with shape ", array.shape, ", whose ",
         row < array.bytes() ? "rows of " : "", row, " bytes are no whole number of ", parameter.base, ", which has ",
         size, " bytes",
         padded ? "; a vector of three has the room of four, so add a fourth element to each, or take "
                  "a pointer to the elements and use vload3"
         : array.bytes() % size == 0 ? "; if it is meant to be read across its rows, reshape it to one axis"
                                     : "");
}

}  // namespace

void settle_pointee(Parameter& parameter, bool opencl_vectors) {
    Pointee& pointee = parameter.pointee;
    if (!parameter.type || (parameter.kind != Parameter::Kind::pointer && parameter.kind != Parameter::Kind::local))
        return;
    const int64_t element = size_of(*parameter.type);
    if (pointee.size == 0 && opencl_vectors) {
        pointee.size = pointee.alignment = element * static_cast<int64_t>(std::bit_ceil<uint64_t>(parameter.lanes));
    } else if (pointee.size == 0) {
        pointee.size = element * parameter.lanes;
        pointee.alignment =
            std::has_single_bit<uint64_t>(parameter.lanes) ? std::min<int64_t>(pointee.size, 16) : element;
    }
    if (pointee.size == element && pointee.alignment <= element) pointee = {};
}

void require_whole_pointees(const Parameter& parameter, const View& array, const std::string& label) {
    if (!parameter.type) require_members(parameter, array.type, label);
    if (array.size() == 0) return;
    require_rows(parameter, array, label);
    const int64_t alignment = parameter.pointee.alignment;
    const auto address = reinterpret_cast<uintptr_t>(array.data());
    // Beyond an allocation's own alignment, the back end must mend what is no fault of the view's.
    require(address % alignment == 0 || (address % allocation_alignment == 0 && array.offset % alignment == 0), label,
            " is a view that does not start on a multiple of ", alignment, " bytes, as ", parameter.base,
            " must; copy it first");
}

}  // namespace culvert::kernel
