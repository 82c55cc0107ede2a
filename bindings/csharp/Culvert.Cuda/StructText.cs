using System.Runtime.InteropServices;
using System.Text;

namespace Culvert.Cuda;

/// <summary>How structs print.</summary>
internal static class StructText
{
    internal static string Line(string name, (string Name, object Value)[] fields) => $"{name}[{Join(",", fields)}]";

    internal static string Lines(string name, (string Name, object Value)[] fields) => $"{name}:\n    {Join("\n    ", fields)}";

    /// <summary>Bytes that are printable up to a NUL are text.</summary>
    internal static string Of<T>(ReadOnlySpan<T> elements) where T : unmanaged
    {
        ReadOnlySpan<byte> text = MemoryMarshal.AsBytes(elements).TrimEnd((byte)0);
        bool isText = typeof(T) == typeof(byte) && text.Length > 0 && text.Length < elements.Length && !text.ContainsAnyExceptInRange((byte)' ', (byte)'~');
        return isText ? Encoding.ASCII.GetString(text) : $"[{string.Join(", ", elements.ToArray())}]";
    }

    private static string Join(string separator, (string Name, object Value)[] fields) =>
        string.Join(separator, fields.Select(field => FormattableString.Invariant($"{field.Name}={field.Value}")));
}
