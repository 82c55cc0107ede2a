package culvert;

import culvert.flat.ApplyCallback;
import culvert.flat.SolverApi;
import java.util.function.BiConsumer;

/** An operator that a program's own functions apply. The adjoint may be null. */
record FunctionOperator(
        ElementType type,
        long rows,
        long columns,
        BiConsumer<DeviceArray, DeviceArray> apply,
        BiConsumer<DeviceArray, DeviceArray> adjoint)
        implements LinearOperator {

    /** Makes a native operator, which keeps the functions reachable until it is closed. */
    long open(DeviceStream on) {
        ApplyCallback callback = (x, y, turned) -> {
            try (DeviceContext scope = on.scope();
                    DeviceArray input = new DeviceArray(x, scope);
                    DeviceArray output = new DeviceArray(y, scope)) {
                (turned ? adjoint : apply).accept(input, output);
                return true;
            }
        };
        return Calls.integer(
                out -> SolverApi.operator(on.stream, type.code, rows, columns, adjoint != null, callback, out));
    }
}
