using System.Buffers.Binary;
using static Culvert.Samples.InputFile;

namespace Culvert.Samples;

/// <summary>Reads MNIST's IDX files, gzipped or not. A part is "train" or "t10k".</summary>
internal static class Mnist
{
    internal static Examples Read(string folder, string part)
    {
        byte[] pixels = ReadIdx(Locate(folder, $"{part}-images", 3), "images", 3);
        string path = Locate(folder, $"{part}-labels", 1);
        byte[] labels = ReadIdx(path, "labels", 1);
        if (labels.Length != pixels.Length / Examples.Area)
        {
            throw Bad(path, $"has {labels.Length} labels for {pixels.Length / Examples.Area} images");
        }
        byte wrong = Array.Find(labels, label => label >= Examples.Classes);
        return wrong == 0 ? new(pixels, labels) : throw Bad(path, $"has the label {wrong}, which is no digit");
    }

    internal static bool Has(string folder, string part) => Find(folder, $"{part}-images", 3) is not null;

    private static string? Find(string folder, string name, int rank) => "-."
        .Select(joint => Path.Combine(folder, $"{name}{joint}idx{rank}-ubyte"))
        .SelectMany(path => new[] { path, $"{path}.gz" })
        .FirstOrDefault(File.Exists);

    private static string Locate(string folder, string name, int rank) =>
        Find(folder, name, rank) ?? throw Bad(folder, $"has no {name}-idx{rank}-ubyte, gzipped or not");

    /// <summary>Gives what follows the header.</summary>
    private static byte[] ReadIdx(string path, string kind, int rank)
    {
        byte[] bytes = InputFile.Read(path, unpack: true);
        long Word(int index) => BinaryPrimitives.ReadUInt32BigEndian(bytes.AsSpan(4 * index));
        int header = 4 + (4 * rank);
        if (bytes.Length < header || Word(0) != 2048 + rank)
        {
            throw Bad(path, $"is not an IDX file of {kind}");
        }
        if (rank == 3 && (Word(2) != Examples.Side || Word(3) != Examples.Side))
        {
            throw Bad(path, $"its images are {Word(2)} x {Word(3)}, but must be 28 x 28");
        }
        long needed = header + (Word(1) * (rank == 3 ? Examples.Area : 1));
        if (bytes.Length != needed)
        {
            throw Bad(path, $"has {bytes.Length} bytes, but {Word(1)} {kind} need {needed}");
        }
        return Word(1) > 0 ? bytes[header..] : throw Bad(path, $"has no {kind}");
    }
}
