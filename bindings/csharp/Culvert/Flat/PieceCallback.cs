namespace Culvert.Flat;

/// <summary>
/// Runs a lambda's items from <c>first</c> up to <c>end</c> on the CPU, on several threads at once, and returns false to stop the
/// work. The launching thread calls it with <c>CULVERT_PIECE_BEGIN</c> before the pieces and <c>CULVERT_PIECE_END</c> after them,
/// and the launch throws what it throws then.
/// </summary>
public delegate bool PieceCallback(long piece, long first, long end);
