namespace Culvert;

/// <summary>The size of one level's matrix in a preconditioner.</summary>
/// <param name="Rows">Its rows.</param>
/// <param name="Entries">Its stored entries.</param>
public readonly record struct PreconditionerLevel(long Rows, long Entries);
