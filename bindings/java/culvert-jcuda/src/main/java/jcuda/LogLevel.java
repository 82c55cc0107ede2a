package jcuda;

/** How much a library tells the {@link System.Logger} named {@code jcuda}. Each level includes those before it. */
public enum LogLevel {
    /** Nothing. */
    LOG_QUIET,
    /** Why a call was refused, where exceptions are off. This is the default. */
    LOG_ERROR,
    /** No more than that. */
    LOG_WARNING,
    /** No more than that. */
    LOG_INFO,
    /** Each status other than success. */
    LOG_DEBUG,
    /** Each call. */
    LOG_TRACE,
    /** No more than that. */
    LOG_DEBUGTRACE
}
