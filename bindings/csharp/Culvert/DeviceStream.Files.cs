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
}
