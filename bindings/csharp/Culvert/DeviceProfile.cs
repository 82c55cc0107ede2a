using System.Globalization;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// Measures the calls that start, while it is open, on any stream or scope of its context. Read it before it is disposed.
/// Reading waits for the work of the calls that have returned. <see cref="DeviceContext.Profile"/> opens one.
/// </summary>
public sealed class DeviceProfile : DeviceResource
{
    internal DeviceProfile(nint handle, DeviceContext owner) : base(handle, owner) { }

    /// <summary>A table for people, with a row for each operation and each label, and the most device time first.</summary>
    public string Table() => Get<string>((out text) => RuntimeApi.ProfileTable(Handle, out text));

    /// <summary>The same rows for a program.</summary>
    public IReadOnlyList<ProfileRow> Rows() =>
        [.. Get<string>((out text) => RuntimeApi.ProfileRows(Handle, out text)).Split('\n', StringSplitOptions.RemoveEmptyEntries).Select(Row)];

    /// <summary>Writes a trace that Perfetto opens. It has the latest 262,144 events.</summary>
    public void WriteTrace(string path) => Check(RuntimeApi.ProfileWriteTrace(Handle, path), this);

    /// <summary>The <see cref="Table"/>. It never throws.</summary>
    public override string ToString()
    {
        try
        {
            return Table();
        }
        catch (CulvertException failure)
        {
            return $"DeviceProfile (no table: {failure.Message})";
        }
    }

    private static ProfileRow Row(string line)
    {
        string[] fields = line.Split(' ', 8);
        long Number(int place) => long.Parse(fields[place], CultureInfo.InvariantCulture);
        TimeSpan Time(int place) => new(Number(place) / TimeSpan.NanosecondsPerTick);
        return new(fields[7], Number(0) == 1, Number(1), Time(2), Time(3), Number(4), Number(5), Time(6));
    }
}
