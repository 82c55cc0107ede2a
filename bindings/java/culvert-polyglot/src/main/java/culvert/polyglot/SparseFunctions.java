package culvert.polyglot;

import culvert.ElementType;
import culvert.HostData;
import culvert.Sparse;
import culvert.SparseMatrix;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;

/** {@code SPARSE::}, which makes the matrices that the solvers take. */
final class SparseFunctions {
    private interface Construction {
        SparseMatrix make(
                Sparse sparse,
                long rows,
                long columns,
                HostData first,
                HostData second,
                HostData values,
                ElementType type);
    }

    private final Session session;

    SparseFunctions(Session session) {
        this.session = session;
    }

    static SparseMatrix matrix(Given given) {
        return GuestResource.find(given, SparseMatrix.class).orElseThrow(() -> given.mustBe("a sparse matrix"));
    }

    void declare(Members members) {
        members.function("fromCoo(rows, columns, rowIndices, columnIndices, values)", fromLists(Sparse::fromCoo));
        members.function("fromCsr(rows, columns, offsets, columnIndices, values)", fromLists(Sparse::fromCsr));
        members.function(
                "fromDense(dense)",
                session.working((call, work) -> held(work, work.gpu().sparse().fromDense(work.shaped(call.get(0))))));
        members.function(
                "read(file)",
                session.working((call, work) -> held(
                        work,
                        work.gpu()
                                .readSparse(
                                        Path.of(session.readableFile(call.get(0))
                                                .getAbsoluteFile()
                                                .getPath()),
                                        ElementType.FLOAT64))));
        members.function(
                "toDense(a)",
                session.working((call, work) -> work.result(work.gpu().sparse().toDense(matrix(call.get(0))))));
        members.function(
                "multiply(a, x)",
                session.working((call, work) ->
                        work.result(work.gpu().sparse().multiply(matrix(call.get(0)), work.shaped(call.get(1))))));
    }

    private Function<Call, Object> fromLists(Construction construction) {
        return session.working((call, work) -> {
            Given given = call.get(4);
            double[] values = given.elements().mapToDouble(Given::asDouble).toArray();
            boolean single = given.value() instanceof GuestArray array && array.type() == ArrayType.FLOAT;
            return held(
                    work,
                    construction.make(
                            work.gpu().sparse(),
                            call.get(0).asCount(),
                            call.get(1).asCount(),
                            indices(call.get(2)),
                            indices(call.get(3)),
                            single ? HostData.of(narrowed(values)) : HostData.of(values),
                            single ? ElementType.FLOAT32 : ElementType.FLOAT64));
        });
    }

    private static HostData indices(Given list) {
        return HostData.of(list.elements()
                .mapToInt(index -> (int) index.asLong(0, Integer.MAX_VALUE))
                .toArray());
    }

    private static float[] narrowed(double[] values) {
        float[] narrow = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            narrow[i] = (float) values[i];
        }
        return narrow;
    }

    private static GuestResource held(Work work, SparseMatrix matrix) {
        return new GuestResource(
                work.lane(),
                matrix,
                "a sparse matrix",
                Map.of("rows", matrix.rows(), "columns", matrix.columns(), "entries", matrix.entries()));
    }
}
