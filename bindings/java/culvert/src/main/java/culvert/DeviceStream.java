package culvert;

import static culvert.Calls.check;
import static culvert.Calls.newHandle;

import culvert.flat.KernelApi;
import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * An in-order queue of work on one device. What it makes belongs to its context. Work on different streams overlaps,
 * unless it touches the same memory: then Culvert orders it. An output may overlap an input.
 */
public sealed class DeviceStream extends StreamTasks permits DeviceContext {
    private final Blas blas = new Blas(this);
    private final Sparse sparse = new Sparse(this);
    private final Solver solver = new Solver(this);
    private final RandomNumbers random = new RandomNumbers(this);
    private final Dnn dnn = new Dnn(this);
    private final Fourier fourier = new Fourier(this);
    private final ArrayMath math = new ArrayMath(this);

    DeviceStream(long handle, long stream, DeviceResource owner) {
        super(handle, stream, owner);
    }

    /** The stream's handle in the flat layer. For a context, that is its own stream's. */
    public long streamHandle() {
        return stream;
    }

    /** The device that does its work. */
    public Device device() {
        return context().device();
    }

    /** Vector and matrix arithmetic on this stream. */
    public Blas blas() {
        return blas;
    }

    /** Sparse matrices on this stream. */
    public Sparse sparse() {
        return sparse;
    }

    /** Direct and iterative solvers, and dense algebra, on this stream. */
    public Solver solver() {
        return solver;
    }

    /** Random numbers on this stream. */
    public RandomNumbers random() {
        return random;
    }

    /** The layers of neural networks on this stream. */
    public Dnn dnn() {
        return dnn;
    }

    /** Fourier transforms on this stream. */
    public Fourier fourier() {
        return fourier;
    }

    /** Reductions of formulas, and operations along an axis, on this stream. */
    public ArrayMath math() {
        return math;
    }

    /** Exchanges with other libraries on this stream. */
    public Interop interop() {
        return new Interop(this);
    }

    /** Waits until the work queued so far is done. */
    public void synchronize() {
        if (Waits.holdCarrier()) {
            Waits.runAside(this::synchronize);
            return;
        }
        check(RuntimeApi.streamSynchronize(stream), this, null);
    }

    /** Completes once the work queued so far is done. No thread waits meanwhile. */
    public CompletableFuture<Void> completion() {
        return Futures.of(callback -> RuntimeApi.streamOnCompletion(stream, callback), () -> null);
    }

    /** Makes an event that happens when the work queued so far is done. */
    public DeviceEvent recordEvent() {
        return new DeviceEvent(newHandle(out -> RuntimeApi.eventRecord(stream, out)), context());
    }

    /** Makes later work wait for an event. The call itself waits only for an event of another device. */
    public void waitFor(DeviceEvent event) {
        check(RuntimeApi.streamWaitFor(stream, event.handle), this, event);
    }

    /**
     * Opens a child context on this same stream, to own a loop's temporaries. While it is this thread's innermost, it
     * also owns the results and views that the methods of arrays make. {@link DeviceContext#keep} saves one.
     */
    public DeviceContext scope() {
        return Scopes.enter(new DeviceContext(newHandle(out -> RuntimeApi.contextOpenScope(stream, out)), context()));
    }

    /**
     * Records the calls that {@code work} makes on this stream, in place of running them. Transfers, results for the
     * host, waits, events, solvers and other threads' calls are refused meanwhile.
     */
    public DeviceGraph record(Runnable work) {
        check(RuntimeApi.graphBegin(stream, 0), this, null);
        try {
            Waits.whileRecording(work);
        } catch (Throwable failure) {
            if (isOpen()) {
                RuntimeApi.graphCancel(stream);
            }
            throw failure;
        }
        return new DeviceGraph(Calls.integer(out -> RuntimeApi.graphEnd(stream, out)), context());
    }

