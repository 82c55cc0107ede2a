package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class DirectSolvesTest extends OnDevice {
    private final Sparse sparse = gpu.sparse();
    private final Solver solver = gpu.solver();

    private SparseMatrix laplacian(long side) {
        SparseMatrix line =
                sparse.fromDiagonals(side, side, List.of(vector(-1), vector(2), vector(-1)), new long[] {-1, 0, 1});
        SparseMatrix identity = sparse.fromDiagonal(gpu.ones(ElementType.FLOAT64, side));
        return sparse.add(sparse.kron(line, identity), sparse.kron(identity, line));
    }

    @Test
    void aSaddlePointIsBuiltFromBlocksAndGivesItsInertiaAndDeterminant() {
        SparseMatrix k = sparse.fromDense(matrix(2, 0, 0, 4));
        SparseMatrix b = sparse.fromDense(matrix(1, 1));
        Factorization f = solver.factor(sparse.fromBlocks(new SparseMatrix[][] {{k, b}, {sparse.transpose(b), null}}));
        assertEquals(SolverMethod.LDL, f.method());
        assertEquals(new Inertia(2, 1), f.inertia());
        assertEquals(new ComplexNumber(-1, 0), f.logDeterminant().sign());
        assertEquals(Math.log(6), f.logDeterminant().logarithm(), 1e-12);
        assertEquals(new Inertia(1, 1), solver.ldl(matrix(0, 1, 1, 0)).inertia());
        assertThrows(IllegalArgumentException.class, () -> sparse.fromBlocks(new SparseMatrix[][] {{k, b}, {k}}));
    }

    @Test
    void linesArePickedAndScaledAndTransposesAreSolved() {
        SparseMatrix a = sparse.fromDense(matrix(1, 2, 0, 4));
        assertHolds(sparse.toDense(sparse.submatrix(a, 0, 2, 1, 2)), 2, 4);
        assertHolds(sparse.toDense(sparse.submatrix(a, gpu.upload(new int[] {-1}), null)), 0, 4);
        assertHolds(sparse.toDense(sparse.scale(a, null, vector(3, 5))), 3, 10, 0, 20);
        assertHolds(solver.solveTransposed(solver.lu(a), vector(1, 10)), 1, 2);
    }

    @Test
    void aListenerFollowsTheWorkAndCanCancelIt() {
        SparseMatrix a = laplacian(300);
        Factorization kept = solver.factor(a);
        AtomicReference<DeviceWatch> own = new AtomicReference<>();
        AtomicReference<WorkProgress> seen = new AtomicReference<>();
        try (DeviceWatch watch = gpu.watch(now -> {
            seen.set(now);
            own.get().cancel();
        })) {
            own.set(watch);
            CulvertException stopped = assertFails(CulvertException.class, "cancelled", () -> {
                for (int tries = 0; tries < 1000; tries++) {
                    solver.factor(a).close();
                }
            });
            assertEquals(ErrorStatus.CANCELLED, stopped.status());
            assertTrue(List.of(WorkStage.ORDERING, WorkStage.FACTORING)
                    .contains(seen.get().stage()));
            assertEquals(new WorkProgress(WorkStage.IDLE, 0), watch.progress());
        }
        solver.refactor(a, kept);
        assertEquals(0, gpu.count(ResourceKind.WATCH));
    }
}
