package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import culvert.flat.SolverApi;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class IterationTest extends OnDevice {
    private final Solver solver = gpu.solver();
    private final SparseMatrix a = gpu.sparse().fromDense(gpu.upload(new double[] {4, 1, 0, 1, 3, 1, 0, 1, 2}, 3, 3));
    private final DeviceArray b = vector(6, 10, 8);
    private final IterationOptions tight = new IterationOptions().tolerance(1e-12);

    @Test
    void eachMethodConverges() {
        List<IterationResult> results = List.of(
                solver.cg(a, b),
                solver.bicgstab(a, b),
                solver.gmres(a, b),
                solver.gmres(a, b, tight.restart(2)),
                solver.cg(a, b, vector(9, 9, 9), tight),
                solver.bicgstab(a, b, vector(9, 9, 9), tight),
                solver.gmres(a, b, vector(9, 9, 9), tight),
                solver.minres(a, b),
                solver.minres(a, b, vector(9, 9, 9)));
        for (IterationResult result : results) {
            assertHolds(result.x(), 1, 2, 3);
            assertTrue(result.steps() > 0 && result.residual() <= 1e-8);
        }
        assertTrue(results.get(3).steps() > results.get(2).steps());
        assertEquals(0, solver.cg(a, b, vector(1, 2, 3), tight.warmStart(true)).steps());
        assertEquals(3, solver.cg(a, b, tight.warmStart(true)).steps());
    }

    @Test
    void aPreconditionerIsReusedRefreshedAndKeptAliveByItsOptions() {
        Preconditioner jacobi = solver.preconditioner(a, PreconditionerKind.JACOBI);
        assertEquals(
                List.of(PreconditionerKind.JACOBI, ElementType.FLOAT64, 3L, device),
                List.of(jacobi.kind(), jacobi.type(), jacobi.rows(), jacobi.device()));
        DeviceArray x = solver.precondition(jacobi, vector(12, 12, 12));
        assertHolds(x, 3, 4, 6);
        solver.refresh(gpu.sparse().add(a, a), jacobi);
        solver.precondition(jacobi, vector(24, 12, 4), x);
        assertHolds(x, 3, 2, 1);
        jacobi.close();

        // A tridiagonal matrix has no fill, so its incomplete factors are exact.
        for (PreconditionerKind kind : List.of(PreconditionerKind.IC0, PreconditionerKind.ILU0)) {
            IterationOptions options = tight.preconditioner(solver.preconditioner(a, kind));
            Reaper.collect();
            assertEquals(1, gpu.count(ResourceKind.PRECONDITIONER));
            assertEquals(1, solver.gmres(a, b, options).steps());
        }
    }

    @Test
    void aFailureLeavesItsLastIterate() {
        NotConvergedException failure =
                assertThrows(NotConvergedException.class, () -> solver.cg(a, b, tight.stepLimit(1)));
        assertEquals(ErrorStatus.NOT_CONVERGED, failure.status());
        assertEquals(1, failure.steps());
        Reaper.collect();
        // One step goes b·b / b·Ab = 200 / 852 along b.
        assertHolds(failure.lastIterate(), 1200 / 852.0, 2000 / 852.0, 1600 / 852.0);
        gpu.sparse().multiply(-1, a, failure.lastIterate(), 1, b);
        assertEquals(gpu.blas().nrm2(b) / Math.sqrt(200), failure.residual(), 1e-12);
    }

    @Test
    void theCallbackFollowsAndCancels() {
        List<Long> seen = new ArrayList<>();
        Thread caller = Thread.currentThread();
        DeviceArray x = vector(0, 0, 0);
        IterationOptions options = tight.progress((steps, residual) -> {
            assertSame(caller, Thread.currentThread());
            assertTrue(residual > 0 && residual < 1);
            seen.add(steps);
            return steps < 2;
        });
        NotConvergedException failure = assertThrows(NotConvergedException.class, () -> solver.cg(a, b, x, options));
        assertEquals(ErrorStatus.CANCELLED, failure.status());
        assertSame(x, failure.lastIterate());
        assertThrows(NotConvergedException.class, () -> solver.cg(a, b, options.progressSteps(2)));
        assertEquals(List.of(1L, 2L, 2L), seen);
    }

    @Test
    void theCallbacksExceptionCancelsAndIsRethrown() {
        IllegalStateException thrown = new IllegalStateException();
        AtomicInteger calls = new AtomicInteger();
        IterationOptions options = tight.progress((steps, residual) -> {
            calls.incrementAndGet();
            throw thrown;
        });
        Reaper.collect();
        long before = gpu.count(ResourceKind.ARRAY);
        assertSame(thrown, assertThrows(IllegalStateException.class, () -> solver.cg(a, b, options)));
        SolverApi.setExceptionsEnabled(false);
        try {
            assertSame(thrown, assertThrows(IllegalStateException.class, () -> solver.gmres(a, b, options)));
        } finally {
            SolverApi.setExceptionsEnabled(true);
        }
        assertRefused("tolerance", () -> solver.cg(a, b, tight.tolerance(-1)));
        assertEquals(2, calls.get());
        assertEquals(before, gpu.count(ResourceKind.ARRAY));
    }

    @Test
    void aFailureInsideTheCallbackKeepsItsOwnIterate() {
        DeviceArray inner = vector(0, 0, 0);
        IterationOptions options =
                tight.progress((steps, residual) -> solver.cg(a, b, inner, tight.stepLimit(1)) != null);
        assertSame(
                inner,
                assertThrows(NotConvergedException.class, () -> solver.cg(a, b, options))
                        .lastIterate());
    }

    @Test
    void aResultClosesOnlyASolutionThatTheSolverMade() {
        DeviceArray own = vector(0, 0, 0);
        solver.cg(a, b, own).close();
        IterationResult made = solver.cg(a, b);
        made.close();
        assertEquals(List.of(true, false), List.of(own.isOpen(), made.x().isOpen()));
    }
}
