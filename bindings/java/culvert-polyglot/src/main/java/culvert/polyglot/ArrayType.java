package culvert.polyglot;

import culvert.ElementType;
import culvert.ErrorStatus;
import culvert.HostLease;
import java.util.Arrays;
import java.util.Locale;

/** The types of a script's arrays, under the names that scripts use. */
enum ArrayType {
    CHAR(ElementType.INT8),
    SHORT(ElementType.INT16),
    INT(ElementType.INT32),
    LONG(ElementType.INT64),
    FLOAT(ElementType.FLOAT32),
    DOUBLE(ElementType.FLOAT64);

    final ElementType element;

    ArrayType(ElementType element) {
        this.element = element;
    }

    static ArrayType of(ElementType element) {
        return Arrays.stream(values())
                .filter(type -> type.element == element)
                .findFirst()
                .orElseThrow(() -> new GuestException("a script has no arrays of " + element, ErrorStatus.UNSUPPORTED));
    }

    boolean isReal() {
        return this == FLOAT || this == DOUBLE;
    }

    Object read(HostLease memory, long index) {
        return switch (this) {
            case CHAR -> memory.getByte(index);
            case SHORT -> memory.getShort(index);
            case INT -> memory.getInt(index);
            case LONG -> memory.getLong(index);
            case FLOAT -> memory.getFloat(index);
            case DOUBLE -> memory.getDouble(index);
        };
    }

    void write(Given value, HostLease memory, long index) {
        switch (this) {
            case CHAR -> memory.setByte(index, (byte) value.asLong(Byte.MIN_VALUE, Byte.MAX_VALUE));
            case SHORT -> memory.setShort(index, (short) value.asLong(Short.MIN_VALUE, Short.MAX_VALUE));
            case INT -> memory.setInt(index, (int) value.asLong(Integer.MIN_VALUE, Integer.MAX_VALUE));
            case LONG -> memory.setLong(index, value.asLong());
            case FLOAT -> memory.setFloat(index, value.asFloat());
            case DOUBLE -> memory.setDouble(index, value.asDouble());
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
