package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;

/** What the load tests share. Their names end in Load, which keeps them out of the usual suite. */
abstract class UnderLoad extends OnDevice {
    /** Starts so many new threads, each with its index. */
    static List<FutureTask<Void>> start(int count, IntConsumer work) {
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            FutureTask<Void> task = new FutureTask<>(() -> work.accept(index), null);
            tasks.add(task);
            new Thread(task).start();
        }
        return tasks;
    }

    static void finish(List<FutureTask<Void>> tasks) throws InterruptedException, ExecutionException {
        for (FutureTask<Void> task : tasks) {
            task.get();
        }
    }

    static DeviceArray filled(DeviceStream stream, double value, long... shape) {
        DeviceArray array = stream.allocate(ElementType.FLOAT64, shape);
        stream.fill(value, array);
        return array;
    }

    static void assertSum(double expected, DeviceStream stream, DeviceArray x) {
        assertEquals(expected, stream.math().sum("x", Map.of("x", x)), 1e-9 * expected);
    }

    /** With A = J + k·I, where J is all ones, A·J is n + k everywhere, and solving for that gives J again. */
    static void multiplyAndSolve(DeviceStream stream, int n, double k) {
        double[] values = new double[n * n];
        Arrays.setAll(values, i -> i % (n + 1) == 0 ? 1 + k : 1);
        DeviceArray a = stream.upload(values, n, n);
        DeviceArray b = stream.blas().gemm(a, filled(stream, 1, n, n));
        assertSum((n + k) * n * n, stream, b);
        DeviceArray x = stream.solver().solve(stream.solver().lu(a), b);
        assertEquals(0, stream.math().max("abs(x - 1)", Map.of("x", x)), 1e-9);
    }
}
