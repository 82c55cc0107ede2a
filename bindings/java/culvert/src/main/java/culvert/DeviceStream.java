package culvert;

import static culvert.Calls.check;
import static culvert.Calls.create;

import culvert.flat.IoApi;
import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * An in-order queue of work on one device. What it makes belongs to its context. Work on different streams overlaps,
 * unless it touches the same memory: then Culvert orders it. An output may overlap an input.
 */
public sealed class DeviceStream extends DeviceResource permits DeviceContext {
    final long stream;

    private final Blas blas = new Blas(this);
    private final Sparse sparse = new Sparse(this);
    private final Solver solver = new Solver(this);

    DeviceStream(long handle, long stream, DeviceResource owner) {
        super(handle, owner);
        this.stream = stream;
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

    /** Factorizations and solves on this stream. */
    public Solver solver() {
        return solver;
    }

    /** Waits until the work queued so far is done. */
    public void synchronize() {
        check(RuntimeApi.streamSynchronize(stream), this, null);
    }

    /** Makes an array whose elements are not yet set. A shape with no axes has one element. */
    public DeviceArray allocate(ElementType type, long... shape) {
        return newArray(out -> RuntimeApi.arrayCreate(stream, type.code, shape, 0, out));
    }

    /** Makes an array whose elements are not yet set, with options. */
    public DeviceArray allocate(ElementType type, ArrayOptions options, long... shape) {
        long made = options.values.during(
                settings -> create(out -> RuntimeApi.arrayCreate(stream, type.code, shape, settings, out)));
        return new DeviceArray(made, context());
    }

    /** Makes an array of zeros. */
    public DeviceArray zeros(ElementType type, long... shape) {
        return initialized(allocate(type, shape), array -> fill(0, array));
    }

    /** Makes an array of ones. */
    public DeviceArray ones(ElementType type, long... shape) {
        return initialized(allocate(type, shape), array -> fill(1, array));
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

    /** Makes an array of any type from host data. With no shape, it is a vector. */
    public DeviceArray upload(HostData data, ElementType type, long... shape) {
        long[] extents = shape.length > 0 ? shape : new long[] {data.region.bytes() / Math.max(type.bytes(), 1)};
        return initialized(allocate(type, extents), array -> upload(data, array));
    }

    /** Copies host data to the whole of an array. The data may be reused as soon as this returns. */
    public void upload(HostData source, DeviceArray target) {
        check(RuntimeApi.arrayUploadMovable(stream, source.typeCode(), source.region, target.handle), this, target);
    }

    /** Copies the whole of an array to host memory of the same length, and waits. */
    public void download(DeviceArray source, HostData target) {
        check(RuntimeApi.arrayDownloadMovable(stream, source.handle, target.typeCode(), target.region), this, source);
    }

    /** Copies between two arrays of one shape and one element type, in any layouts. */
    public void copy(DeviceArray source, DeviceArray target) {
        check(RuntimeApi.arrayCopy(stream, source.handle, target.handle), this, source, target);
    }

    /** Sets every element to a number, which must fit the element type. */
    public void fill(double value, DeviceArray array) {
        fill(Scalar.ofReal(value), null, array);
    }

    /** Sets every element to an integer. For {@link ElementType#UINT64}, the value is taken as unsigned. */
    public void fill(long value, DeviceArray array) {
        fill(array.type() == ElementType.UINT64 ? Scalar.ofUnsigned(value) : Scalar.ofInteger(value), null, array);
    }

    /** Sets every element to a complex number. */
    public void fill(ComplexNumber value, DeviceArray array) {
        fill(value.scalar(), null, array);
    }

    /** Sets every element to that of a one-element array. */
    public void fill(DeviceArray value, DeviceArray array) {
        fill(value.scalar(), value, array);
    }

    private void fill(Scalar value, DeviceArray holder, DeviceArray array) {
        check(RuntimeApi.arrayFill(stream, value, array.handle), this, holder, array);
    }

    /** Reads a Matrix Market file, plain or gzipped, as a sparse matrix of float64 or complex128. */
    public SparseMatrix readSparse(Path path) {
        return readSparse(path, RuntimeApi.CULVERT_ANY_TYPE);
    }

    /** Reads a Matrix Market file as a sparse matrix of a type. */
    public SparseMatrix readSparse(Path path, ElementType type) {
        return readSparse(path, type.code);
    }

    private SparseMatrix readSparse(Path path, int type) {
        return new SparseMatrix(create(out -> IoApi.readSparse(stream, name(path), type, 0, out)), context());
    }

    /** Reads a Matrix Market file, plain or gzipped, as an array with two axes, of float64 or complex128. */
    public DeviceArray readDense(Path path) {
        return newArray(out -> IoApi.readDense(stream, name(path), RuntimeApi.CULVERT_ANY_TYPE, 0, out));
    }

    /** Reads a Matrix Market file as an array with two axes, of a type. */
    public DeviceArray readDense(Path path, ElementType type) {
        return newArray(out -> IoApi.readDense(stream, name(path), type.code, 0, out));
    }

    /** Writes a Matrix Market file, gzipped if the path ends in .gz. It reads back bit for bit. */
    public void writeSparse(SparseMatrix matrix, Path path) {
        writeSparse(matrix, path, new MarketOptions());
    }

    /** Writes a Matrix Market file with a field and a symmetry. */
    public void writeSparse(SparseMatrix matrix, Path path, MarketOptions options) {
        check((int) options.values.during(settings -> IoApi.writeSparse(stream, matrix.handle, name(path), settings)), this, matrix);
    }

    /** Writes a matrix, or a vector as one column, as a Matrix Market array. */
    public void writeDense(DeviceArray array, Path path) {
        writeDense(array, path, new MarketOptions());
    }

    /** Writes a Matrix Market array with a field and a symmetry. */
    public void writeDense(DeviceArray array, Path path, MarketOptions options) {
        check((int) options.values.during(settings -> IoApi.writeDense(stream, array.handle, name(path), settings)), this, array);
    }

    DeviceArray newArray(ToIntFunction<long[]> call) {
        return new DeviceArray(create(call), context());
    }

    private static DeviceArray initialized(DeviceArray array, Consumer<DeviceArray> initialize) {
        try {
            initialize.accept(array);
            return array;
        } catch (RuntimeException failure) {
            array.close();
            throw failure;
        }
    }

    /** Outside a UTF-8 locale, a path's string garbles its other characters, and its URI keeps them. */
    private static String name(Path path) {
        if (!path.getFileSystem().equals(FileSystems.getDefault())) {
            throw new IllegalArgumentException(path.toUri() + " is not in the default file system; copy it there first");
        }
        String name = path.toString();
        return name.chars().allMatch(c -> c < 128 && c != '?') ? name : path.toUri().getPath();
    }
}
