/*
 * What the element types hold, and how types and shapes combine.
 */
#ifndef CULVERT_TYPE_FACTS_H
#define CULVERT_TYPE_FACTS_H

#include "types.h"

/*
 * A family of element types.
 * @named ElementKind
 */
typedef int32_t culvert_family;
enum culvert_family_value {
    /** Only bool. */
    CULVERT_FAMILY_BOOL = 0,
    /** The integers with a sign. */
    CULVERT_FAMILY_SIGNED_INTEGER = 1,
    /** The integers without a sign. */
    CULVERT_FAMILY_UNSIGNED_INTEGER = 2,
    /** All the integers. */
    CULVERT_FAMILY_INTEGRAL = 3,
    /** The real floating-point types. */
    CULVERT_FAMILY_REAL_FLOATING = 4,
    /** The complex types. */
    CULVERT_FAMILY_COMPLEX_FLOATING = 5,
    /** All but bool. */
    CULVERT_FAMILY_NUMERIC = 6
};

typedef int32_t culvert_limit;
enum culvert_limit_value {
    /** The least finite value. */
    CULVERT_LIMIT_MIN = 0,
    /** The greatest finite value. */
    CULVERT_LIMIT_MAX = 1,
    /** For a floating-point type: the gap between 1 and the next value. */
    CULVERT_LIMIT_EPSILON = 2,
    /** For a floating-point type: the least positive value that has full precision. */
    CULVERT_LIMIT_SMALLEST_NORMAL = 3
};

/** Tells whether a type is of a family. */
CULVERT_API culvert_status culvert_type_is(culvert_type type, culvert_family family, culvert_bool* answer);

/** Gives a limit of a type, or of a complex type's parts. That of an integer type or of bool is an integer. */
CULVERT_API culvert_status culvert_type_limit(culvert_type type, culvert_limit limit, culvert_scalar* value);

/** Tells whether one type's values are all exactly values of another. */
CULVERT_API culvert_status culvert_can_cast(culvert_type from, culvert_type to, culvert_bool* answer);

/** Gives the type in which arrays of two types meet. */
CULVERT_API culvert_status culvert_result_type(culvert_type first, culvert_type second, culvert_type* type);

/** Gives the shape over which two repeat, which has as many extents as the longer. */
CULVERT_API culvert_status culvert_broadcast_shapes(const int64_t* shape, size_t rank, const int64_t* other_shape,
                                                    size_t other_rank, int64_t* extents, size_t room);

#endif
