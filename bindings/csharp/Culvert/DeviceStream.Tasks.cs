namespace Culvert;

public partial class DeviceStream
{
    /// <summary>
    /// Starts any work, and returns at once. It comes after what this stream has queued, and runs beside what follows. The token
    /// stops it in its next call of Culvert's. The work gets a scope with a stream of its own, which closes when it returns. What it
    /// returns is kept: an array or another <see cref="DeviceResource"/>, one of Culvert's results, or a tuple, array, list or dictionary of
    /// those. <see cref="DeviceContext.Keep"/> saves what another class holds.
    /// </summary>
    public Task<T> RunAsync<T>(Func<DeviceContext, T> work, CancellationToken cancellationToken = default) => RunAsync(work, [], cancellationToken);

    /// <summary>
    /// The same, with objects that the work sees as they are now. They may be disposed meanwhile, and a call that would change one waits
    /// until the work has ended.
    /// </summary>
    public Task<T> RunAsync<T>(Func<DeviceContext, T> work, IEnumerable<DeviceResource> inputs, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(work);
        return typeof(Task).IsAssignableFrom(typeof(T))
            ? throw new ArgumentException("the work gives a task, but its scope closes when it returns; make its calls without awaiting", nameof(work))
            : Tasks.InScope(this, work, [.. inputs], cancellationToken);
    }

    /// <summary>The same for work that gives nothing.</summary>
    public Task RunAsync(Action<DeviceContext> work, CancellationToken cancellationToken = default) => RunAsync(work, [], cancellationToken);

    /// <summary>The same for work that gives nothing, with inputs.</summary>
    public Task RunAsync(Action<DeviceContext> work, IEnumerable<DeviceResource> inputs, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(work);
        bool Run(DeviceContext scope)
        {
            work(scope);
            return true;
        }
        return RunAsync(Run, inputs, cancellationToken);
    }

    /// <summary>Starts <see cref="ReadSparse(string, ElementType)"/>, and returns at once.</summary>
    public Task<SparseMatrix> ReadSparseAsync(string path, ElementType type = ElementType.Any, CancellationToken cancellationToken = default) =>
        Reading(path, (own, file) => own.ReadSparse(file, type), cancellationToken);

    /// <summary>Starts <see cref="ReadDense(string)"/>, and returns at once.</summary>
    public Task<DeviceArray> ReadDenseAsync(string path, CancellationToken cancellationToken = default) =>
        Reading(path, (own, file) => own.ReadDense(file), cancellationToken);

    /// <summary>Starts <see cref="ReadDense{T}(string)"/>, and returns at once.</summary>
    public Task<DeviceArray<T>> ReadDenseAsync<T>(string path, CancellationToken cancellationToken = default) where T : unmanaged =>
        Reading(path, (own, file) => own.ReadDense<T>(file), cancellationToken);

    /// <summary>Starts <see cref="ReadNpy(string)"/>, and returns at once.</summary>
    public Task<DeviceArray> ReadNpyAsync(string path, CancellationToken cancellationToken = default) =>
        Reading(path, (own, file) => own.ReadNpy(file), cancellationToken);

    /// <summary>Starts <see cref="ReadNpy{T}(string)"/>, and returns at once.</summary>
    public Task<DeviceArray<T>> ReadNpyAsync<T>(string path, CancellationToken cancellationToken = default) where T : unmanaged =>
        Reading(path, (own, file) => own.ReadNpy<T>(file), cancellationToken);

    /// <summary>Starts <see cref="ReadNpz(string)"/>, and returns at once.</summary>
    public Task<Dictionary<string, DeviceArray>> ReadNpzAsync(string path, CancellationToken cancellationToken = default) =>
        Reading(path, (own, file) => own.ReadNpz(file), cancellationToken);

    /// <summary>Starts <see cref="ReadNpz{T}(string, string)"/>, and returns at once.</summary>
    public Task<DeviceArray<T>> ReadNpzAsync<T>(string path, string name, CancellationToken cancellationToken = default) where T : unmanaged =>
        Reading(path, (own, file) => own.ReadNpz<T>(file, name), cancellationToken);

    /// <summary>Starts <see cref="ReadSparseNpz(string, ElementType)"/>, and returns at once.</summary>
    public Task<SparseMatrix> ReadSparseNpzAsync(string path, ElementType type = ElementType.Any, CancellationToken cancellationToken = default) =>
        Reading(path, (own, file) => own.ReadSparseNpz(file, type), cancellationToken);

    /// <summary>Starts <see cref="ReadCsv{T}(string, CsvOptions?)"/>, and returns at once.</summary>
    public Task<CsvTable<T>> ReadCsvAsync<T>(string path, CsvOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged =>
        Reading(path, (own, file) => own.ReadCsv<T>(file, options), cancellationToken);

    // The working folder may change before the task begins.
    private Task<T> Reading<T>(string path, Func<DeviceStream, string, T> read, CancellationToken cancellationToken)
    {
        string file = Path.IsPathRooted(path) || path.Length == 0 ? path : Path.Combine(Environment.CurrentDirectory, path);
        return Tasks.Making(this, own => read(own, file), [], cancellationToken);
    }
}
