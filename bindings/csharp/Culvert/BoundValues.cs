using Culvert.Flat;

namespace Culvert;

/// <summary>A formula's names and values as the flat layer takes them. It keeps their arrays reachable.</summary>
internal sealed class BoundValues
{
    private readonly (string Name, KernelArgument Value)[] values;

    internal BoundValues(ReadOnlySpan<(string Name, KernelArgument Value)> values) => this.values = values.ToArray();

    internal string Names => string.Join(',', Array.ConvertAll(values, pair => pair.Name));

    internal Scalar[] Scalars => Array.ConvertAll(values, pair => pair.Value.Scalar);
}
