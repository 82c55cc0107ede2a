package culvert.polyglot;

import culvert.ElementType;
import java.math.BigInteger;
import java.util.Locale;

/** The types of a kernel's signature, under the names that scripts use. */
enum ScalarType {
    BOOL("bool", ElementType.UINT8),
    CHAR("char", ElementType.INT8),
    CHAR16("uint16_t", ElementType.UINT16),
    CHAR32("uint32_t", ElementType.UINT32),
    WCHAR("int32_t", ElementType.INT32),
    SINT8("int8_t", ElementType.INT8),
    SINT16("int16_t", ElementType.INT16),
    SINT32("int32_t", ElementType.INT32),
    SINT64("int64_t", ElementType.INT64),
    UINT8("uint8_t", ElementType.UINT8),
    UINT16("uint16_t", ElementType.UINT16),
    UINT32("uint32_t", ElementType.UINT32),
    UINT64("uint64_t", ElementType.UINT64),
    SLL64("long long", ElementType.INT64),
    ULL64("unsigned long long", ElementType.UINT64),
    FLOAT("float", ElementType.FLOAT32),
    DOUBLE("double", ElementType.FLOAT64);

    /** In C. */
    final String spelling;

    final ElementType element;

    ScalarType(String spelling, ElementType element) {
        this.spelling = spelling;
        this.element = element;
    }

    static boolean isInteger(ElementType type) {
        return switch (type) {
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64 -> true;
            default -> false;
        };
    }

    /** Whether elements of a type can stand for its own. A script has no unsigned arrays, so the sign is no matter. */
    boolean isStoredAs(ElementType type) {
        return type == element || (isInteger(type) && isInteger(element) && type.bytes() == element.bytes());
    }

    /** A value that fits it, for a launch. */
    Number convert(Given given) {
        if (this == BOOL) {
            return given.isBoolean() ? (given.asBoolean() ? 1L : 0L) : given.asLong(0, 1);
        }
        long half = 1L << (Byte.SIZE * element.bytes() - 1);
        return switch (element) {
            case FLOAT32 -> given.asFloat();
            case FLOAT64 -> given.asDouble();
            case UINT64 -> unsigned(given);
            case UINT8, UINT16, UINT32 -> given.asLong(0, 2 * half - 1);
            case INT64 -> given.asLong();
            default -> given.asLong(-half, half - 1);
        };
    }

    private static Number unsigned(Given given) {
        Number number = given.asNumber();
        if (number.doubleValue() < 0 || (number instanceof Double && number.doubleValue() != 0)) {
            throw given.mustBe("an integer from 0 to " + Long.toUnsignedString(-1));
        }
        return number instanceof BigInteger ? number : (Number) given.asCount();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
