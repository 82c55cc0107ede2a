package programs;

import static jcuda.jcufft.JCufft.CUFFT_FORWARD;
import static jcuda.jcufft.JCufft.CUFFT_INVERSE;
import static jcuda.jcufft.JCufft.cufftDestroy;
import static jcuda.jcufft.JCufft.cufftExecC2C;
import static jcuda.jcufft.JCufft.cufftExecD2Z;
import static jcuda.jcufft.JCufft.cufftPlan1d;
import static jcuda.jcufft.JCufft.cufftPlanMany;

import jcuda.Pointer;
import jcuda.jcufft.JCufft;
import jcuda.jcufft.cufftHandle;
import jcuda.jcufft.cufftType;

/** A wave goes to its spectrum, from an array, and comes back, on the device. */
public final class Fourier {
    private static final int N = 1024;
    private static final int CYCLES = 5;

    private Fourier() {}

    public static void main(String[] args) {
        JCufft.setExceptionsEnabled(true);
        float[] wave = new float[2 * N];
        double[] real = new double[N];
        for (int i = 0; i < N; i++) {
            real[i] = Math.cos(2 * Math.PI * CYCLES * i / N);
            wave[2 * i] = (float) real[i];
            wave[2 * i + 1] = (float) Math.sin(2 * Math.PI * CYCLES * i / N);
        }
        cufftHandle plan = new cufftHandle();
        cufftPlan1d(plan, N, cufftType.CUFFT_C2C, 1);
        float[] spectrum = wave.clone();
        cufftExecC2C(plan, spectrum, spectrum, CUFFT_FORWARD);
        for (int i = 0; i < 2 * N; i++) {
            Expect.near(i == 2 * CYCLES ? N : 0, spectrum[i], 1e-3, "the spectrum");
        }
        try (OnGpu gpu = new OnGpu()) {
            Pointer device = gpu.upload(spectrum);
            cufftExecC2C(plan, device, device, CUFFT_INVERSE);
            float[] back = OnGpu.floats(device, 2 * N);
            for (int i = 0; i < 2 * N; i++) {
                Expect.near(wave[i], back[i] / N, 1e-5, "the round trip");
            }
        }
        cufftDestroy(plan);

        cufftPlanMany(plan, 1, new int[] {N}, null, 1, 0, null, 1, 0, cufftType.CUFFT_D2Z, 1);
        double[] half = new double[N + 2];
        cufftExecD2Z(plan, real, half);
        Expect.near(N / 2.0, half[2 * CYCLES], 1e-9, "the real wave's peak");
        cufftDestroy(plan);
    }
}
