package culvert;

import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.math.BigInteger;

/** The type of an array's elements. */
public enum ElementType {
    /** A signed byte. */
    INT8(RuntimeApi.CULVERT_INT8),
    /** An unsigned byte, whose bits travel in a {@code byte}. */
    UINT8(RuntimeApi.CULVERT_UINT8),
    /** A {@code short}. */
    INT16(RuntimeApi.CULVERT_INT16),
    /** An unsigned 16-bit integer, whose bits travel in a {@code short} or a {@code char}. */
    UINT16(RuntimeApi.CULVERT_UINT16),
    /** An {@code int}. */
    INT32(RuntimeApi.CULVERT_INT32),
    /** An unsigned 32-bit integer, whose bits travel in an {@code int}. */
    UINT32(RuntimeApi.CULVERT_UINT32),
    /** A {@code long}. */
    INT64(RuntimeApi.CULVERT_INT64),
    /** An unsigned 64-bit integer, whose bits travel in a {@code long}. */
    UINT64(RuntimeApi.CULVERT_UINT64),
    /** IEEE half precision, whose bits travel in a {@code short}. */
    FLOAT16(RuntimeApi.CULVERT_FLOAT16),
    /** The upper half of a {@code float}, whose bits travel in a {@code short}. */
    BFLOAT16(RuntimeApi.CULVERT_BFLOAT16),
    /** A {@code float}. */
    FLOAT32(RuntimeApi.CULVERT_FLOAT32),
    /** A {@code double}. */
    FLOAT64(RuntimeApi.CULVERT_FLOAT64),
    /** Two {@code float}s: the real part, then the imaginary part. */
    COMPLEX64(RuntimeApi.CULVERT_COMPLEX64),
    /** Two {@code double}s: the real part, then the imaginary part. */
    COMPLEX128(RuntimeApi.CULVERT_COMPLEX128),
    /** A {@code boolean}. It takes one byte, and any byte but 0 is true. */
    BOOL(RuntimeApi.CULVERT_BOOL),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    ElementType(int code) {
        this.code = code;
    }

    /** The bytes in one element. */
    public int bytes() {
        return RuntimeApi.typeSize(code);
    }

    /** Whether an element has a real and an imaginary part. */
    public boolean isComplex() {
        return this == COMPLEX64 || this == COMPLEX128;
    }

    /** Whether it is of a family of types. */
    public boolean is(ElementKind kind) {
        boolean[] answer = new boolean[1];
        Calls.check(RuntimeApi.typeIs(code, kind.code, answer));
        return answer[0];
    }

    /** Whether its values are all exactly values of another type. */
    public boolean canCast(ElementType to) {
        boolean[] answer = new boolean[1];
        Calls.check(RuntimeApi.canCast(code, to.code, answer));
        return answer[0];
    }

    /** The type in which arrays of this one and of another meet. */
    public ElementType resultType(ElementType other) {
        int[] type = new int[1];
        Calls.check(RuntimeApi.resultType(code, other.code, type));
        return of(type[0]);
    }

    /** The least finite value, or part of one. It is a {@code BigInteger} unless the type is a floating-point one. */
    public Number min() {
        return limit(RuntimeApi.CULVERT_LIMIT_MIN);
    }

    /** The greatest finite value, or part of one, as for {@link #min}. */
    public Number max() {
        return limit(RuntimeApi.CULVERT_LIMIT_MAX);
    }

    /** The gap between 1 and the next value of a floating-point type. */
    public double epsilon() {
        return limit(RuntimeApi.CULVERT_LIMIT_EPSILON).doubleValue();
    }

    /** The least positive value of a floating-point type that has full precision. */
    public double smallestNormal() {
        return limit(RuntimeApi.CULVERT_LIMIT_SMALLEST_NORMAL).doubleValue();
    }

    private Number limit(int which) {
        Scalar[] value = new Scalar[1];
        Calls.check(RuntimeApi.typeLimit(code, which, value));
        return switch (value[0].kind()) {
            case RuntimeApi.CULVERT_SCALAR_INTEGER -> BigInteger.valueOf(value[0].bits());
            case RuntimeApi.CULVERT_SCALAR_UNSIGNED -> new BigInteger(Long.toUnsignedString(value[0].bits()));
            default -> Double.valueOf(value[0].real());
        };
    }

    /** The type of the Java primitive that it travels in. */
    ElementType carrier() {
        return switch (this) {
            case UINT8, BOOL -> INT8;
            case UINT16, FLOAT16, BFLOAT16 -> INT16;
            case UINT32 -> INT32;
            case UINT64 -> INT64;
            case COMPLEX64 -> FLOAT32;
            case COMPLEX128 -> FLOAT64;
            default -> this;
        };
    }

    static ElementType of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
