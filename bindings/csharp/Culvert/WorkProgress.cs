namespace Culvert;

/// <summary>How far watched work has come.</summary>
/// <param name="Stage">What it is doing.</param>
/// <param name="Fraction">About what share of that stage is done, from 0 to 1.</param>
public readonly record struct WorkProgress(WorkStage Stage, double Fraction);
