package culvert;

import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.math.BigDecimal;

/**
 * A complex scalar.
 *
 * @param real its real part
 * @param imaginary its imaginary part
 */
public record ComplexNumber(double real, double imaginary) implements Coefficient {
    /** Refuses an integer that a double would change, and names the call that gives it exactly. */
    static ComplexNumber of(Scalar value, String exactCall) {
        boolean unsigned = value.kind() == RuntimeApi.CULVERT_SCALAR_UNSIGNED;
        if (!unsigned && value.kind() != RuntimeApi.CULVERT_SCALAR_INTEGER) {
            return of(value);
        }
        BigDecimal whole = new BigDecimal(unsigned ? Long.toUnsignedString(value.bits()) : Long.toString(value.bits()));
        double real = whole.doubleValue();
        if (new BigDecimal(real).compareTo(whole) != 0) {
            throw new ArithmeticException("a double cannot hold the integer " + whole + " exactly; use " + exactCall);
        }
        return new ComplexNumber(real, 0);
    }

    /** For a scalar that is real or complex. */
    static ComplexNumber of(Scalar value) {
        return new ComplexNumber(value.real(), value.imaginary());
    }
}
