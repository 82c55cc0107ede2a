namespace Culvert;

/// <summary>Follows an iterative solve, on the thread that called it. It may call Culvert.</summary>
/// <param name="steps">The steps so far.</param>
/// <param name="residual">The method's own estimate of the relative residual.</param>
/// <returns>False to cancel. An exception cancels too, and the solve then throws it.</returns>
public delegate bool ProgressCallback(long steps, double residual);
