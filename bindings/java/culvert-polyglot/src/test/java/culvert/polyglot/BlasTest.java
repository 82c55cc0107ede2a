package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.Test;

class BlasTest extends InContext {
    private static final Map<String, String> REAL = Map.of("S", "float", "D", "double");
    private static final Map<String, String> COMPLEX = Map.of("C", "float", "Z", "double");

    @Test
    void axpyFollowsItsIncrements() {
        REAL.forEach((letter, type) -> {
            Value y = vector(type, 10, 20, 30, 40);
            Value axpy = eval("BLAS::cublas" + letter + "axpy");
            assertEquals(
                    0,
                    axpy.execute(2, vector(type, 2), vector(type, 1, 9, 3), 2, y, 1)
                            .asInt());
            assertHolds(y, 12, 26, 30, 40);
            axpy.execute(2, 1, vector(type, 1, 2), 1, y, -3);
            axpy.execute(0, 1, y, 1, y, 1);
            assertHolds(y, 14, 26, 30, 41);
        });
    }

    @Test
    void gemvTakesColumnMajorMatricesWithGaps() {
        REAL.forEach((letter, type) -> {
            // The rows are 1 2 3 and 4 5 6.
            Value a = vector(type, 1, 4, 99, 2, 5, 99, 3, 6, 99);
            Value gemv = eval("BLAS::cublas" + letter + "gemv");
            Value y = vector(type, 1, 1, 1);
            gemv.execute(0, 2, 3, vector(type, 1), a, 3, vector(type, 1, 0, 2), 1, vector(type, 10), y, 1);
            assertHolds(y, 17, 26, 1);
            gemv.execute(1, 2, 3, vector(type, 2), a, 3, vector(type, 1, 1), 1, vector(type, 0), y, 1);
            gemv.execute(0, 3, 0, 1, a, 3, a, 1, 0, y, 1);
            assertHolds(y, 10, 14, 18);
        });
    }

    @Test
    void gemmLeavesTheGapsOfAnArrayThatEndsWithItsLastElement() {
        REAL.forEach((letter, type) -> {
            // A's rows are 1 2 and 3 4, and B's are 5 6 and 7 8.
            Value a = vector(type, 1, 3, 99, 2, 4);
            Value b = vector(type, 5, 7, 6, 8);
            Value c = vector(type, 1, 1, 77, 1, 1);
            Value gemm = eval("BLAS::cublas" + letter + "gemm");
            gemm.execute(0, 1, 2, 2, 2, vector(type, 1), a, 3, b, 2, vector(type, 100), c, 3);
            assertHolds(c, 117, 139, 77, 123, 153);
            gemm.execute(0, 0, 2, 2, 0, 1, a, 3, b, 1, -1, c, 3);
            assertHolds(c, -117, -139, 77, -123, -153);
        });
    }

    @Test
    void complexDataIsInterleaved() {
        COMPLEX.forEach((letter, type) -> {
            Value i = vector(type, 0, 1);
            Value zero = vector(type, 0, 0);
            Value y = vector(type, 1, 1, 0, 0);
            Value x = vector(type, 1, 2, 3, 4);
            call("BLAS::cublas" + letter + "axpy", 2, i, x, 1, y, 1);
            assertHolds(y, -1, 2, -4, 3);
            call("BLAS::cublas" + letter + "gemv", 2, 2, 1, i, x, 2, x, 1, zero, y, 1);
            assertHolds(y, 0, 30, -4, 3);
            call("BLAS::cublas" + letter + "gemm", 1, 0, 1, 1, 2, 1, x, 2, x, 2, zero, y, 1);
            assertHolds(y, -10, 28, -4, 3);
        });
    }

    @Test
    void aCallThatWouldLeaveItsArraysIsRefused() {
        Value x = eval("float[4]");
        assertRaises("x is float[4]; the call reaches 5 elements", () -> call("BLAS::cublasSaxpy", 3, x, x, 2, x, 1));
        assertRaises("reaches 3 complex elements", () -> call("BLAS::cublasCaxpy", 3, x, x, 1, x, 1));
        assertRaises("an array of double", () -> call("BLAS::cublasDaxpy", 1, x, x, 1, x, 1));
        assertRaises("n is -1", () -> call("BLAS::cublasSaxpy", -1, x, x, 1, x, 1));
        assertRaises("incy is 0", () -> call("BLAS::cublasSaxpy", 1, x, x, 1, x, 0));
        assertRaises("lda is 1", () -> call("BLAS::cublasSgemv", 0, 2, 2, x, x, 1, x, 1, x, x, 1));
        assertRaises("trans is 3", () -> call("BLAS::cublasSgemv", 3, 2, 2, x, x, 2, x, 1, x, x, 1));
        assertRaises(
                "C is float[4]; the call reaches 6",
                () -> call("BLAS::cublasSgemm", 0, 0, 2, 3, 1, x, x, 2, x, 1, x, x, 2));
        assertRaises("takes 6 arguments", () -> call("BLAS::cublasSaxpy", 1));
    }
}