    /** Names the work that is queued on this stream until the label is closed, for profiles and for Nsight. */
    public DeviceLabel label(String name) {
        return new DeviceLabel(newHandle(out -> RuntimeApi.labelOpen(stream, name, out)), context());
    }

    /** Queues a graph's work. Scalars that were given as arrays are read again. */
    public void replay(DeviceGraph graph) {
        check(RuntimeApi.graphReplay(stream, graph.handle), this, graph);
    }

    /** Makes an array whose elements are not yet set. A shape with no axes has one element. */
    public DeviceArray allocate(ElementType type, long... shape) {
        return newArray(out -> RuntimeApi.arrayCreate(stream, type.code, shape, 0, out));
    }

    /** Makes an array whose elements are not yet set, with options. */
    public DeviceArray allocate(ElementType type, ArrayOptions options, long... shape) {
        return newArray(out -> RuntimeApi.arrayCreate(stream, type.code, shape, options.values.handle(), out));
    }

    /** Makes an array of zeros. */
    public DeviceArray zeros(ElementType type, long... shape) {
        return initialized(allocate(type, shape), array -> fill(0, array));
    }

    /** Makes an array of ones. */
    public DeviceArray ones(ElementType type, long... shape) {
        return initialized(allocate(type, shape), array -> fill(1, array));
    }

    /** Makes an array of one number, which must fit the type. */
    public DeviceArray full(ElementType type, long[] shape, double value) {
        return initialized(allocate(type, shape), array -> fill(value, array));
    }

    /** Makes an array of one integer. For {@link ElementType#UINT64}, it is taken as unsigned. */
    public DeviceArray full(ElementType type, long[] shape, long value) {
        return initialized(allocate(type, shape), array -> fill(value, array));
    }

    /** Makes an array from host data. With no shape, it is a vector. */
    public DeviceArray upload(boolean[] data, long... shape) {
        return upload(HostData.of(data), ElementType.BOOL, shape);
    }

    /** Makes an array from host data. With no shape, it is a vector. */
    public DeviceArray upload(byte[] data, long... shape) {
        return upload(HostData.of(data), ElementType.INT8, shape);
    }

    /** Makes an array from host data. With no shape, it is a vector. */
    public DeviceArray upload(short[] data, long... shape) {
        return upload(HostData.of(data), ElementType.INT16, shape);
    }

    /** Makes an array from host data. With no shape, it is a vector. */
    public DeviceArray upload(int[] data, long... shape) {
        return upload(HostData.of(data), ElementType.INT32, shape);
    }

    /** Makes an array from host data. With no shape, it is a vector. */
    public DeviceArray upload(long[] data, long... shape) {
        return upload(HostData.of(data), ElementType.INT64, shape);
    }

    /** Makes an array from host data. With no shape, it is a vector. */
    public DeviceArray upload(float[] data, long... shape) {
        return upload(HostData.of(data), ElementType.FLOAT32, shape);
    }

    /** Makes an array from host data. With no shape, it is a vector. */
    public DeviceArray upload(double[] data, long... shape) {
        return upload(HostData.of(data), ElementType.FLOAT64, shape);
    }

    /**
     * Makes an array of the data's own type, or of int8 from raw bytes. With no shape, it is a vector or has a nested
     * array's.
     */
    public DeviceArray upload(HostData data, long... shape) {
        return upload(data, data.type != null ? data.type : ElementType.INT8, shape);
    }

    /** Makes an array of any type from host data. */
    public DeviceArray upload(HostData data, ElementType type, long... shape) {
        data.requireOrderFor(type);
        long[] given = shape.length > 0 ? shape : data.shape();
        long[] extents = given.length > 0 ? given : new long[] {data.bytes / Math.max(type.bytes(), 1)};
        return initialized(allocate(type, extents), array -> upload(data, array));
    }

