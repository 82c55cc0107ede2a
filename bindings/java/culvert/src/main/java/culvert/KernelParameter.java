package culvert;

import java.util.Optional;

/**
 * A parameter of a kernel.
 *
 * @param kind what it takes
 * @param type the type of its elements, or of those that it points to, which {@code void} and a struct lack
 * @param bytes the size of what is passed by value, and 0 for any pointer
 * @param isReadOnly whether it is a pointer whose array a launch only reads
 */
public record KernelParameter(ParameterKind kind, Optional<ElementType> type, long bytes, boolean isReadOnly) {}
