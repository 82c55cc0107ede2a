package culvert.polyglot;

import culvert.DeviceArray;
import culvert.Eigensystem;
import culvert.Factorization;
import culvert.IterationOptions;
import culvert.IterationResult;
import culvert.IterativeMethod;
import culvert.LeastSquares;
import culvert.PreconditionerKind;
import culvert.Solver;
import culvert.SolverMethod;
import culvert.SolverOptions;
import culvert.SparseMatrix;
import culvert.Svd;
import java.util.Locale;
import java.util.Map;

/** {@code SOLVER::}, the direct and iterative solvers and dense algebra. */
final class SolverFunctions {
    private final Session session;

    SolverFunctions(Session session) {
        this.session = session;
    }

    void declare(Members members) {
        members.function("factor(a, method?)", session.working((call, work) -> {
            Factorization factors = factor(
                    work, call.get(0), call.has(1) ? call.get(1).asChoice(SolverMethod.values()) : SolverMethod.AUTO);
            return new GuestResource(
                    work.lane(),
                    factors,
                    "a factorization",
                    Map.of(
                            "method",
                            factors.method().name().toLowerCase(Locale.ROOT),
                            "reciprocalCondition",
                            factors.reciprocalCondition()));
        }));
        members.function("solve(a, b, x?)", session.working(SolverFunctions::solve));
        for (IterativeMethod method : IterativeMethod.values()) {
            members.function(
                    method.name().toLowerCase(Locale.ROOT) + "(a, b, options?)",
                    session.working((call, work) -> iterate(method, call, work)));
        }
        members.function("leastSquares(a, b)", session.working((call, work) -> {
            LeastSquares fit = work.gpu().solver().leastSquares(work.shaped(call.get(0)), work.shaped(call.get(1)));
            return GuestRecord.of("a least-squares solution", Map.of("x", work.result(fit.x()), "rank", fit.rank()));
        }));
        members.function(
                "inverse(a)",
                session.working((call, work) -> work.result(work.gpu().solver().inverse(work.shaped(call.get(0))))));
        members.function(
                "determinant(a)",
                session.working((call, work) -> work.gpu().solver().determinant(work.shaped(call.get(0)))));
        members.function("svd(a)", session.working((call, work) -> {
            try (Svd svd = work.gpu().solver().svd(work.shaped(call.get(0)))) {
                return GuestRecord.of(
                        "a singular value decomposition",
                        Map.of("u", work.result(svd.u()), "s", work.result(svd.s()), "vh", work.result(svd.vh())));
            }
        }));
        members.function("eigh(a)", session.working((call, work) -> {
            try (Eigensystem system = work.gpu().solver().eigh(work.shaped(call.get(0)))) {
                return GuestRecord.of(
                        "an eigensystem",
                        Map.of("values", work.result(system.values()), "vectors", work.result(system.vectors())));
            }
        }));
    }

    private static Factorization factor(Work work, Given a, SolverMethod method) {
        Solver solver = work.gpu().solver();
        return GuestResource.find(a, SparseMatrix.class)
                .map(sparse -> solver.factor(sparse, method, new SolverOptions()))
                .orElseGet(() -> solver.factor(work.shaped(a), method, new SolverOptions()));
    }

    private static Object solve(Call call, Work work) {
        DeviceArray b = work.shaped(call.get(1));
        Factorization factors = GuestResource.find(call.get(0), Factorization.class)
                .orElseGet(() -> work.temporary(factor(work, call.get(0), SolverMethod.AUTO)));
        if (!call.has(2)) {
            return work.result(work.gpu().solver().solve(factors, b));
        }
        work.gpu().solver().solve(factors, b, work.shaped(call.get(2)));
        return call.get(2).value();
    }

    private static Object iterate(IterativeMethod method, Call call, Work work) {
        SparseMatrix a = SparseFunctions.matrix(call.get(0));
        DeviceArray b = work.shaped(call.get(1));
        Solver solver = work.gpu().solver();
        IterationOptions options = new IterationOptions();
        for (Map.Entry<String, Given> option :
                (call.has(2) ? call.get(2).entries() : Map.<String, Given>of()).entrySet()) {
            Given value = option.getValue();
            options = switch (option.getKey()) {
                case "tolerance" -> options.tolerance(value.asDouble());
                case "stepLimit" -> options.stepLimit(value.asCount());
                case "restart" -> options.restart((int) value.asLong(1, Integer.MAX_VALUE));
                case "preconditioner" ->
                    options.preconditioner(
                            work.temporary(solver.preconditioner(a, value.asChoice(PreconditionerKind.values()))));
                default -> throw value.refusal("the only options are tolerance, stepLimit, restart and preconditioner");
            };
        }
        // A solve that gives up would otherwise leave its last iterate to the garbage collector.
        long[] shape = b.rank() == 2 ? new long[] {a.columns(), b.extent(1)} : new long[] {a.columns()};
        DeviceArray x = work.temporary(work.gpu().allocate(b.type(), shape));
        IterationResult result = solver.iterate(method, a, b, x, options);
        return GuestRecord.of(
                "an iterative solution",
                Map.of("x", work.result(x), "steps", result.steps(), "residual", result.residual()));
    }
}
