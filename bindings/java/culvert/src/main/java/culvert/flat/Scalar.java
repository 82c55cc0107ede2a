package culvert.flat;

/**
 * A number for the flat layer, or a one-element array that is read on the device.
 *
 * @param kind one of the {@code CULVERT_SCALAR_} constants
 * @param real the real part of a real or complex number
 * @param imaginary the imaginary part of a complex number
 * @param bits an integer, or an array's handle
 */
public record Scalar(int kind, double real, double imaginary, long bits) {
    /** A real number. */
    public static Scalar ofReal(double value) {
        return new Scalar(RuntimeApi.CULVERT_SCALAR_REAL, value, 0, 0);
    }

    /** A complex number. */
    public static Scalar ofComplex(double real, double imaginary) {
        return new Scalar(RuntimeApi.CULVERT_SCALAR_COMPLEX, real, imaginary, 0);
    }

    /** A signed integer. */
    public static Scalar ofInteger(long value) {
        return new Scalar(RuntimeApi.CULVERT_SCALAR_INTEGER, 0, 0, value);
    }

    /** An unsigned integer, given by its bits. */
    public static Scalar ofUnsigned(long bits) {
        return new Scalar(RuntimeApi.CULVERT_SCALAR_UNSIGNED, 0, 0, bits);
    }

    /** The element of an array, read when the work runs. */
    public static Scalar onDevice(long array) {
        return new Scalar(RuntimeApi.CULVERT_SCALAR_ARRAY, 0, 0, array);
    }

    /** For a launch: a vector or a struct, as so many bytes of the launch's data. */
    public static Scalar ofBytes(long count) {
        return new Scalar(RuntimeApi.CULVERT_SCALAR_BYTES, 0, 0, count);
    }

    /** For a launch: so many bytes of local memory. */
    public static Scalar ofLocal(long bytes) {
        return new Scalar(RuntimeApi.CULVERT_SCALAR_LOCAL, 0, 0, bytes);
    }
}