    /** Copies host data to the whole of an array. The data may be reused as soon as this returns. */
    public void upload(HostData source, DeviceArray target) {
        source.requireOrderFor(target);
        check(RuntimeApi.arrayUploadMovable(stream, source.typeCode(), source.source(), target.handle), this, target);
    }

    /** Copies the whole of an array to host memory of the same length, and waits. */
    public void download(DeviceArray source, HostData target) {
        if (Waits.holdCarrier(this)) {
            downloadParked(source, target);
            return;
        }
        downloadHere(source, target);
    }

    /** A confined arena's memory is only its own thread's to use. */
    private void downloadParked(DeviceArray source, HostData target) {
        if (target.isDirect()) {
            synchronize();
            downloadHere(source, target);
        } else {
            Waits.runAside(() -> downloadHere(source, target));
        }
    }

    private void downloadHere(DeviceArray source, HostData target) {
        target.requireOrderFor(source);
        Object scratch = target.scratch();
        check(
                RuntimeApi.arrayDownloadMovable(stream, source.handle, target.typeCode(), target.target(scratch)),
                this,
                source);
        target.finish(scratch);
    }

    /**
     * Downloads what an array holds at this point of the stream, and blocks no thread. Cancelling the future abandons
     * only the wait: the target is still written.
     */
    public CompletableFuture<Void> downloadAsync(DeviceArray source, HostData target) {
        return downloadAsync(source, target, null);
    }

    <T> CompletableFuture<T> downloadAsync(DeviceArray source, HostData target, T result) {
        target.requireOrderFor(source);
        Object scratch = target.scratch();
        return Futures.of(
                callback -> RuntimeApi.arrayDownloadMovableAsync(
                        stream, source.handle, target.typeCode(), target.target(scratch), callback),
                () -> {
                    target.finish(scratch);
                    return result;
                });
    }

    /**
     * Copies between two arrays of one shape and type, in any layouts and kinds of memory. One may be on another
     * device.
     */
    public void copy(DeviceArray source, DeviceArray target) {
        check(RuntimeApi.arrayCopy(stream, source.handle, target.handle), this, source, target);
    }

    /** Makes a row-major copy. */
    public DeviceArray copy(DeviceArray source) {
        return convert(source, source.type());
    }

    /** Makes a row-major copy with another type. Going to an integer truncates and saturates, and NaN becomes 0. */
    public DeviceArray convert(DeviceArray source, ElementType type) {
        return newArray(out -> RuntimeApi.arrayConvert(stream, source.handle, type.code, out));
    }

    /** Converts to the type of an array of the same shape. */
    public void convert(DeviceArray source, DeviceArray target) {
        check(RuntimeApi.arrayConvertInto(stream, source.handle, target.handle), this, source, target);
    }

    /** Says who will use a managed array's whole allocation from now on. */
    public void attach(ManagedAttachment attachment, DeviceArray array) {
        check(RuntimeApi.arrayAttach(stream, attachment.code, array.handle), this, array);
    }

    /** Starts moving a managed array to its own device or to the CPU. */
    public void prefetch(Device device, DeviceArray array) {
        check(RuntimeApi.arrayPrefetch(stream, device.handle, array.handle), this, array);
    }

    /** Gives or withdraws advice about a managed array, for its own device or the CPU. */
    public void advise(ManagedAdvice advice, boolean holds, Device device, DeviceArray array) {
        check(RuntimeApi.arrayAdvise(stream, advice.code, holds, device.handle, array.handle), this, array);
    }

    /** Sets every element to a number, which must fit the element type. */
    public void fill(double value, DeviceArray array) {
        fill(Scalar.ofReal(value), null, array);
    }

    /** Sets every element to an integer. For {@link ElementType#UINT64}, the value is taken as unsigned. */
    public void fill(long value, DeviceArray array) {
        fill(array.integer(value), null, array);
    }

    /** Sets every element to a complex number. */
    public void fill(ComplexNumber value, DeviceArray array) {
        fill(Scalars.of(value), null, array);
    }

