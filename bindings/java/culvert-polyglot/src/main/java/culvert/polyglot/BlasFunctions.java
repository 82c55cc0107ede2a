package culvert.polyglot;

import culvert.ElementType;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** {@code BLAS::}, which takes cuBLAS's arguments. */
final class BlasFunctions {
    private static final int SUCCESS = 0;

    private final Session session;

    BlasFunctions(Session session) {
        this.session = session;
    }

    void declare(Members members) {
        declare(members, "cublasS", ElementType.FLOAT32, ArrayType.FLOAT);
        declare(members, "cublasD", ElementType.FLOAT64, ArrayType.DOUBLE);
        declare(members, "cublasC", ElementType.COMPLEX64, ArrayType.FLOAT);
        declare(members, "cublasZ", ElementType.COMPLEX128, ArrayType.DOUBLE);
    }

    private void declare(Members members, String prefix, ElementType type, ArrayType storage) {
        BiConsumer<String, Consumer<BlasCall>> add =
                (declaration, routine) -> members.function(prefix + declaration, session.working((call, work) -> {
                    routine.accept(new BlasCall(call, work, type, storage));
                    return SUCCESS;
                }));
        add.accept("axpy(n, alpha, x, incx, y, incy)", BlasCall::axpy);
        add.accept("gemv(trans, m, n, alpha, A, lda, x, incx, beta, y, incy)", BlasCall::gemv);
        add.accept("gemm(transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc)", BlasCall::gemm);
    }
}
