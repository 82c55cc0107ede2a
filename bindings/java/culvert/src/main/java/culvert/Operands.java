package culvert;

import culvert.flat.RuntimeApi;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;

/** The handles of one call's operators, which are valid until it is closed. */
final class Operands implements AutoCloseable {
    private final DeviceStream on;
    private final List<Object> held = new ArrayList<>();
    private final List<Long> opened = new ArrayList<>();

    /** It keeps the options reachable, and so the arrays that they name. */
    Operands(DeviceStream on, Object options) {
        this.on = on;
        held.add(options);
    }

    /** A dense array that is no matrix is left for the call to refuse. */
    static long columnsOf(LinearOperator a) {
        if (a instanceof DeviceArray dense) {
            return dense.rank() == 2 ? dense.shape()[1] : 0;
        }
        return a instanceof FunctionOperator function ? function.columns() : ((SparseMatrix) a).columns();
    }

    /** The operator may be null. */
    long handle(LinearOperator operator) {
        held.add(operator);
        if (operator instanceof FunctionOperator function) {
            long made = function.open(on);
            opened.add(made);
            return made;
        }
        return Calls.optional((DeviceResource) operator);
    }

    /** Of a preconditioner that the options may give in either way. */
    long handle(Preconditioner preconditioner, LinearOperator inverse) {
        if (preconditioner != null && inverse != null) {
            throw new IllegalArgumentException("the options have both preconditioner and preconditionWith; set one");
        }
        return preconditioner != null ? preconditioner.handle : handle(inverse);
    }

    @Override
    public void close() {
        opened.forEach(RuntimeApi::discard);
        Reference.reachabilityFence(this);
    }
}
