using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

[assembly: DisableRuntimeMarshalling]

namespace Culvert.Flat;

/// <summary>The C# side of the type maps.</summary>
internal static unsafe class Marshalling
{
    internal static nint Call => (nint)(delegate* unmanaged<nint, int, void>)&Invoke;

    internal static nint Release => (nint)(delegate* unmanaged<nint, void>)&Free;

    internal static int Checked(int library, int status) =>
        status != RuntimeApi.CULVERT_OK && RuntimeApi.ExceptionsGet(library) ? throw CulvertException.LastError() : status;

    internal static byte[]? Encode(string? text) =>
        text is null ? null
        : text.Contains('\0', StringComparison.Ordinal) ? throw new ArgumentException("text for Culvert cannot hold a NUL character")
        : Encoding.UTF8.GetBytes(text + '\0');

    internal static string Decode(byte* text) => Marshal.PtrToStringUTF8((nint)text) ?? "";

    internal static nint Keep(Action<int>? callback) => callback is null ? 0 : GCHandle.ToIntPtr(GCHandle.Alloc(callback));

    // An exception cannot cross native code, so it goes where that of an unobserved task does.
    [UnmanagedCallersOnly]
    private static void Invoke(nint user, int status)
    {
        try
        {
            ((Action<int>)GCHandle.FromIntPtr(user).Target!)(status);
        }
        catch (Exception failure)
        {
            _ = Task.FromException(failure);
        }
    }

    [UnmanagedCallersOnly]
    private static void Free(nint user) => GCHandle.FromIntPtr(user).Free();
}
