using System.Numerics;

namespace Culvert;

/// <summary>A determinant as a sign times e to a logarithm, which neither overflows nor underflows.</summary>
/// <param name="Sign">A number of magnitude 1, or 0 if a pivot is exactly zero.</param>
/// <param name="Logarithm">The natural logarithm of the magnitude.</param>
public readonly record struct LogDeterminant(Complex Sign, double Logarithm);
