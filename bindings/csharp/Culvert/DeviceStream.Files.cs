using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public partial class DeviceStream
{
    /// <summary>Reads a Matrix Market file, plain or gzipped, as a sparse matrix: by default of double or Complex.</summary>
    public SparseMatrix ReadSparse(string path, ElementType type = ElementType.Any) =>
        new(Create((out matrix) => IoApi.ReadSparse(StreamHandle, path, (int)type, 0, out matrix)), Context);

    /// <summary>Reads a Matrix Market file, plain or gzipped, as an array with two axes, of double or Complex.</summary>
    public DeviceArray ReadDense(string path) =>
        DeviceArray.OfItsOwnType(Create((out array) => IoApi.ReadDense(StreamHandle, path, RuntimeApi.CULVERT_ANY_TYPE, 0, out array)), Context);

    /// <summary>Reads a Matrix Market file, plain or gzipped, as an array of T with two axes.</summary>
    public DeviceArray<T> ReadDense<T>(string path) where T : unmanaged =>
        NewArray<T>((out array) => IoApi.ReadDense(StreamHandle, path, Element<T>.Code, 0, out array));

    /// <summary>Writes a Matrix Market file, gzipped if the path ends in .gz. It reads back bit for bit.</summary>
    public void WriteSparse(SparseMatrix matrix, string path, MarketOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(IoApi.WriteSparse(StreamHandle, matrix.Handle, path, settings.Handle), this, matrix);
    }

    /// <summary>Writes a matrix, or a vector as one column, as a Matrix Market array.</summary>
    public void WriteDense(DeviceArray array, string path, MarketOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(IoApi.WriteDense(StreamHandle, array.Handle, path, settings.Handle), this, array);
    }

    /// <summary>Reads a NumPy .npy file of numbers. Cast the result to the <see cref="DeviceArray{T}"/> of its type.</summary>
    public DeviceArray ReadNpy(string path) =>
        DeviceArray.OfItsOwnType(Create((out array) => IoApi.ReadNpy(StreamHandle, path, RuntimeApi.CULVERT_ANY_TYPE, 0, out array)), Context);

    /// <summary>Reads a NumPy .npy file whose type must be T.</summary>
    public DeviceArray<T> ReadNpy<T>(string path) where T : unmanaged =>
        NewArray<T>((out array) => IoApi.ReadNpy(StreamHandle, path, Element<T>.Code, 0, out array));

    /// <summary>Writes a NumPy .npy file. The format has no bfloat16.</summary>
    public void WriteNpy(DeviceArray array, string path) => Check(IoApi.WriteNpy(StreamHandle, array.Handle, path, 0), this, array);

    /// <summary>Reads every array of a NumPy .npz file, by name. Cast each to the <see cref="DeviceArray{T}"/> of its type.</summary>
    public Dictionary<string, DeviceArray> ReadNpz(string path)
    {
        Dictionary<string, DeviceArray> arrays = [];
        try
        {
            foreach (string name in Names(Get<string>((out names) => IoApi.NpzNames(StreamHandle, path, out names))).Distinct())
            {
                arrays[name] = DeviceArray.OfItsOwnType(
                    Create((out array) => IoApi.ReadNpz(StreamHandle, path, name, RuntimeApi.CULVERT_ANY_TYPE, 0, out array)), Context);
            }
        }
        catch
        {
            arrays.Values.ToList().ForEach(array => array.Dispose());
            throw;
        }
        return arrays;
    }

    /// <summary>Reads one array of an .npz file, whose type must be T.</summary>
    public DeviceArray<T> ReadNpz<T>(string path, string name) where T : unmanaged =>
        NewArray<T>((out array) => IoApi.ReadNpz(StreamHandle, path, name, Element<T>.Code, 0, out array));

    /// <summary>Writes arrays under their names to an .npz file.</summary>
    public void WriteNpz(IReadOnlyDictionary<string, DeviceArray> arrays, string path, NpzOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(IoApi.WriteNpz(StreamHandle, Handles([.. arrays.Values], []), string.Join('\n', arrays.Keys), path, settings.Handle), this, arrays);
    }

    /// <summary>Reads a matrix that SciPy's save_npz wrote: by default with its own type, or of double if it has integers.</summary>
    public SparseMatrix ReadSparseNpz(string path, ElementType type = ElementType.Any) =>
        new(Create((out matrix) => IoApi.ReadSparseNpz(StreamHandle, path, (int)type, 0, out matrix)), Context);

    /// <summary>Writes a sparse matrix for SciPy's load_npz.</summary>
    public void WriteSparseNpz(SparseMatrix matrix, string path, NpzOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(IoApi.WriteSparseNpz(StreamHandle, matrix.Handle, path, settings.Handle), this, matrix);
    }

    /// <summary>Reads the numbers of a CSV file as a real type. An empty cell is NaN.</summary>
    public CsvTable<T> ReadCsv<T>(string path, CsvOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        string names = "";
        DeviceArray<T> values = NewArray<T>((out array) => IoApi.ReadCsv(StreamHandle, path, Element<T>.Code, settings.Handle, out array, out names));
        return new(values, Names(names));
    }

    /// <summary>Writes a real matrix, or a vector as one column, as CSV. The options give its header.</summary>
    public void WriteCsv(DeviceArray array, string path, CsvOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(IoApi.WriteCsv(StreamHandle, array.Handle, path, settings.Handle), this, array);
    }

    private static string[] Names(string list) => list.Split('\n')[..^1];
}
