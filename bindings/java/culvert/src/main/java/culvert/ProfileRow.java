package culvert;

import java.time.Duration;

/**
 * The totals of one operation, or of one label, in a {@link DeviceProfile}.
 *
 * @param name the operation, such as {@code blas.gemm}, or the label
 * @param isLabel whether it is a label, which has no bytes and no waits of its own
 * @param calls how often it ran
 * @param deviceTime how long the device spent on it
 * @param hostTime how long its calls took to return
 * @param bytes the bytes of the objects that it was given and that it made
 * @param waits how often the host waited for the device in it
 * @param waitTime how long those waits took
 */
public record ProfileRow(
        String name,
        boolean isLabel,
        long calls,
        Duration deviceTime,
        Duration hostTime,
        long bytes,
        long waits,
        Duration waitTime) {}
