namespace Culvert;

/// <summary>A parameter of a kernel.</summary>
public readonly record struct KernelParameter
{
    internal KernelParameter(ParameterKind kind, ElementType? type, long bytes, bool isReadOnly) =>
        (Kind, Type, Bytes, IsReadOnly) = (kind, type, bytes, isReadOnly);

    /// <summary>What it takes.</summary>
    public ParameterKind Kind { get; }

    /// <summary>The type of its elements, or of those that it points to, which <c>void</c> and a struct lack.</summary>
    public ElementType? Type { get; }

    /// <summary>The size of what is passed by value, and 0 for any pointer.</summary>
    public long Bytes { get; }

    /// <summary>Whether it is a pointer whose array a launch only reads.</summary>
    public bool IsReadOnly { get; }
}
