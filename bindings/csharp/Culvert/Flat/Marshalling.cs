using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

[assembly: DisableRuntimeMarshalling]

namespace Culvert.Flat;

/// <summary>The C# side of the type maps.</summary>
internal static unsafe class Marshalling
{
    /// <summary>What an operator's or a lambda's callback threw, until the call that it stopped has returned.</summary>
    [ThreadStatic]
    private static ExceptionDispatchInfo? thrown;

    internal static nint CallApply => (nint)(delegate* unmanaged<nint, nint, nint, int, int>)&InvokeApply;

    internal static nint CallPiece => (nint)(delegate* unmanaged<nint, long, long, long, int>)&InvokePiece;

    internal static nint Call => (nint)(delegate* unmanaged<nint, int, void>)&Invoke;

    internal static nint CallWithResult => (nint)(delegate* unmanaged<nint, int, Scalar, void>)&InvokeWithResult;

    internal static nint CallProgress => (nint)(delegate* unmanaged<nint, long, double, int>)&InvokeProgress;

    internal static nint CallLog => (nint)(delegate* unmanaged<nint, int, byte*, void>)&InvokeLog;

    internal static nint Release => (nint)(delegate* unmanaged<nint, void>)&Free;

    internal static int Checked(int library, int status) => status != RuntimeApi.CULVERT_OK ? Failed(library, status) : status;

    internal static byte[]? Encode(string? text) =>
        text is null ? null
        : text.Contains('\0', StringComparison.Ordinal) ? throw new ArgumentException("text for Culvert cannot hold a NUL character")
        : Encoding.UTF8.GetBytes(text + '\0');

    internal static string Decode(byte* text) => Marshal.PtrToStringUTF8((nint)text) ?? "";

    internal static nint Keep(object? callback) => callback is null ? 0 : GCHandle.ToIntPtr(GCHandle.Alloc(callback));

    private static int Failed(int library, int status)
    {
        Interlocked.Exchange(ref thrown, null)?.Throw();
        return RuntimeApi.ExceptionsGet(library) ? throw CulvertException.LastFailure() : status;
    }

    [UnmanagedCallersOnly]
    private static int InvokeApply(nint user, nint x, nint y, int adjoint)
    {
        try
        {
            return ((ApplyCallback)GCHandle.FromIntPtr(user).Target!)(x, y, adjoint != 0) ? 1 : 0;
        }
        catch (Exception failure)
        {
            thrown = ExceptionDispatchInfo.Capture(failure);
            return 0;
        }
    }

    [UnmanagedCallersOnly]
    private static int InvokePiece(nint user, long piece, long first, long end)
    {
        try
        {
            return ((PieceCallback)GCHandle.FromIntPtr(user).Target!)(piece, first, end) ? 1 : 0;
        }
        catch (Exception failure)
        {
            thrown = piece < 0 ? ExceptionDispatchInfo.Capture(failure) : null;
            return 0;
        }
    }

    [UnmanagedCallersOnly]
    private static void Invoke(nint user, int status) => Contain(() => ((Action<int>)GCHandle.FromIntPtr(user).Target!)(status));

    [UnmanagedCallersOnly]
    private static void InvokeWithResult(nint user, int status, Scalar result) =>
        Contain(() => ((Action<int, Scalar>)GCHandle.FromIntPtr(user).Target!)(status, result));

    [UnmanagedCallersOnly]
    private static int InvokeProgress(nint user, long steps, double residual) =>
        ((ProgressRelay)GCHandle.FromIntPtr(user).Target!).Proceed(steps, residual) ? 1 : 0;

    [UnmanagedCallersOnly]
    private static void InvokeLog(nint user, int level, byte* message) =>
        Contain(() => ((Action<int, string>)GCHandle.FromIntPtr(user).Target!)(level, Decode(message)));

    // An exception cannot cross native code, so it goes where that of an unobserved task does.
    private static void Contain(Action callback)
    {
        try
        {
            callback();
        }
        catch (Exception failure)
        {
            _ = Task.FromException(failure);
        }
    }

    [UnmanagedCallersOnly]
    private static void Free(nint user) => GCHandle.FromIntPtr(user).Free();
}
