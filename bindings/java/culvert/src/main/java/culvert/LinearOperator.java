package culvert;

import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * What an iterative method multiplies by: a sparse matrix, a dense one, or a function. One that is made from a function
 * holds nothing native, and needs no closing.
 */
public sealed interface LinearOperator permits SparseMatrix, DeviceArray, FunctionOperator {
    /**
     * A square operator. {@code apply} gets a vector x, and a vector y of zeros to which it writes the product. It runs
     * on the solver's thread, in a scope of its own, and need not wait. An exception stops the solver, which throws it.
     */
    static LinearOperator of(ElementType type, long size, BiConsumer<DeviceArray, DeviceArray> apply) {
        return of(type, size, size, apply, null);
    }

    /** An operator of any shape, with a second function for its conjugate transpose. LSMR and svds need that. */
    static LinearOperator of(
            ElementType type,
            long rows,
            long columns,
            BiConsumer<DeviceArray, DeviceArray> apply,
            BiConsumer<DeviceArray, DeviceArray> adjoint) {
        return new FunctionOperator(
                Objects.requireNonNull(type, "type"), rows, columns, Objects.requireNonNull(apply, "apply"), adjoint);
    }
}
