package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;
import culvert.RandomNumbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest extends InContext {
    private final Value dense = converted("double", new double[][] {{4, 1}, {1, 3}});
    private final Value b = vector("double", 6, 7);

    @Test
    void formulasMakeOrFillArrays() {
        Value doubled = call("MATH::map", "a * x + y", Map.of("a", 2, "x", dense, "y", b));
        assertHolds(doubled, 14, 9, 8, 13);
        Value row = doubled.getArrayElement(1);
        assertEquals(row, call("MATH::map", "x / 2", ProxyObject.fromMap(Map.of("x", b)), row));
        assertHolds(doubled, 14, 9, 3, 3.5);
        assertHolds(call("MATH::map", "x > 6", Map.of("x", doubled)), 1, 1, 0, 0);
        assertRaises("values.x is 'text'", () -> call("MATH::map", "x", Map.of("x", "text")));
        assertRaises("an object or a dictionary", () -> call("MATH::map", "x", b));
        assertRaises("sinn", () -> call("MATH::map", "sinn(x)", Map.of("x", b)));
    }

    @Test
    void reductionsGiveANumberOrDropAnAxis() {
        Map.of("sum", 9.0, "mean", 2.25, "min", 1.0, "max", 4.0, "argmin", 1.0, "argmax", 0.0)
                .forEach((name, expected) -> assertEquals(
                        expected, call("MATH::" + name, "x", Map.of("x", dense)).asDouble()));
        assertHolds(call("MATH::sum", "x^2", Map.of("x", dense), 1), 17, 10);
        assertEquals(
                Long.MAX_VALUE,
                call("MATH::sum", "x", Map.of("x", converted("long", List.of(Long.MAX_VALUE - 1, 1))))
                        .asLong());
    }

    @Test
    void aGeneratorGivesTheObjectLayersNumbers() {
        Value generator = eval("RANDOM::create(42, \"philox\")");
        try (DeviceContext gpu = DeviceContext.open(device)) {
            RandomNumbers random = gpu.random();
            DeviceRandom same = random.create(42);
            BiConsumer<Value, DeviceArray> match = (actual, expected) -> assertHolds(
                    actual, gpu.convert(expected, ElementType.FLOAT64).toDoubleArray());
            match.accept(
                    call("RANDOM::uniform", generator, eval("float[4]")), random.uniform(same, ElementType.FLOAT32, 4));
            match.accept(
                    call("RANDOM::normal", generator, 1, 2, eval("double[2][2]")),
                    random.normal(same, 1, 2, ElementType.FLOAT64, 4));
            match.accept(
                    call("RANDOM::logNormal", generator, 1, 2, eval("double[4]")),
                    random.logNormal(same, 1, 2, ElementType.FLOAT64, 4));
            match.accept(
                    call("RANDOM::poisson", generator, 9, eval("int[4]")),
                    random.poisson(same, 9, ElementType.INT32, 4));
            match.accept(
                    call("RANDOM::integers", generator, 1, 6, eval("long[4]")),
                    random.integers(same, 1, 6, ElementType.INT64, 4));
            call("RANDOM::seek", 100, generator);
            random.seek(100, same);
            match.accept(call("RANDOM::bits", generator, eval("int[4]")), random.bits(same, ElementType.INT32, 4));
        }
        assertEquals(104, call("RANDOM::offset", generator).asLong());
        assertRaises("what RANDOM::create gives", () -> call("RANDOM::uniform", b, b));
        generator.invokeMember("free");
        assertRaises("a generator has been freed", () -> call("RANDOM::uniform", generator, b));
    }

    @Test
    void everyKindOfMatrixIsSolved(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.mtx"),
                "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 3\n");
        List<Integer> columns = List.of(0, 1, 0, 1);
        List<Integer> values = List.of(4, 1, 1, 3);
        for (Value sparse : List.of(
                call("SPARSE::fromCoo", 2, 2, List.of(0, 0, 1, 1), columns, values),
                call("SPARSE::fromCsr", 2, 2, List.of(0, 2, 4), columns, values),
                call("SPARSE::fromDense", dense),
                call("SPARSE::read", file.toString()))) {
            assertEquals(4, sparse.getMember("entries").asInt());
            assertHolds(call("SPARSE::toDense", sparse), 4, 1, 1, 3);
            assertHolds(call("SPARSE::multiply", sparse, b), 31, 27);
            assertHolds(call("SOLVER::solve", sparse, b), 1, 2);
        }
        Value single = call("SPARSE::fromCoo", 1, 1, List.of(0), List.of(0), vector("float", 4));
        assertHolds(call("SOLVER::solve", single, vector("float", 2)), 0.5);
        Value factors = call("SOLVER::factor", dense, "lu");
        assertEquals("lu", factors.getMember("method").asString());
        assertHolds(call("SOLVER::solve", factors, b, eval("double[2]")), 1, 2);
    }

    @Test
    void iterativeSolversTakeOptions() {
        Value sparse = call("SPARSE::fromDense", dense);
        for (String method : List.of("cg", "bicgstab", "gmres")) {
            Value result = call("SOLVER::" + method, sparse, b, Map.of("tolerance", 1e-12, "preconditioner", "ilu0"));
            assertHolds(result.getMember("x"), 1, 2);
            assertEquals(1, result.getMember("steps").asInt());
            assertTrue(result.getMember("residual").asDouble() <= 1e-12);
        }
        Value failure = assertRaises("limit", () -> call("SOLVER::cg", sparse, b, Map.of("stepLimit", 1)))
                .getGuestObject();
        assertEquals("NOT_CONVERGED", failure.getMember("status").asString());
        assertRaises("options.tol is", () -> call("SOLVER::cg", sparse, b, Map.of("tol", 1)));
        assertRaises("must be a sparse matrix", () -> call("SOLVER::cg", dense, b));
    }

    @Test
    void denseAlgebraGivesItsParts() {
        Value diagonal = converted("double", new double[][] {{-2, 0}, {0, 5}});
        assertHolds(call("SOLVER::inverse", diagonal), -0.5, 0, 0, 0.2);
        assertEquals(11, call("SOLVER::determinant", dense).asDouble(), 1e-12);
        assertHolds(call("SOLVER::svd", diagonal).getMember("s"), 5, 2);
        assertHolds(call("SOLVER::eigh", diagonal).getMember("values"), -2, 5);
        assertHolds(
                call("SOLVER::leastSquares", converted("double", new int[][] {{1}, {1}}), b)
                        .getMember("x"),
                6.5);
    }

    @Test
    void aLibraryFailureCarriesItsCause() {
        Value failure = assertRaises("singular", () -> call("SOLVER::solve", eval("double[2][2]"), b))
                .getGuestObject();
        assertEquals("SINGULAR", failure.getMember("status").asString());
        assertRaises("rowIndices[0] is -1", () -> call("SPARSE::fromCoo", 1, 1, List.of(-1), List.of(0), List.of(1)));
    }
}
