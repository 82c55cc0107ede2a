package culvert;

import culvert.flat.Scalar;

/**
 * A complex scalar.
 *
 * @param real its real part
 * @param imaginary its imaginary part
 */
public record ComplexNumber(double real, double imaginary) {
    Scalar scalar() {
        return Scalar.ofComplex(real, imaginary);
    }
}
