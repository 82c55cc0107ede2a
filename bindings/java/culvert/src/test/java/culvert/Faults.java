package culvert;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs a kernel on each OpenCL device, and then has two threads fault at the same instant. It needs a JVM of its own,
 * which interprets: compiled code soon checks for a null or a zero, where the interpreter always takes the signal.
 */
final class Faults {
    static final int ROUNDS = 2000;

    private static final AtomicInteger ARRIVED = new AtomicInteger();
    private static final AtomicInteger CAUGHT = new AtomicInteger();

    private Faults() {}

    public static void main(String[] args) throws InterruptedException {
        for (OpenclPlatform platform : OpenclPlatform.all()) {
            try (DeviceContext on = DeviceContext.open(platform.fastest())) {
                DeviceKernel twice = on.build(KernelSource.resource(Faults.class, "twice.cl"))
                        .kernel("twice");
                on.launch(twice.grid(1, 1), on.ones(ElementType.INT32, 1));
                on.synchronize();
            }
        }
        Thread other = new Thread(() -> fault(null, 0));
        other.start();
        fault(null, 0);
        other.join();
        System.out.println("caught " + CAUGHT);
    }

    @SuppressWarnings("ThreadPriorityCheck") // On one core, the other thread can arrive only if this one yields.
    private static void fault(int[] nothing, int zero) {
        for (int round = 1; round <= ROUNDS; round++) {
            ARRIVED.incrementAndGet();
            for (int spins = 0; ARRIVED.get() < 2 * round; spins++) {
                if (spins > 1000) {
                    Thread.yield();
                }
            }
            try {
                System.out.println(nothing.length);
            } catch (NullPointerException expected) {
                CAUGHT.incrementAndGet();
            }
            try {
                System.out.println(round / zero);
            } catch (ArithmeticException expected) {
                CAUGHT.incrementAndGet();
            }
        }
    }
}
