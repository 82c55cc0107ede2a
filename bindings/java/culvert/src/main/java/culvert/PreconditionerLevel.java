package culvert;

/**
 * The size of one level's matrix in a preconditioner.
 *
 * @param rows its rows
 * @param entries its stored entries
 */
public record PreconditionerLevel(long rows, long entries) {}
