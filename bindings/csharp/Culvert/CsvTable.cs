namespace Culvert;

/// <summary>The numbers of a CSV file.</summary>
/// <param name="Values">A matrix with a row for each of the file's.</param>
/// <param name="Names">The name of each column, or none if the file has no header.</param>
public sealed record CsvTable<T>(DeviceArray<T> Values, IReadOnlyList<string> Names) : IDisposable, IHoldsArrays where T : unmanaged
{
    /// <summary>Views the only column that has a name.</summary>
    public DeviceArray<T> this[string name] => Names.Count(other => other == name) switch
    {
        0 => throw new KeyNotFoundException($"no column is named '{name}'; the names are [{string.Join(", ", Names)}]"),
        1 => Values.Index(1, Names.ToList().IndexOf(name)),
        _ => throw new KeyNotFoundException($"several columns are named '{name}'; take one from Values"),
    };

    DeviceArray[] IHoldsArrays.Arrays => [Values];

    /// <summary>Closes its array.</summary>
    public void Dispose() => Values.Dispose();
}
