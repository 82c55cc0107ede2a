package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.lang.ref.Reference;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** It needs the fake CUDA driver of tests/polyglot, so only a run that names this class finds it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OnFakeGpu extends InContext {
    static {
        System.load(System.getenv("CULVERT_LIBRARY_PATH") + "/libcuda.so.1");
    }

    /** From now on, notes calls into the driver and the libraries, and makes the first one fail. */
    private static native void watch();

    /** Stops watching, and gives the name of a call that was made, or null. */
    private static native String seen();

    /** Makes every later call fail, as after a kernel's fault. */
    private static native void poison();

    @Test
    void oneElementOfAnIdleArrayCostsNoCudaCall() {
        assertEquals("Fake GPU", device.name());
        Value busy = eval("double[4]");
        Value idle = eval("double[2][3]");
        call("BLAS::cublasDaxpy", 4, 2, eval("double[4]"), 1, busy, 1);

        watch();
        idle.getArrayElement(1).setArrayElement(2, 1.5);
        assertHolds(idle, 0, 0, 0, 0, 0, 1.5);
        assertNull(seen());

        watch();
        Value failure =
                assertRaises("cuCtxPushCurrent", () -> busy.getArrayElement(0)).getGuestObject();
        assertEquals("cuCtxPushCurrent_v2", seen());
        assertEquals("VENDOR_ERROR", failure.getMember("status").asString());

        busy.getArrayElement(0);
        watch();
        busy.setArrayElement(3, 7);
        assertEquals(7, busy.getArrayElement(3).asDouble());
        assertNull(seen());
    }

    @Test
    void closingTheContextFreesItsManagedMemory() {
        // The fake has 512 MiB free, and Culvert grants no more managed memory than that.
        String most = "char[300 * 1024 * 1024]";
        Value kept = eval(most);
        try (Context next = builder().build()) {
            assertRaises("cannot allocate", () -> next.eval("grcuda", most));
            context.close();
            assertEquals(300 << 20, next.eval("grcuda", most).getArraySize());
        }
        Reference.reachabilityFence(kept);
    }

    /** It comes last, because the device stays lost. */
    @Test
    @Order(Integer.MAX_VALUE)
    void afterAFaultNoArrayIsTouchedAndTheContextStillCloses() {
        Value busy = eval("double[4]");
        Value idle = eval("double[4]");
        eval("cudaMalloc(8)");
        call("BLAS::cublasDaxpy", 4, 2, busy, 1, busy, 1);
        poison();
        assertRaises("is lost", () -> busy.getArrayElement(0));
        assertRaises("is lost", () -> idle.getArrayElement(0));
        context.close();
    }
}
