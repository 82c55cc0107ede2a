package culvert;

import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The methods of {@link DeviceStream} that start work on a thread of Culvert's. */
abstract class StreamTasks extends StreamLambdas {
    StreamTasks(long handle, long stream, DeviceResource owner) {
        super(handle, stream, owner);
    }

    /**
     * Starts any work, and returns at once. It comes after what this stream has queued, and runs beside what follows.
     * Cancelling the future, or a time-out of it, stops the work in its next call of Culvert's.
     *
     * <p>The work gets a scope with a stream of its own, which closes when it returns. What it returns is kept: an
     * array or another {@link DeviceResource}, one of Culvert's results, or a record, array, collection or map of
     * those. {@link DeviceContext#keep} saves what another class holds.
     *
     * @param inputs objects that the work sees as they are now. They may be closed meanwhile, and a call that would
     *     change one waits until the work has ended.
     */
    public <T> CompletableFuture<T> async(Function<DeviceContext, T> work, DeviceResource... inputs) {
        return Tasks.inScope(this, Objects.requireNonNull(work, "work"), inputs);
    }

    /** Starts {@link #readSparse(Path)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<SparseMatrix> readSparseAsync(Path path) {
        return Tasks.making(this, own -> own.readSparse(path));
    }

    /** Starts {@link #readSparse(Path, ElementType)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<SparseMatrix> readSparseAsync(Path path, ElementType type) {
        return Tasks.making(this, own -> own.readSparse(path, type));
    }

    /** Starts {@link #readDense(Path)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<DeviceArray> readDenseAsync(Path path) {
        return Tasks.making(this, own -> own.readDense(path));
    }

    /** Starts {@link #readDense(Path, ElementType)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<DeviceArray> readDenseAsync(Path path, ElementType type) {
        return Tasks.making(this, own -> own.readDense(path, type));
    }

    /** Starts {@link #readNpy(Path)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<DeviceArray> readNpyAsync(Path path) {
        return Tasks.making(this, own -> own.readNpy(path));
    }

    /** Starts {@link #readNpy(Path, ElementType)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<DeviceArray> readNpyAsync(Path path, ElementType type) {
        return Tasks.making(this, own -> own.readNpy(path, type));
    }

    /** Starts {@link #readNpz(Path)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<Map<String, DeviceArray>> readNpzAsync(Path path) {
        return Tasks.making(this, own -> own.readNpz(path));
    }

    /** Starts {@link #readNpz(Path, String)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<DeviceArray> readNpzAsync(Path path, String name) {
        return Tasks.making(this, own -> own.readNpz(path, name));
    }

    /** Starts {@link #readSparseNpz(Path)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<SparseMatrix> readSparseNpzAsync(Path path) {
        return Tasks.making(this, own -> own.readSparseNpz(path));
    }

    /** Starts {@link #readSparseNpz(Path, ElementType)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<SparseMatrix> readSparseNpzAsync(Path path, ElementType type) {
        return Tasks.making(this, own -> own.readSparseNpz(path, type));
    }

    /** Starts {@link #readCsv(Path)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<CsvTable> readCsvAsync(Path path) {
        return Tasks.making(this, own -> own.readCsv(path));
    }

    /** Starts {@link #readCsv(Path, ElementType)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<CsvTable> readCsvAsync(Path path, ElementType type) {
        return Tasks.making(this, own -> own.readCsv(path, type));
    }

    /**
     * Starts {@link #readCsv(Path, ElementType, CsvOptions)}, and returns at once. Cancelling the future stops the
     * work.
     */
    public CompletableFuture<CsvTable> readCsvAsync(Path path, ElementType type, CsvOptions options) {
        return Tasks.making(this, own -> own.readCsv(path, type, options));
    }
}
