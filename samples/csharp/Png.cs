using System.IO.Compression;

namespace Culvert.Samples;

/// <summary>Writes a grey PNG.</summary>
internal static class Png
{
    /// <summary>Each row is a zero, which means no filter, and then a byte for each pixel.</summary>
    internal static void Write(string path, uint width, uint height, byte[] rows)
    {
        using var packed = new MemoryStream();
        using (var deflater = new ZLibStream(packed, CompressionLevel.Optimal))
        {
            deflater.Write(rows);
        }
        File.WriteAllBytes(path, (byte[])[
            0x89, .. "PNG\r\n\u001a\n"u8,
            // After the size come 8 bits of grey, and the defaults.
            .. Chunk([.. "IHDR"u8, .. BigEndian(width), .. BigEndian(height), 8, 0, 0, 0, 0]),
            .. Chunk([.. "IDAT"u8, .. packed.ToArray()]),
            .. Chunk([.. "IEND"u8])]);
    }

    private static byte[] Chunk(byte[] typeAndData)
    {
        uint crc = uint.MaxValue;
        foreach (byte value in typeAndData)
        {
            crc ^= value;
            for (int bit = 0; bit < 8; bit++)
            {
                crc = (crc >> 1) ^ (0xedb88320 * (crc & 1));
            }
        }
        return [.. BigEndian((uint)typeAndData.Length - 4), .. typeAndData, .. BigEndian(~crc)];
    }

    private static byte[] BigEndian(uint value) => [(byte)(value >> 24), (byte)(value >> 16), (byte)(value >> 8), (byte)value];
}
