package culvert;

import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;

/** Converts to and from the flat layer's scalars. */
final class Scalars {
    private Scalars() {}

    /** There is one {@code new}, because the JIT cannot remove an allocation that either of two branches makes. */
    static Scalar of(Coefficient value) {
        int kind = RuntimeApi.CULVERT_SCALAR_ARRAY;
        double real = 0;
        double imaginary = 0;
        long array = 0;
        if (value instanceof ComplexNumber number) {
            kind = RuntimeApi.CULVERT_SCALAR_COMPLEX;
            real = number.real();
            imaginary = number.imaginary();
        } else {
            array = ((DeviceArray) value).handle;
        }
        return new Scalar(kind, real, imaginary, array);
    }

    static Scalar onDevice(ArrayOperand values) {
        return new Scalar(RuntimeApi.CULVERT_SCALAR_ARRAY, 0, 0, values.handle);
    }

    static long integer(Scalar value, String ifNone) {
        if (value.kind() != RuntimeApi.CULVERT_SCALAR_INTEGER && value.kind() != RuntimeApi.CULVERT_SCALAR_UNSIGNED) {
            throw new IllegalArgumentException(ifNone);
        }
        return value.bits();
    }

    static double real(Scalar value, String ifComplex) {
        if (value.kind() == RuntimeApi.CULVERT_SCALAR_COMPLEX) {
            throw new IllegalArgumentException(ifComplex);
        }
        return value.real();
    }
}
