package programs;

import static jcuda.jcurand.JCurand.curandCreateGenerator;
import static jcuda.jcurand.JCurand.curandCreateGeneratorHost;
import static jcuda.jcurand.JCurand.curandDestroyGenerator;
import static jcuda.jcurand.JCurand.curandGenerateUniform;
import static jcuda.jcurand.JCurand.curandSetPseudoRandomGeneratorSeed;
import static jcuda.jcurand.curandRngType.CURAND_RNG_PSEUDO_DEFAULT;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.jcurand.JCurand;
import jcuda.jcurand.curandGenerator;
import jcuda.runtime.JCuda;

/** 100 uniform floats from cuRAND's default generator, with seed 1234. */
public final class RandomFloats {
    private static final int N = 100;

    private RandomFloats() {}

    public static void main(String[] args) {
        JCuda.setExceptionsEnabled(true);
        Pointer device = new Pointer();
        cudaMalloc(device, N * Sizeof.FLOAT);
        generate(device, false);
        float[] values = new float[N];
        cudaMemcpy(Pointer.to(values), device, N * Sizeof.FLOAT, cudaMemcpyDeviceToHost);
        cudaFree(device);
        Expect.that(Arrays.equals(onTheHost(), values), Arrays.toString(values));
    }

    /** This needs no GPU. */
    public static float[] onTheHost() {
        float[] values = new float[N];
        generate(Pointer.to(values), true);
        float[] known = {0.14546764f, 0.8201809f, 0.55039924f, 0.2948303f};
        Expect.that(Arrays.equals(known, Arrays.copyOf(values, 4)), Arrays.toString(values));
        return values;
    }

    private static void generate(Pointer output, boolean host) {
        JCurand.setExceptionsEnabled(true);
        curandGenerator generator = new curandGenerator();
        if (host) {
            curandCreateGeneratorHost(generator, CURAND_RNG_PSEUDO_DEFAULT);
        } else {
            curandCreateGenerator(generator, CURAND_RNG_PSEUDO_DEFAULT);
        }
        curandSetPseudoRandomGeneratorSeed(generator, 1234);
        curandGenerateUniform(generator, output, N);
        curandDestroyGenerator(generator);
    }
}
