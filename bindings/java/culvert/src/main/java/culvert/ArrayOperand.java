package culvert;

import static culvert.Calls.check;

import culvert.flat.KernelApi;
import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * An array or an expression. A method that gives an {@link ArrayExpression} runs nothing, and one that gives a
 * {@link DeviceArray} queues its work. Either result belongs to the innermost scope that this thread has open on the
 * device, or else to this one's context.
 *
 * <pre>{@code
 * DeviceArray z = x.subtract(x.mean(0)).divide(x.std(0)).eval();
 * }</pre>
 */
public abstract sealed class ArrayOperand extends ArrayOperandForwarders permits DeviceArray, ArrayExpression {
    ArrayOperand(long handle, DeviceResource owner) {
        super(handle, owner);
    }

    /** Its device. */
    public Device device() {
        return Device.from(out -> RuntimeApi.arrayDevice(handle, out));
    }

    /** The type of its elements. */
    public ElementType type() {
        return ElementType.of(property(RuntimeApi.CULVERT_ARRAY_TYPE));
    }

    /** The number of axes. */
    public int rank() {
        return (int) property(RuntimeApi.CULVERT_ARRAY_RANK);
    }

    /** The number of elements. */
    public long size() {
        return property(RuntimeApi.CULVERT_ARRAY_SIZE);
    }

    /** The number of elements along an axis. */
    public long extent(int axis) {
        return Calls.integer(out -> RuntimeApi.arrayExtent(handle, axis, out));
    }

    /** The number of elements along each axis. */
    public long[] shape() {
        return IntStream.range(0, rank()).mapToLong(this::extent).toArray();
    }

    /** The values in another type. They saturate in an integer type, where NaN gives 0. */
    public ArrayExpression cast(ElementType type) {
        DeviceContext on = worker();
        return expression(on, out -> KernelApi.cast(on.stream, handle, type.code, out));
    }

    /** The values repeated over a shape that they fit. */
    public ArrayExpression broadcastTo(long... shape) {
        DeviceContext on = worker();
        return expression(on, out -> KernelApi.broadcastTo(on.stream, handle, shape, out));
    }

    /** Each run of so many neighbours along an axis, on a new last axis. */
    public ArrayExpression slidingWindows(long length, int axis) {
        DeviceContext on = worker();
        return expression(on, out -> KernelApi.slidingWindows(on.stream, handle, length, axis, out));
    }

    /**
     * A lambda of each value, which on a GPU is part of the expression's one kernel. It computes in doubles. The result
     * keeps a floating-point type, and is float64 for any other.
     */
    public ArrayExpression map(DeviceLambda.DoubleMap function) {
        return keepingPrecision(
                LambdaLaunches.map(worker(), LambdaForm.DOUBLE_MAP, ElementType.FLOAT64, function, this), this);
    }

    /** The same of two values, whose shapes must fit together. */
    public ArrayExpression map(ArrayOperand other, DeviceLambda.DoubleOperator function) {
        return keepingPrecision(
                LambdaLaunches.map(worker(), LambdaForm.DOUBLE_ZIP, ElementType.FLOAT64, function, this, other), other);
    }

    /** A lambda of each value, which is first cast to float32. */
    public ArrayExpression mapFloat(DeviceLambda.FloatMap function) {
        return LambdaLaunches.map(worker(), LambdaForm.FLOAT_MAP, ElementType.FLOAT32, function, this);
    }

    /** The same of two values, whose shapes must fit together. */
    public ArrayExpression mapFloat(ArrayOperand other, DeviceLambda.FloatOperator function) {
        return LambdaLaunches.map(worker(), LambdaForm.FLOAT_ZIP, ElementType.FLOAT32, function, this, other);
    }

    /** A lambda of each value, which is first cast to int32. */
    public ArrayExpression mapInt(DeviceLambda.IntMap function) {
        return LambdaLaunches.map(worker(), LambdaForm.INT_MAP, ElementType.INT32, function, this);
    }

    /** The same of two values, whose shapes must fit together. */
    public ArrayExpression mapInt(ArrayOperand other, DeviceLambda.IntOperator function) {
        return LambdaLaunches.map(worker(), LambdaForm.INT_ZIP, ElementType.INT32, function, this, other);
    }

