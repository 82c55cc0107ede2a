package culvert;

/**
 * A determinant as a sign times e to a logarithm, which neither overflows nor underflows.
 *
 * @param sign a number of magnitude 1, or 0 if a pivot is exactly zero
 * @param logarithm the natural logarithm of the magnitude
 */
public record LogDeterminant(ComplexNumber sign, double logarithm) {}
