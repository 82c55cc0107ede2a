package culvert.bench;

import static culvert.bench.Measure.perCall;

import java.util.Arrays;
import java.util.Set;
import org.bytedeco.cuda.cublas.cublasContext;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cublas;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;

/** Plain CUDA through JavaCPP's preset. Usage: JavaCppPeer FILE CASE... */
public final class JavaCppPeer {
    private static final Set<String> SMALL_CALLS = Set.of("call", "scal", "graph", "dot", "allocate");

    private JavaCppPeer() {}

    public static void main(String[] args) {
        try {
            check(cudart.cudaSetDevice(0));
        } catch (LinkageError | IllegalStateException failure) {
            System.err.println("no figures for JavaCPP, which cannot reach a GPU: " + failure.getMessage());
            return;
        }
        for (String name : Arrays.copyOfRange(args, 1, args.length)) {
            if (name.startsWith("upload") || name.startsWith("download")) {
                Measure.print(name, "javacpp", transfer(name));
            } else if (SMALL_CALLS.contains(name)) {
                Measure.print(name, "javacpp", smallCalls(name));
            }
        }
    }

    /** Its cudaMemcpy takes no Java array, so the data passes through native memory that is kept for the purpose. */
    private static double transfer(String name) {
        int bytes = Measure.bytesOf(name);
        Pointer memory = allocate(bytes);
        try (FloatPointer between = new FloatPointer(bytes / Float.BYTES)) {
            return Measure.transfer(
                    name,
                    host -> {
                        check(cudart.cudaMemcpy(memory, between.put(host), bytes, cudart.cudaMemcpyHostToDevice));
                        check(cudart.cudaStreamSynchronize(null));
                    },
                    host -> {
                        check(cudart.cudaMemcpy(between, memory, bytes, cudart.cudaMemcpyDeviceToHost));
                        between.get(host);
                    });
        } finally {
            check(cudart.cudaFree(memory));
        }
    }

    private static double smallCalls(String name) {
        int size = name.equals("call") ? 0 : name.equals("dot") ? 1024 : 256;
        float[] ones = new float[1024];
        Arrays.fill(ones, 1);
        FloatPointer x = new FloatPointer(allocate(4096));
        check(cudart.cudaMemcpy(x, new FloatPointer(ones), 4096, cudart.cudaMemcpyHostToDevice));
        CUstream_st stream = new CUstream_st();
        cublasContext handle = new cublasContext();
        check(cudart.cudaStreamCreateWithFlags(stream, cudart.cudaStreamNonBlocking));
        check(cublas.cublasCreate_v2(handle));
        check(cublas.cublasSetStream_v2(handle, stream));
        FloatPointer growth = new FloatPointer(new float[] {Measure.GROWTH});
        FloatPointer sum = new FloatPointer(new float[] {0});
        Runnable scal = () -> check(cublas.cublasSscal_v2(handle, size, growth, x, 1));
        Runnable dot = () -> check(cublas.cublasSdot_v2(handle, size, x, 1, x, 1, sum));
        Runnable finish = () -> check(cudart.cudaStreamSynchronize(stream));
        double time =
                switch (name) {
                    case "call" -> perCall(100_000, scal, finish);
                    case "dot" -> perCall(200, dot, () -> {});
                    case "allocate" -> perCall(50, () -> check(cudart.cudaFree(allocate(64 << 20))), () -> {});
                    default -> perCall(1000, scal, finish) * (name.equals("graph") ? 100 : 1);
                };
        dot.run();
        Measure.checkSquares(name, size, sum.get());
        return time;
    }

    private static Pointer allocate(long bytes) {
        Pointer memory = new Pointer();
        check(cudart.cudaMalloc(memory, bytes));
        return memory;
    }

    private static void check(int status) {
        if (status != 0) {
            throw new IllegalStateException("CUDA status " + status);
        }
    }
}
