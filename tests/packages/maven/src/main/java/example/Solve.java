package example;

import culvert.Device;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Solves a system, which needs OpenBLAS, convolves, which needs oneDNN, and then shows what the process has loaded. */
public final class Solve {
    private Solve() {}

    public static void main(String[] args) throws IOException {
        try (DeviceContext cpu = DeviceContext.open(Device.find("cpu"))) {
            DeviceArray a = cpu.upload(new float[] {4, 1, 0, 1, 4, 1, 0, 1, 4}, 3, 3);
            DeviceArray x = cpu.solver().solve(a, cpu.upload(new float[] {6, 12, 14}));
            DeviceArray y = cpu.dnn().convolution(x.reshape(1, 1, 3), cpu.ones(ElementType.FLOAT32, 1, 1, 3), null);
            float[] solution = x.toFloatArray();
            // The future completes on one of Culvert's threads, which must find this class loader's classes.
            double squares = cpu.blas().dotAsync(x, x).join();
            System.out.printf(
                    "x = %.3f %.3f %.3f, sum = %.3f, squares = %.3f%n",
                    solution[0], solution[1], solution[2], y.toFloatArray()[0], squares);
        }
        System.out.write(Files.readAllBytes(Path.of("/proc/self/maps")));
    }
}
