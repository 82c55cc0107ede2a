package culvert;

import static culvert.LambdaLaunches.launch;

import culvert.flat.KernelApi;
import java.util.Objects;

/** The methods of {@link DeviceStream} that run lambdas. */
abstract class StreamLambdas extends StreamFiles {
    private Boolean isOnHost;

    StreamLambdas(long handle, long stream, DeviceResource owner) {
        super(handle, stream, owner);
    }

    /**
     * Queues a lambda for each index below a count, in any order and at once. What it cannot do on a GPU is refused on
     * every device, before anything runs. An item that fails throws no later than the next wait.
     */
    public void forEach(int count, DeviceLambda.Item body) {
        launch(this, LambdaForm.ITEMS, 0, body, 1, 1, count);
    }

    /** The same over a grid. Neighbouring columns run side by side, so they should use neighbouring elements. */
    public void forEach(int rows, int columns, DeviceLambda.Item2D body) {
        launch(this, LambdaForm.ITEMS_2D, 0, body, 1, rows, columns);
    }

    /** The same over a grid with three axes. */
    public void forEach(int planes, int rows, int columns, DeviceLambda.Item3D body) {
        launch(this, LambdaForm.ITEMS_3D, 0, body, planes, rows, columns);
    }

    /** The same for a count of 64 bits. */
    public void forEach64(long count, DeviceLambda.Item64 body) {
        launch(this, LambdaForm.ITEMS_64, 0, body, 1, 1, count);
    }

    /** Queues a lambda for each of so many groups, of up to 1,024 threads each. Each size is compiled once. */
    public void forEachGroup(int groups, int size, DeviceLambda.Group body) {
        launch(this, LambdaForm.GROUPS, size, body, 1, 1, groups);
    }

    /** The same for a grid of groups. */
    public void forEachGroup(int rows, int columns, int size, DeviceLambda.Group body) {
        launch(this, LambdaForm.GROUPS_2D, size, body, 1, rows, columns);
    }

    /** The same for a grid of groups with three axes. */
    public void forEachGroup(int planes, int rows, int columns, int size, DeviceLambda.Group body) {
        launch(this, LambdaForm.GROUPS_3D, size, body, planes, rows, columns);
    }

    /** Adds up a term for each index below a count, and waits. A device gives the same bits on every run. */
    public double sum(int count, DeviceLambda.ItemToDouble term) {
        return doubles(LambdaForm.DOUBLES, count, 0, term, null);
    }

    /** The same for a count of 64 bits. */
    public double sum64(long count, DeviceLambda.Item64ToDouble term) {
        return doubles(LambdaForm.DOUBLES_64, count, 0, term, null);
    }

    /** The same for integers, whose sum wraps around. */
    public long sumLong(int count, DeviceLambda.ItemToLong term) {
        return longs(LambdaForm.LONGS, count, 0, term, null);
    }

    /** The same for integers and a count of 64 bits. */
    public long sumLong64(long count, DeviceLambda.LongMap term) {
        return longs(LambdaForm.LONGS_64, count, 0, term, null);
    }

    /**
     * Combines an initial value with a term for each index below a count, and waits. The operator must be associative.
     * It gets the terms in their order, and the initial value once.
     */
    public double reduce(
            int count, double initial, DeviceLambda.ItemToDouble term, DeviceLambda.DoubleOperator operator) {
        return doubles(LambdaForm.DOUBLES, count, initial, term, given(operator));
    }

    /** The same for a count of 64 bits. */
    public double reduce64(
            long count, double initial, DeviceLambda.Item64ToDouble term, DeviceLambda.DoubleOperator operator) {
        return doubles(LambdaForm.DOUBLES_64, count, initial, term, given(operator));
    }

    /** The same for integers. */
    public long reduceLong(int count, long initial, DeviceLambda.ItemToLong term, DeviceLambda.LongOperator operator) {
        return longs(LambdaForm.LONGS, count, initial, term, given(operator));
    }

    /** The same for integers and a count of 64 bits. */
    public long reduceLong64(long count, long initial, DeviceLambda.LongMap term, DeviceLambda.LongOperator operator) {
        return longs(LambdaForm.LONGS_64, count, initial, term, given(operator));
    }

    /** The same for records of numbers, such as the least value with its index. */
    @SuppressWarnings("unchecked")
    public <R extends Record> R reduceRecord(
            int count, R initial, DeviceLambda.ItemToRecord<R> term, DeviceLambda.RecordOperator<R> operator) {
        R total = Objects.requireNonNull(initial, "the initial value is null");
        for (Object piece :
                LambdaLaunches.reduce(this, LambdaForm.RECORDS, count, term, given(operator), initial.getClass())) {
            total = operator.apply(total, (R) piece);
        }
        return total;
    }

    /** The source of a lambda that has been launched: OpenCL C on an opencl device, and otherwise CUDA C++. */
    public String source(DeviceLambda lambda) {
        LambdaPlan plan = LambdaPlan.latest(lambda);
        return Calls.text(out -> KernelApi.lambdaSource(stream, plan.handle, out));
    }

    final boolean isOnHost() {
        if (isOnHost == null) {
            isOnHost = context().device().backend().equals("cpu");
        }
        return isOnHost;
    }

    private double doubles(
            LambdaForm form, long count, double initial, DeviceLambda term, DeviceLambda.DoubleOperator operator) {
        double total = initial;
        for (Object piece : LambdaLaunches.reduce(this, form, count, term, operator, double.class)) {
            total = operator != null ? operator.applyAsDouble(total, (Double) piece) : total + (Double) piece;
        }
        return total;
    }

    private long longs(
            LambdaForm form, long count, long initial, DeviceLambda term, DeviceLambda.LongOperator operator) {
        long total = initial;
        for (Object piece : LambdaLaunches.reduce(this, form, count, term, operator, long.class)) {
            total = operator != null ? operator.applyAsLong(total, (Long) piece) : total + (Long) piece;
        }
        return total;
    }

    private static <T> T given(T operator) {
        return Objects.requireNonNull(operator, "the operator is null");
    }
}
