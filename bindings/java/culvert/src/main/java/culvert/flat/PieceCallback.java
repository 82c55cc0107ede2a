package culvert.flat;

/** Runs a lambda on the CPU, on several threads at once. */
@FunctionalInterface
public interface PieceCallback {
    /**
     * Runs the items from {@code first} up to {@code end}, and returns false to stop the work. The launching thread
     * calls it with {@code CULVERT_PIECE_BEGIN} before the pieces and {@code CULVERT_PIECE_END} after them, and the
     * launch throws what it throws then.
     */
    boolean run(long piece, long first, long end);
}
