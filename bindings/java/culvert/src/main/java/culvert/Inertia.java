package culvert;

/**
 * How many eigenvalues of a regular Hermitian matrix have each sign.
 *
 * @param positive the number above zero
 * @param negative the number below zero
 */
public record Inertia(long positive, long negative) {}
