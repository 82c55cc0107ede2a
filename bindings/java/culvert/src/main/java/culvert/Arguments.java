package culvert;

import culvert.flat.HostRegion;
import culvert.flat.RuntimeApi;
import culvert.flat.ScalarList;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/**
 * Packs the arguments of a launch or a formula for the flat layer. Each thread reuses one, which holds handles and no
 * objects: the caller keeps those reachable.
 */
final class Arguments {
    /** More than any device takes by value. It keeps a host array that is passed by mistake from being copied. */
    private static final int MOST_BYTES = 1 << 16;

    private static final ThreadLocal<Arguments> OWN = ThreadLocal.withInitial(Arguments::new);

    final ScalarList scalars = new ScalarList();

    /** The bytes of the vectors and structs, one after another. */
    private ByteBuffer data = ByteBuffer.allocate(0);

    private Arguments() {}

    static Arguments of(Object[] values) {
        Arguments packed = OWN.get();
        packed.scalars.clear();
        packed.data.clear();
        for (Object value : values) {
            packed.add(value);
        }
        return packed;
    }

    static String names(Map<String, ?> values) {
        return String.join(",", values.keySet());
    }

    static ScalarList scalars(Map<String, ?> values) {
        return of(values.values().toArray()).scalars;
    }

    HostRegion data() {
        return data.position() == 0 ? HostRegion.EMPTY : HostRegion.ofArray(data.array(), 0, data.position());
    }

    /** The usual kinds are apart from the rest, so that the JIT finds this small enough to inline. */
    private void add(Object value) {
        if (value instanceof DeviceArray array) {
            add(RuntimeApi.CULVERT_SCALAR_ARRAY, array.handle);
        } else if (value instanceof Integer number) {
            add(RuntimeApi.CULVERT_SCALAR_INTEGER, number);
        } else if (value instanceof Float number) {
            scalars.add(RuntimeApi.CULVERT_SCALAR_REAL, number, 0, 0);
        } else {
            addOther(value);
        }
    }

    private void addOther(Object value) {
        if (value instanceof Long || value instanceof Short || value instanceof Byte) {
            add(RuntimeApi.CULVERT_SCALAR_INTEGER, ((Number) value).longValue());
        } else if (value instanceof Double || value instanceof BigDecimal) {
            scalars.add(RuntimeApi.CULVERT_SCALAR_REAL, ((Number) value).doubleValue(), 0, 0);
        } else if (value instanceof Boolean truth) {
            add(RuntimeApi.CULVERT_SCALAR_BOOL, truth ? 1 : 0);
        } else if (value instanceof Character unit) {
            add(RuntimeApi.CULVERT_SCALAR_INTEGER, unit);
        } else if (value instanceof ComplexNumber number) {
            scalars.add(Scalars.of(number));
        } else if (value instanceof ArrayExpression expression) {
            add(RuntimeApi.CULVERT_SCALAR_ARRAY, expression.handle);
        } else if (value instanceof KernelArgument special) {
            scalars.add(special.scalar);
        } else if (value instanceof BigInteger number) {
            addWide(number);
        } else {
            addBytes(value);
        }
    }

    private void addWide(BigInteger number) {
        boolean signed = number.bitLength() < Long.SIZE;
        if (!signed && (number.signum() < 0 || number.bitLength() > Long.SIZE)) {
            throw refusal(number + ", which does not fit 64 bits");
        }
        add(signed ? RuntimeApi.CULVERT_SCALAR_INTEGER : RuntimeApi.CULVERT_SCALAR_UNSIGNED, number.longValue());
    }

    private void addBytes(Object value) {
        if (value instanceof ByteBuffer buffer) {
            if (NioBuffer.isSwapped(buffer)) {
                throw refusal(NioBuffer.whySwapped("numbers"));
            }
            reserve(buffer.remaining()).put(buffer.duplicate());
        } else if (value instanceof Buffer buffer) {
            addTyped(new NioBuffer(buffer));
        } else if (value instanceof byte[] array) {
            reserve(array).put(array);
        } else if (value instanceof short[] array) {
            reserve(array).asShortBuffer().put(array);
        } else if (value instanceof char[] array) {
            reserve(array).asCharBuffer().put(array);
        } else if (value instanceof int[] array) {
            reserve(array).asIntBuffer().put(array);
        } else if (value instanceof long[] array) {
            reserve(array).asLongBuffer().put(array);
        } else if (value instanceof float[] array) {
            reserve(array).asFloatBuffer().put(array);
        } else if (value instanceof double[] array) {
            reserve(array).asDoubleBuffer().put(array);
        } else {
            throw refusal((value == null ? "null" : "a " + value.getClass().getSimpleName())
                    + "; it must be a DeviceArray, a number, a boolean, a KernelArgument, or the bytes of a struct");
        }
    }

    private void addTyped(NioBuffer buffer) {
        Object values = buffer.allocate();
        buffer.gather(values);
        addBytes(values);
    }

    private ByteBuffer reserve(Object array) {
        return reserve(HostRegion.ofArray(array).bytes());
    }

    /** Adds an argument of so many bytes, and gives the room for them. */
    private ByteBuffer reserve(long bytes) {
        if (bytes > MOST_BYTES) {
            throw refusal(bytes + " bytes of host memory, too many to pass by value; upload them to a DeviceArray");
        }
        int start = data.position();
        if (bytes > data.remaining()) {
            data = ByteBuffer.allocate(2 * (start + (int) bytes)).put(data.flip());
        }
        add(RuntimeApi.CULVERT_SCALAR_BYTES, bytes);
        return data.position(start + (int) bytes).slice(start, (int) bytes).order(ByteOrder.nativeOrder());
    }

    private void add(int kind, long bits) {
        scalars.add(kind, 0, 0, bits);
    }

    private IllegalArgumentException refusal(String what) {
        return new IllegalArgumentException("argument " + scalars.size() + " is " + what);
    }
}
