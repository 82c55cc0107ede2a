package jcuda.jcufft;

import java.util.Objects;
import java.util.function.ToIntBiFunction;
import jcuda.Pointer;
import jcuda.internal.DeviceCopy;

/** JCuda's transforms of Java arrays. The generator adds them to {@link JCufft}. */
final class JCufftForms {
    private JCufftForms() {}

    /** cuFFT has one layout, {@code CUFFT_COMPATIBILITY_FFTW_PADDING}. Asking for another is refused. */
    public static int cufftSetCompatibilityMode(cufftHandle plan, int mode) {
        Objects.requireNonNull(plan, "plan");
        return mode == cufftCompatibility.CUFFT_COMPATIBILITY_FFTW_PADDING
                ? cufftResult.CUFFT_SUCCESS
                : JCufft.$LIBRARY.refused(
                        "cufftSetCompatibilityMode",
                        cufftResult.CUFFT_NOT_SUPPORTED,
                        "cuFFT no longer has " + cufftCompatibility.stringFor(mode));
    }

    /** Copies the arrays to the device and the output back, and waits. They may be the same array. */
    public static int cufftExecC2C(cufftHandle plan, float[] idata, float[] odata, int direction) {
        return onDevice(idata, odata, (in, out) -> JCufft.cufftExecC2C(plan, in, out, direction));
    }

    /** Copies the arrays to the device and the output back, and waits. They may be the same array. */
    public static int cufftExecR2C(cufftHandle plan, float[] idata, float[] odata) {
        return onDevice(idata, odata, (in, out) -> JCufft.cufftExecR2C(plan, in, out));
    }

    /** Copies the arrays to the device and the output back, and waits. They may be the same array. */
    public static int cufftExecC2R(cufftHandle plan, float[] idata, float[] odata) {
        return onDevice(idata, odata, (in, out) -> JCufft.cufftExecC2R(plan, in, out));
    }

    /** Copies the arrays to the device and the output back, and waits. They may be the same array. */
    public static int cufftExecZ2Z(cufftHandle plan, double[] idata, double[] odata, int direction) {
        return onDevice(idata, odata, (in, out) -> JCufft.cufftExecZ2Z(plan, in, out, direction));
    }

    /** Copies the arrays to the device and the output back, and waits. They may be the same array. */
    public static int cufftExecD2Z(cufftHandle plan, double[] idata, double[] odata) {
        return onDevice(idata, odata, (in, out) -> JCufft.cufftExecD2Z(plan, in, out));
    }

    /** Copies the arrays to the device and the output back, and waits. They may be the same array. */
    public static int cufftExecZ2D(cufftHandle plan, double[] idata, double[] odata) {
        return onDevice(idata, odata, (in, out) -> JCufft.cufftExecZ2D(plan, in, out));
    }

    private static int onDevice(Object input, Object output, ToIntBiFunction<Pointer, Pointer> transform) {
        try (DeviceCopy out = DeviceCopy.of(output);
                DeviceCopy in = DeviceCopy.ofInput(input == output ? null : input)) {
            return transform.applyAsInt(input == output ? out.pointer() : in.pointer(), out.pointer());
        }
    }
}
