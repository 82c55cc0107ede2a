package jcuda;

/** The arithmetic of {@link cuDoubleComplex}. */
final class cuDoubleComplexForms {
    private cuDoubleComplexForms() {}

    /** A number with these parts. */
    public static cuDoubleComplex cuCmplx(double real, double imaginary) {
        cuDoubleComplex made = new cuDoubleComplex();
        made.x = real;
        made.y = imaginary;
        return made;
    }

    /** The real part. */
    public static double cuCreal(cuDoubleComplex a) {
        return a.x;
    }

    /** The imaginary part. */
    public static double cuCimag(cuDoubleComplex a) {
        return a.y;
    }

    /** The conjugate. */
    public static cuDoubleComplex cuConj(cuDoubleComplex a) {
        return cuCmplx(a.x, -a.y);
    }

    /** The sum. */
    public static cuDoubleComplex cuCadd(cuDoubleComplex a, cuDoubleComplex b) {
        return cuCmplx(a.x + b.x, a.y + b.y);
    }

    /** The product. */
    public static cuDoubleComplex cuCmul(cuDoubleComplex a, cuDoubleComplex b) {
        return cuCmplx(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
    }

    /** The quotient. It goes by way of b's direction, so that no square overflows. */
    public static cuDoubleComplex cuCdiv(cuDoubleComplex a, cuDoubleComplex b) {
        double length = cuCabs(b);
        double x = b.x / length;
        double y = b.y / length;
        return cuCmplx((a.x * x + a.y * y) / length, (a.y * x - a.x * y) / length);
    }

    /** The magnitude. */
    public static double cuCabs(cuDoubleComplex a) {
        return Math.hypot(a.x, a.y);
    }
}
