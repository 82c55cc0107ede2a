package culvert;

import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;

/**
 * A complex scalar.
 *
 * @param real its real part
 * @param imaginary its imaginary part
 */
public record ComplexNumber(double real, double imaginary) implements Coefficient {
    static ComplexNumber of(Scalar value) {
        boolean wraps = value.kind() == RuntimeApi.CULVERT_SCALAR_UNSIGNED && value.bits() < 0;
        double integer = (double) value.bits() + (wraps ? 0x1p64 : 0);
        return new ComplexNumber(value.bits() != 0 ? integer : value.real(), value.imaginary());
    }
}
