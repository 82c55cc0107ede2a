namespace Culvert;

/// <summary>The numbers of a CSV file.</summary>
/// <param name="Values">A matrix with a row for each of the file's.</param>
/// <param name="Names">The name of each column, or none if the file has no header.</param>
public sealed record CsvTable<T>(DeviceArray<T> Values, IReadOnlyList<string> Names) : IDisposable where T : unmanaged
{
    /// <summary>Views the first column that has a name.</summary>
    public DeviceArray<T> this[string name] => Names.ToList().IndexOf(name) is >= 0 and int place
        ? Values.Index(1, place)
        : throw new KeyNotFoundException($"no column is named '{name}'; the names are [{string.Join(", ", Names)}]");

    /// <summary>Closes its array.</summary>
    public void Dispose() => Values.Dispose();
}
