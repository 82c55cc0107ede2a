using System.Runtime.InteropServices;
using System.Text;

namespace Culvert.Cuda;

/// <summary>Strings as C has them: UTF-8, with a NUL at the end.</summary>
internal static unsafe class Texts
{
    internal static string? At(byte* text) => Marshal.PtrToStringUTF8((nint)text);

    internal static byte[]? Bytes(string? text) => text is null ? null : Encoding.UTF8.GetBytes(text + "\0");

    /// <summary>One at the very end does no harm.</summary>
    internal static bool HasNul(string? text) => text.AsSpan().TrimEnd('\0').Contains('\0');

    internal static bool HasNul(ReadOnlySpan<string> texts) => Array.Exists(texts.ToArray(), HasNul);

    internal static CUdeviceptr[] List(ReadOnlySpan<string> texts) => PointerList.To([.. texts.ToArray().Select(text => Bytes(text ?? "")!)]);
}
