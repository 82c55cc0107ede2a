#include "operations/arrays/type_facts.hpp"

#include "guard.hpp"
#include "operations/arrays/promotion.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_type_is(culvert_type type, culvert_family family, culvert_bool* answer) {
    return give(library::runtime, __func__, answer, [&] { return operations::is_of(to_type(type, "type"), family); });
}

culvert_status culvert_type_limit(culvert_type type, culvert_limit limit, culvert_scalar* value) {
    return give(library::runtime, __func__, value, [&] { return operations::limit_of(to_type(type, "type"), limit); });
}

culvert_status culvert_can_cast(culvert_type from, culvert_type to, culvert_bool* answer) {
    return give(library::runtime, __func__, answer,
                [&] { return operations::can_cast(to_type(from, "from"), to_type(to, "to")); });
}

culvert_status culvert_result_type(culvert_type first, culvert_type second, culvert_type* type) {
    return give(library::runtime, __func__, type, [&] {
        return static_cast<culvert_type>(operations::common_type(to_type(first, "first"), to_type(second, "second")));
    });
}

culvert_status culvert_broadcast_shapes(const int64_t* shape, size_t rank, const int64_t* other_shape,
                                        size_t other_rank, int64_t* extents, size_t room) {
    return guard(library::runtime, __func__, [&] {
        const Shape both = broadcast(use(shape, rank, "shape"), use(other_shape, other_rank, "other_shape"));
        write_shape(View::packed(Type::uint8, both).shape, extents, room);
    });
}
