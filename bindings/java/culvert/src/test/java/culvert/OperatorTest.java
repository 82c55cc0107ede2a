package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import culvert.flat.SolverApi;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class OperatorTest extends OnDevice {
    private final Solver solver = gpu.solver();
    private final DeviceArray weights = vector(1, 2, 4);
    private final SparseMatrix stored = gpu.sparse().fromDiagonal(weights);
    private final LinearOperator scaling =
            LinearOperator.of(ElementType.FLOAT64, 3, (x, y) -> y.assign(x.multiply(weights)));
    private final LinearOperator inverse =
            LinearOperator.of(ElementType.FLOAT64, 3, (x, y) -> y.assign(x.divide(weights)));
    private final DeviceArray b = vector(1, 4, 12);

    @Test
    void everyMethodTakesFunctions() {
        IterationOptions options = new IterationOptions().preconditionWith(inverse);
        for (IterationResult result : List.of(
                solver.cg(scaling, b, options),
                solver.minres(scaling, b, options),
                solver.bicgstab(scaling, b, options),
                solver.gmres(scaling, b, options),
                solver.fgmres(stored, b, options))) {
            assertHolds(result.x(), 1, 2, 3);
            assertEquals(1, result.steps());
        }
        assertHolds(
                solver.cg(scaling, gpu.upload(new double[] {1, 2, 2, 4, 4, 8}, 3, 2))
                        .x(),
                1,
                2,
                1,
                2,
                1,
                2);
        LinearOperator repeat =
                LinearOperator.of(ElementType.FLOAT64, 3, 1, (x, y) -> y.assign(x), (x, y) -> y.assign(x.sum()));
        assertHolds(solver.lsmr(repeat, vector(1, 2, 6)).x(), 3);
        assertHolds(solver.svds(repeat, 1).s(), Math.sqrt(3));
        assertThrows(
                IllegalArgumentException.class,
                () -> solver.cg(stored, b, options.preconditioner(solver.preconditioner(solver.factor(stored)))));
    }

    @Test
    void whatAFunctionMakesOrIsLentClosesWhenItReturns() {
        List<DeviceResource> seen = new ArrayList<>();
        solver.cg(
                LinearOperator.of(ElementType.FLOAT64, 3, (x, y) -> {
                    DeviceArray doubled = x.multiply(2).eval();
                    seen.addAll(List.of(x, y, doubled));
                    Reaper.collect();
                    y.assign(doubled);
                }),
                b);
        assertFalse(seen.isEmpty() || seen.stream().anyMatch(DeviceResource::isOpen));
        assertEquals(0, gpu.count(ResourceKind.OPERATOR));
    }

    @Test
    void aFunctionsExceptionReachesTheCallerAsItself() {
        AssertionError thrown = new AssertionError();
        LinearOperator failing = LinearOperator.of(ElementType.FLOAT64, 3, (x, y) -> {
            throw thrown;
        });
        List<Executable> calls = List.of(
                () -> solver.cg(failing, b),
                () -> solver.gmres(
                        stored,
                        b,
                        new IterationOptions().preconditionWith(failing).progress((steps, residual) -> true)),
                () -> solver.eigsh(stored, 1, Spectrum.SMALLEST, new EigenOptions().mass(failing)),
                () -> solver.svds(failing, 1));
        long before = gpu.count(ResourceKind.ARRAY);
        for (boolean throwing : List.of(false, true)) {
            SolverApi.setExceptionsEnabled(throwing);
            calls.forEach(call -> assertSame(thrown, assertThrows(AssertionError.class, call)));
        }
        assertEquals(List.of(before, 0L), List.of(gpu.count(ResourceKind.ARRAY), gpu.count(ResourceKind.OPERATOR)));
        assertHolds(solver.cg(scaling, b).x(), 1, 2, 3);
    }

    @Test
    void eigenpairsComeWithTheirResidualsAndCloseTogether() {
        Eigenpairs found = solver.eigsh(scaling, 2, Spectrum.LARGEST, new EigenOptions().mass(inverse));
        assertHolds(found.values(), 4, 16);
        assertTrue(found.residuals().max().item() < 1e-13);
        found.close();
        assertFalse(found.values().isOpen()
                || found.vectors().isOpen()
                || found.residuals().isOpen());
        assertHolds(
                solver.eigsh(stored, 1, Spectrum.NEAREST, new EigenOptions().shift(2.4))
                        .values(),
                2);
    }

    @Test
    void optionsKeepTheirArraysAliveAndAPreconditionerReportsItsLevels() {
        PreconditionerOptions options = new PreconditionerOptions().nearNullSpace(vector(1, 1, 1));
        Reaper.collect();
        Preconditioner m = solver.preconditioner(stored, PreconditionerKind.AMG, options);
        assertEquals(List.of(new PreconditionerLevel(3, 3)), m.levels());
        assertEquals(1, m.complexity());
    }
}
