package jcuda;

/** The arithmetic of {@link cuComplex}. */
final class cuComplexForms {
    private cuComplexForms() {}

    /** A number with these parts. */
    public static cuComplex cuCmplx(float real, float imaginary) {
        cuComplex made = new cuComplex();
        made.x = real;
        made.y = imaginary;
        return made;
    }

    /** The real part. */
    public static float cuCreal(cuComplex a) {
        return a.x;
    }

    /** The imaginary part. */
    public static float cuCimag(cuComplex a) {
        return a.y;
    }

    /** The conjugate. */
    public static cuComplex cuConj(cuComplex a) {
        return cuCmplx(a.x, -a.y);
    }

    /** The sum. */
    public static cuComplex cuCadd(cuComplex a, cuComplex b) {
        return cuCmplx(a.x + b.x, a.y + b.y);
    }

    /** The product. */
    public static cuComplex cuCmul(cuComplex a, cuComplex b) {
        return cuCmplx(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
    }

    /** The quotient, worked out in double precision, where no square overflows. */
    public static cuComplex cuCdiv(cuComplex a, cuComplex b) {
        double square = (double) b.x * b.x + (double) b.y * b.y;
        return cuCmplx((float) (((double) a.x * b.x + (double) a.y * b.y) / square), (float)
                (((double) a.y * b.x - (double) a.x * b.y) / square));
    }

    /** The magnitude. */
    public static float cuCabs(cuComplex a) {
        return (float) Math.hypot(a.x, a.y);
    }
}
