package jcuda.jcublas;

import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.cuDoubleComplex;

/** JCuda's forms of the legacy functions that no rule gives. The generator adds them to {@link JCublas}. */
final class JCublasForms {
    private JCublasForms() {}

    /** From complex numbers, starting at an index. */
    public static int cublasSetVector(int n, cuComplex[] x, int offsetx, int incx, Pointer y, int incy) {
        return over(x, offsetx, false, it -> JCublas.cublasSetVector(n, 8, it, incx, y, incy));
    }

    /** To complex numbers, starting at an index. */
    public static int cublasGetVector(int n, Pointer x, int incx, cuComplex[] y, int offsety, int incy) {
        return over(y, offsety, true, it -> JCublas.cublasGetVector(n, 8, x, incx, it, incy));
    }

    /** From complex numbers, starting at an index. */
    public static int cublasSetMatrix(int rows, int cols, cuComplex[] a, int offsetA, int lda, Pointer b, int ldb) {
        return over(a, offsetA, false, it -> JCublas.cublasSetMatrix(rows, cols, 8, it, lda, b, ldb));
    }

    /** To complex numbers, starting at an index. */
    public static int cublasGetMatrix(int rows, int cols, Pointer a, int lda, cuComplex[] b, int offsetB, int ldb) {
        return over(b, offsetB, true, it -> JCublas.cublasGetMatrix(rows, cols, 8, a, lda, it, ldb));
    }

    /** From complex numbers, starting at an index. */
    public static int cublasSetVector(int n, cuDoubleComplex[] x, int offsetx, int incx, Pointer y, int incy) {
        return over(x, offsetx, false, it -> JCublas.cublasSetVector(n, 16, it, incx, y, incy));
    }

    /** To complex numbers, starting at an index. */
    public static int cublasGetVector(int n, Pointer x, int incx, cuDoubleComplex[] y, int offsety, int incy) {
        return over(y, offsety, true, it -> JCublas.cublasGetVector(n, 16, x, incx, it, incy));
    }

    /** From complex numbers, starting at an index. */
    public static int cublasSetMatrix(
            int rows, int cols, cuDoubleComplex[] a, int offsetA, int lda, Pointer b, int ldb) {
        return over(a, offsetA, false, it -> JCublas.cublasSetMatrix(rows, cols, 16, it, lda, b, ldb));
    }

    /** To complex numbers, starting at an index. */
    public static int cublasGetMatrix(
            int rows, int cols, Pointer a, int lda, cuDoubleComplex[] b, int offsetB, int ldb) {
        return over(b, offsetB, true, it -> JCublas.cublasGetMatrix(rows, cols, 16, a, lda, it, ldb));
    }

    /** With its values in arrays. */
    public static void cublasSrotmg(float[] d1, float[] d2, float[] x1, float y1, float[] param) {
        Pointer y = Pointer.to(new float[] {y1});
        JCublas.cublasSrotmg(Pointer.to(d1), Pointer.to(d2), Pointer.to(x1), y, Pointer.to(param));
    }

    /** With its values in arrays. */
    public static void cublasDrotmg(double[] d1, double[] d2, double[] x1, double y1, double[] param) {
        Pointer y = Pointer.to(new double[] {y1});
        JCublas.cublasDrotmg(Pointer.to(d1), Pointer.to(d2), Pointer.to(x1), y, Pointer.to(param));
    }

    private static int over(cuComplex[] numbers, int offset, boolean written, ToIntFunction<Pointer> copy) {
        float[] parts = new float[2 * numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            parts[2 * i] = numbers[i] != null ? numbers[i].x : 0;
            parts[2 * i + 1] = numbers[i] != null ? numbers[i].y : 0;
        }
        int status = copy.applyAsInt(Pointer.to(parts).withByteOffset(8L * offset));
        for (int i = offset; written && status == 0 && i < numbers.length; i++) {
            numbers[i] = numbers[i] != null ? numbers[i] : new cuComplex();
            numbers[i].x = parts[2 * i];
            numbers[i].y = parts[2 * i + 1];
        }
        return status;
    }

    private static int over(cuDoubleComplex[] numbers, int offset, boolean written, ToIntFunction<Pointer> copy) {
        double[] parts = new double[2 * numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            parts[2 * i] = numbers[i] != null ? numbers[i].x : 0;
            parts[2 * i + 1] = numbers[i] != null ? numbers[i].y : 0;
        }
        int status = copy.applyAsInt(Pointer.to(parts).withByteOffset(16L * offset));
        for (int i = offset; written && status == 0 && i < numbers.length; i++) {
            numbers[i] = numbers[i] != null ? numbers[i] : new cuDoubleComplex();
            numbers[i].x = parts[2 * i];
            numbers[i].y = parts[2 * i + 1];
        }
        return status;
    }
}