    /** A lambda of each value, which is first cast to int64. */
    public ArrayExpression mapLong(DeviceLambda.LongMap function) {
        return LambdaLaunches.map(worker(), LambdaForm.LONG_MAP, ElementType.INT64, function, this);
    }

    /** The same of two values, whose shapes must fit together. */
    public ArrayExpression mapLong(ArrayOperand other, DeviceLambda.LongOperator function) {
        return LambdaLaunches.map(worker(), LambdaForm.LONG_ZIP, ElementType.INT64, function, this, other);
    }

    /** Makes a new row-major array of the values, in one pass. */
    public DeviceArray eval() {
        DeviceContext on = worker();
        return on.newArray(out -> KernelApi.evaluate(on.stream, handle, out));
    }

    /** Makes an array of this type and shape, whose elements are not yet set. */
    public DeviceArray emptyLike() {
        return worker().allocate(type(), shape());
    }

    /** Makes an array of zeros, of this type and shape. */
    public DeviceArray zerosLike() {
        return fullLike(0);
    }

    /** Makes an array of ones, of this type and shape. */
    public DeviceArray onesLike() {
        return fullLike(1);
    }

    /** Makes an array of one number, of this type and shape. */
    public DeviceArray fullLike(double value) {
        return worker().full(type(), shape(), value);
    }

    /** Makes an array of one integer, of this type and shape. */
    public DeviceArray fullLike(long value) {
        return worker().full(type(), shape(), value);
    }

    /** Waits for the only element, which is real. An integer that a double cannot hold exactly is refused. */
    public double item() {
        Scalar value = onlyElement();
        Scalars.real(value, "the element is complex; use itemComplex");
        return ComplexNumber.of(value, "itemLong").real();
    }

    /** Waits for the only element, which is an integer or a bool. A uint64 comes as its bits. */
    public long itemLong() {
        return Scalars.integer(onlyElement(), "the element is no integer; use item or itemComplex");
    }

    /** Waits for the only element, which is an integer or a bool, and tells whether it is not zero. */
    public boolean itemBoolean() {
        return itemLong() != 0;
    }

    /** Waits for the only element, of any type. */
    public ComplexNumber itemComplex() {
        return ComplexNumber.of(onlyElement(), "itemLong");
    }

    /** Shows the shape, the type, the device and the values, for which it waits. It never throws. */
    @Override
    public String toString() {
        String name = getClass().getSimpleName();
        String head;
        try {
            head = name + " " + Arrays.toString(shape()) + " " + type() + " on " + device();
        } catch (CulvertException closed) {
            return "closed " + name;
        }
        try {
            return head + "\n" + Calls.text(out -> KernelApi.format(context().stream, handle, out));
        } catch (CulvertException refusal) {
            return head + " (no values: " + refusal.getMessage() + ")";
        }
    }

    @Override
    final DeviceContext worker() {
        return Scopes.innermostFor(context());
    }

    @Override
    final ArrayExpression apply(ElementFunction function, Object... operands) {
        DeviceContext on = worker();
        return expression(on, out -> KernelApi.apply(on.stream, function.code, Arguments.of(operands).scalars, out));
    }

    @Override
    final DeviceArray reduce(Reduction reduction, long[] axes, MathOptions options) {
        DeviceContext on = worker();
        return on.newArray(
                out -> KernelApi.reduceAxes(on.stream, reduction.code, handle, axes, options.values.handle(), out));
    }

    final long property(int key) {
        return Calls.integer(out -> RuntimeApi.arrayInteger(handle, key, out));
    }

    static ArrayExpression expression(DeviceContext on, ToIntFunction<long[]> call) {
        return new ArrayExpression(Calls.newHandle(call), on);
    }

    private ArrayExpression keepingPrecision(ArrayExpression doubles, ArrayOperand other) {
        ElementType type = type();
        boolean isNarrow = type == ElementType.FLOAT32 || type == ElementType.FLOAT16 || type == ElementType.BFLOAT16;
        if (!isNarrow || other.type() != type) {
            return doubles;
        }
        try (doubles) {
            return doubles.cast(type);
        }
    }

    private Scalar onlyElement() {
        return onlyElement(worker());
    }

    private Scalar onlyElement(DeviceContext on) {
        if (Waits.holdCarrier(on)) {
            return Waits.aside(() -> onlyElement(on));
        }
        Scalar[] value = new Scalar[1];
        check(KernelApi.item(on.stream, handle, value), on, this);
        return value[0];
    }
}
