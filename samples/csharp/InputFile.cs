using System.IO.Compression;

namespace Culvert.Samples;

/// <summary>Reads a whole file. Each failure has the file's name and the cause.</summary>
internal static class InputFile
{
    private const int MostBytes = 256 << 20;

    internal static IOException Bad(string path, string cause) => new($"{path}: {cause}");

    /// <summary>If asked to, it unpacks a gzipped file.</summary>
    internal static byte[] Read(string path, bool unpack)
    {
        byte[]? bytes;
        try
        {
            bytes = Drain(File.OpenRead(path));
            bytes = unpack && bytes is [0x1f, 0x8b, ..] ? Unpack(bytes) : bytes;
        }
        catch (Exception failure) when (failure is IOException or UnauthorizedAccessException or InvalidDataException or ArgumentException)
        {
            throw Bad(path, failure switch
            {
                FileNotFoundException or DirectoryNotFoundException or ArgumentException => "No such file or directory",
                UnauthorizedAccessException => Directory.Exists(path) ? "Is a directory" : "Permission denied",
                InvalidDataException => "its gzip data is damaged or cut short",
                _ => failure.Message,
            });
        }
        return bytes ?? throw Bad(path, "is larger than 256 MiB");
    }

    private static byte[]? Unpack(byte[] packed)
    {
        // Otherwise GZipStream takes data that is cut short for whole.
        AppContext.SetSwitch("System.IO.Compression.UseStrictValidation", true);
        return Drain(new GZipStream(new MemoryStream(packed), CompressionMode.Decompress));
    }

    /// <summary>Reads and closes a stream. It gives null for one that is too long.</summary>
    private static byte[]? Drain(Stream source)
    {
        using (source)
        {
            using var all = new MemoryStream();
            byte[] piece = new byte[1 << 16];
            while (all.Length <= MostBytes && source.Read(piece) is > 0 and int count)
            {
                all.Write(piece, 0, count);
            }
            return all.Length <= MostBytes ? all.ToArray() : null;
        }
    }
}
