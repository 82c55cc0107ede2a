package culvert;

import static culvert.Arguments.names;
import static culvert.Arguments.scalars;
import static culvert.Calls.check;

import culvert.flat.KernelApi;
import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Reductions of formulas, and operations along an axis, on one stream. A formula and its values are as for
 * {@link DeviceStream#map(String, Map)}, and are reduced in the same pass. A method that gives a {@code double} throws
 * {@link ArithmeticException} for an integer that it cannot hold exactly, which {@link #totalLong} gives.
 */
public final class ArrayMath {
    private final DeviceStream on;

    ArrayMath(DeviceStream on) {
        this.on = on;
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

    /**
     * Makes the slices of {@code x} along an axis that an integer array of any shape names. That shape takes the axis's
     * place. This and the methods below run on cuda and cpu.
     */
    public DeviceArray take(DeviceArray x, DeviceArray indices, int axis) {
        return take(x, indices, axis, MathOptions.DEFAULTS);
    }

    /** Makes those slices, with options. */
    public DeviceArray take(DeviceArray x, DeviceArray indices, int axis, MathOptions options) {
        return on.newArray(
                out -> KernelApi.take(on.stream, x.handle, indices.handle, axis, options.values.handle(), out));
    }

    /** Writes those slices to a given array. */
    public void take(DeviceArray x, DeviceArray indices, int axis, DeviceArray y) {
        take(x, indices, axis, y, MathOptions.DEFAULTS);
    }

    /** Writes those slices to a given array, with options. */
    public void take(DeviceArray x, DeviceArray indices, int axis, DeviceArray y, MathOptions options) {
        check(
                KernelApi.takeInto(on.stream, x.handle, indices.handle, axis, options.values.handle(), y.handle),
                on,
                x,
                indices,
                options,
                y);
    }

    /** Makes the vector 0, 1, 2 and so on. Its elements round to a floating-point type, but must all fit. */
    public DeviceArray arange(ElementType type, long count) {
        return on.newArray(out -> KernelApi.arange(on.stream, type.code, count, 0, out));
    }

    /** Numbers the elements of a given array of any shape in the same way, in row-major order. */
    public void arange(DeviceArray y) {
        check(KernelApi.arangeInto(on.stream, 0, y.handle), on, y);
    }

    /**
     * Makes the running sums along an axis. Their type has 64 bits for integers and bools, and is float32 for 16-bit
     * floats.
     */
    public DeviceArray cumsum(DeviceArray x, int axis) {
        return on.newArray(out -> KernelApi.cumsum(on.stream, x.handle, axis, 0, out));
    }

    /** Writes the running sums to a given array of that type. */
    public void cumsum(DeviceArray x, int axis, DeviceArray y) {
        check(KernelApi.cumsumInto(on.stream, x.handle, axis, 0, y.handle), on, x, y);
    }

    /**
     * Makes the {@code k} largest real elements along an axis, in order, and their indices. Of equal ones the first
     * comes first, and NaN counts as the largest.
     */
    public TopK topK(DeviceArray x, long k, int axis) {
        return topK(x, k, axis, MathOptions.DEFAULTS);
    }

    /** Makes those elements and their indices, with options. */
    public TopK topK(DeviceArray x, long k, int axis, MathOptions options) {
        long[] indices = new long[1];
        DeviceArray values =
                on.newArray(out -> KernelApi.topK(on.stream, x.handle, k, axis, options.values.handle(), out, indices));
        return new TopK(values, on.adopt(indices));
    }

    /** Writes those elements and their int64 indices to given arrays. */
    public void topK(DeviceArray x, long k, int axis, DeviceArray values, DeviceArray indices) {
        topK(x, k, axis, values, indices, MathOptions.DEFAULTS);
    }

    /** Writes those elements and their int64 indices to given arrays, with options. */
    public void topK(DeviceArray x, long k, int axis, DeviceArray values, DeviceArray indices, MathOptions options) {
        check(
                KernelApi.topKInto(
                        on.stream, x.handle, k, axis, options.values.handle(), values.handle, indices.handle),
                on,
                x,
                options,
                values,
                indices);
    }

    private Scalar totalScalar(Reduction reduction, String formula, Map<String, ?> values) {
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
        if (value.kind() != RuntimeApi.CULVERT_SCALAR_INTEGER && value.kind() != RuntimeApi.CULVERT_SCALAR_UNSIGNED) {
            throw new IllegalArgumentException("the result is no integer; use total or totalComplex");
        }
        return value.bits();
    }
}
