namespace Culvert.Flat;

/// <summary>
/// Writes an operator, or its adjoint, times the array x to the array y, and returns false to stop the work. An exception
/// stops it too, and the solver then throws that.
/// </summary>
public delegate bool ApplyCallback(nint x, nint y, bool adjoint);
