namespace Culvert;

/// <summary>How many eigenvalues of a regular Hermitian matrix have each sign.</summary>
/// <param name="Positive">The number above zero.</param>
/// <param name="Negative">The number below zero.</param>
public readonly record struct Inertia(long Positive, long Negative);
