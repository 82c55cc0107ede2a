namespace Culvert;

/// <summary>A parameter of a kernel.</summary>
/// <param name="Kind">What it takes.</param>
/// <param name="Type">The type of its elements, or of those that it points to, which <c>void</c> and a struct lack.</param>
/// <param name="Bytes">The size of what is passed by value, and 0 for any pointer.</param>
/// <param name="IsReadOnly">Whether it is a pointer whose array a launch only reads.</param>
public readonly record struct KernelParameter(ParameterKind Kind, ElementType? Type, long Bytes, bool IsReadOnly);
