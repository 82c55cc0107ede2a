package culvert;

import static culvert.Arguments.names;
import static culvert.Arguments.scalars;
import static culvert.Calls.check;

import culvert.flat.KernelApi;
import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reductions of formulas, and operations along an axis, on one stream. A formula and its values are as for
 * {@link DeviceStream#map(String, Map)}, and are reduced in the same pass. A method that gives a {@code double} throws
 * {@link ArithmeticException} for an integer that it cannot hold exactly, which {@link #totalLong} gives.
 */
public final class ArrayMath extends ArrayMathForwarders {
    ArrayMath(DeviceStream on) {
        super(on);
    }

    /** Waits for the sum of a real formula's values. */
    public double sum(String formula, Map<String, ?> values) {
        return total(Reduction.SUM, formula, values);
    }

    /** Waits for the mean of a real formula's values. */
    public double mean(String formula, Map<String, ?> values) {
        return total(Reduction.MEAN, formula, values);
    }

    /** Waits for the least of a formula's values, or NaN if there is one. */
    public double min(String formula, Map<String, ?> values) {
        return total(Reduction.MIN, formula, values);
    }

    /** Waits for the greatest of a formula's values, or NaN if there is one. */
    public double max(String formula, Map<String, ?> values) {
        return total(Reduction.MAX, formula, values);
    }

    /** Waits for the row-major index of the first least value, or of the first NaN. */
    public long argmin(String formula, Map<String, ?> values) {
        return totalLong(Reduction.ARGMIN, formula, values);
    }

    /** Waits for the row-major index of the first greatest value, or of the first NaN. */
    public long argmax(String formula, Map<String, ?> values) {
        return totalLong(Reduction.ARGMAX, formula, values);
    }

    /** {@link #sum(String, Map)} of one array. */
    public double sum(DeviceArray x) {
        return sum("x", Map.of("x", x));
    }

    /** {@link #mean(String, Map)} of one array. */
    public double mean(DeviceArray x) {
        return mean("x", Map.of("x", x));
    }

    /** {@link #min(String, Map)} of one array. */
    public double min(DeviceArray x) {
        return min("x", Map.of("x", x));
    }

    /** {@link #max(String, Map)} of one array. */
    public double max(DeviceArray x) {
        return max("x", Map.of("x", x));
    }

    /** {@link #argmin(String, Map)} of one array. */
    public long argmin(DeviceArray x) {
        return argmin("x", Map.of("x", x));
    }

    /** {@link #argmax(String, Map)} of one array. */
    public long argmax(DeviceArray x) {
        return argmax("x", Map.of("x", x));
    }

    /** Waits for a real reduction over everything. */
    public double total(Reduction reduction, String formula, Map<String, ?> values) {
        return real(totalScalar(reduction, formula, values));
    }

    /** {@link #total}, blocking no thread. */
    public CompletableFuture<Double> totalAsync(Reduction reduction, String formula, Map<String, ?> values) {
        return later(reduction, formula, values, ArrayMath::real);
    }

    /** Waits for an index or an integer reduction over everything, exactly. A uint64 comes as its bits. */
    public long totalLong(Reduction reduction, String formula, Map<String, ?> values) {
        return integer(totalScalar(reduction, formula, values));
    }

    /** {@link #totalLong}, blocking no thread. */
    public CompletableFuture<Long> totalLongAsync(Reduction reduction, String formula, Map<String, ?> values) {
        return later(reduction, formula, values, ArrayMath::integer);
    }

    /** Waits for any reduction over everything. */
    public ComplexNumber totalComplex(Reduction reduction, String formula, Map<String, ?> values) {
        return complex(totalScalar(reduction, formula, values));
    }

    /** {@link #totalComplex}, blocking no thread. */
    public CompletableFuture<ComplexNumber> totalComplexAsync(
            Reduction reduction, String formula, Map<String, ?> values) {
        return later(reduction, formula, values, ArrayMath::complex);
    }

    /** Makes a reduction over everything, with no axes, and does not wait. */
    public DeviceArray reduce(Reduction reduction, String formula, Map<String, ?> values) {
        return reduce(reduction, formula, values, MathOptions.DEFAULTS);
    }

    /** Makes a reduction along an axis, or of another type. */
    public DeviceArray reduce(Reduction reduction, String formula, Map<String, ?> values, MathOptions options) {
        return on.newArray(out -> KernelApi.reduce(
                on.stream, reduction.code, formula, names(values), scalars(values), options.values.handle(), out));
    }

    /** Leaves a reduction over everything in a one-element array of any type, and does not wait. */
    public void reduce(Reduction reduction, String formula, Map<String, ?> values, DeviceArray result) {
        reduce(reduction, formula, values, result, MathOptions.DEFAULTS);
    }

    /** Writes a reduction along an axis to an array of any type. */
    public void reduce(
            Reduction reduction, String formula, Map<String, ?> values, DeviceArray result, MathOptions options) {
        check(
                KernelApi.reduceInto(
                        on.stream,
                        reduction.code,
                        formula,
                        names(values),
                        scalars(values),
                        options.values.handle(),
                        result.handle),
                on,
                values,
                options,
                result);
    }

    /** The shape over which some shapes repeat. */
    public static long[] broadcastShapes(long[]... shapes) {
        return Stream.of(shapes)
                .reduce(
                        new long[0],
                        (a, b) -> Calls.integers(
                                Math.max(a.length, b.length), out -> RuntimeApi.broadcastShapes(a, b, out)));
    }

    /** The values of each, repeated over the shape that they have together. */
    public static List<ArrayExpression> broadcastArrays(ArrayOperand... arrays) {
        long[] shape =
                broadcastShapes(Stream.of(arrays).map(ArrayOperand::shape).toArray(long[][]::new));
        return Stream.of(arrays).map(array -> array.broadcastTo(shape)).toList();
    }

    /**
     * Each coordinate of the grid that some vectors span. The first runs across and the second down, as in a picture.
     */
    public List<ArrayExpression> meshgrid(ArrayOperand... vectors) {
        return meshgrid(List.of(vectors), false);
    }

    /** Each coordinate of such a grid. With matrix indexing, the vectors lie along the axes in their order. */
    public List<ArrayExpression> meshgrid(List<? extends ArrayOperand> vectors, boolean matrixIndexing) {
        return IntStream.range(0, vectors.size())
                .mapToObj(which -> ArrayOperand.expression(
                        on.context(),
                        out -> KernelApi.meshgrid(on.stream, Calls.handles(vectors), which, matrixIndexing, out)))
                .toList();
    }

    /** {@link #einsum(String, List)}, with the arrays one by one. */
    public DeviceArray einsum(String subscripts, ArrayOperand... arrays) {
        return einsum(subscripts, List.of(arrays));
    }

    /** Makes an array of the values of each, in one pass if they have one shape. */
    public List<DeviceArray> evalAll(ArrayOperand... values) {
        List<DeviceArray> arrays =
                Stream.of(values).map(it -> on.allocate(it.type(), it.shape())).toList();
        assignAll(List.of(values), arrays);
        return arrays;
    }

    private Scalar totalScalar(Reduction reduction, String formula, Map<String, ?> values) {
        if (Waits.holdCarrier(on)) {
            return Waits.aside(() -> totalScalar(reduction, formula, values));
        }
        Scalar[] result = new Scalar[1];
        check(
                KernelApi.total(on.stream, reduction.code, formula, names(values), scalars(values), 0, result),
                on,
                values);
        return result[0];
    }

    private <T> CompletableFuture<T> later(
            Reduction reduction, String formula, Map<String, ?> values, Function<Scalar, T> convert) {
        return Futures.ofScalar(
                callback -> KernelApi.totalAsync(
                        on.stream, reduction.code, formula, names(values), scalars(values), 0, callback),
                convert);
    }

    private static double real(Scalar value) {
        if (value.kind() == RuntimeApi.CULVERT_SCALAR_COMPLEX) {
            throw new IllegalArgumentException("the result is complex; use totalComplex");
        }
        return complex(value).real();
    }

    private static ComplexNumber complex(Scalar value) {
        return ComplexNumber.of(value, "totalLong");
    }

    private static long integer(Scalar value) {
        return Scalars.integer(value, "the result is no integer; use total or totalComplex");
    }
}