    /** Sets every element to that of a one-element array. */
    public void fill(DeviceArray value, DeviceArray array) {
        fill(Scalars.of(value), value, array);
    }

    private void fill(Scalar value, DeviceArray holder, DeviceArray array) {
        check(RuntimeApi.arrayFill(stream, value, array.handle), this, holder, array);
    }

    /** Makes a program for this device, and does not build it. */
    public KernelProgram program(KernelSource source) {
        KernelProgram made = new KernelProgram(newHandle(out -> source.maker.make(stream, out)), context());
        return initialized(made, program -> source.headers.forEach(program::setHeader));
    }

    /** Makes a program and builds it. One that does not compile throws {@link BuildFailedException}. */
    public KernelProgram build(KernelSource source) {
        return build(source, BuildOptions.DEFAULTS);
    }

    /** Makes a program and builds it with options. */
    public KernelProgram build(KernelSource source, BuildOptions options) {
        return initialized(program(source), program -> program.build(options));
    }

    /** Sets a {@code __constant__} or {@code __device__} variable on cuda, for the launches queued from now on. */
    public void setConstant(String name, HostData value, KernelProgram program) {
        value.requireOrderForVariable();
        check(KernelApi.programSetConstant(stream, name, value.source(), program.handle), this, program);
    }

    /**
     * Queues a kernel. Its arguments are checked against its parameters, but nothing can check what it does with them.
     *
     * <p>A pointer takes a contiguous {@link DeviceArray}. A scalar takes a number, a boolean or a
     * {@link ComplexNumber} that fits it. A vector or a struct takes a primitive array, a typed buffer, or the
     * remaining bytes of a {@code ByteBuffer} in native order. {@link KernelArgument} has the rest. With a grid and an
     * {@code Object[]} that are reused, a launch of arrays and numbers allocates nothing.
     */
    public void launch(KernelGrid grid, Object... arguments) {
        Arguments packed = Arguments.of(arguments);
        LaunchExtents blocks = grid.blocks();
        LaunchExtents block = grid.block();
        check(
                KernelApi.launch(
                        stream,
                        grid.kernel().handle,
                        blocks.x(),
                        blocks.y(),
                        blocks.z(),
                        block.x(),
                        block.y(),
                        block.z(),
                        grid.sharedBytes(),
                        packed.scalars,
                        packed.data(),
                        0),
                this,
                grid.kernel(),
                arguments);
    }

    /**
     * Makes the values of a formula such as {@code a * x + sin(y)}, in one pass. Each name stands for a number or for
     * an array in any layout. Shapes are aligned at their last axes, and an extent of 1 repeats.
     */
    public DeviceArray map(String formula, Map<String, ?> values) {
        return map(formula, values, NativeOptions.NONE);
    }

    /** Makes the values of a formula with a type, in place of the one that follows from the arrays. */
    public DeviceArray map(String formula, Map<String, ?> values, ElementType type) {
        return map(formula, values, NativeOptions.NONE.with(KernelApi.CULVERT_OPTION_TYPE, type.code));
    }

    /** Writes the values of a formula to an array of any type, over whose shape they repeat. */
    public void map(String formula, Map<String, ?> values, DeviceArray result) {
        check(
                KernelApi.mapInto(
                        stream, formula, Arguments.names(values), Arguments.scalars(values), 0, result.handle),
                this,
                values,
                result);
    }

    private DeviceArray map(String formula, Map<String, ?> values, NativeOptions options) {
        return newArray(out -> KernelApi.map(
                stream, formula, Arguments.names(values), Arguments.scalars(values), options.handle(), out));
    }

    static <T extends DeviceResource> T initialized(T made, Consumer<T> initialize) {
        try {
            initialize.accept(made);
            return made;
        } catch (RuntimeException failure) {
            made.close();
            throw failure;
        }
    }
}
