package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import culvert.flat.BlasApi;
import culvert.flat.HostRegion;
import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import culvert.flat.SparseApi;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FlatLayerTest extends OnDevice {
    @Test
    void eachLibraryHasItsOwnSwitchAndTheObjectLayerAlwaysThrows() {
        assertFails(CulvertException.class, "x is null", () -> BlasApi.scal(gpu.streamHandle(), Scalar.ofReal(2), 0));
        BlasApi.setExceptionsEnabled(false);
        try {
            assertFalse(BlasApi.getExceptionsEnabled());
            assertEquals(RuntimeApi.CULVERT_INVALID_HANDLE, BlasApi.scal(gpu.streamHandle(), Scalar.ofReal(2), 0));
            assertEquals(CulvertLibrary.BLAS, CulvertException.lastError().library());
            assertTrue(SparseApi.getExceptionsEnabled());
            assertThrows(CulvertException.class, () -> SparseApi.close(0));
            assertRefused("int32", () -> gpu.blas().scal(2, gpu.zeros(ElementType.INT32, 1)));
        } finally {
            BlasApi.setExceptionsEnabled(true);
        }
    }

    @Test
    void badOutputsAndTextAreErrorsAndNoCrash() {
        assertRefused("result is null", () -> RuntimeApi.deviceCount(null));
        assertRefused("result is null", () -> RuntimeApi.deviceCount(new long[0]));
        assertRefused("id is null", () -> RuntimeApi.deviceFind(null, new long[1]));
        assertThrows(IllegalArgumentException.class, () -> Device.find("cpu\0evil"));
        assertThrows(IllegalArgumentException.class, () -> HostRegion.ofArray(new String[1]));
        long[] untouched = {42};
        assertThrows(CulvertException.class, () -> RuntimeApi.deviceFind("tpu", untouched));
        assertEquals(42, untouched[0]);
    }

    @Test
    void fixedTransfersCopyJavaArrays() {
        int[] sent = new int[3_000_000];
        sent[sent.length - 1] = 7;
        int[] received = new int[sent.length];
        try (DeviceArray x = gpu.allocate(ElementType.INT32, sent.length)) {
            RuntimeApi.arrayUpload(gpu.streamHandle(), RuntimeApi.CULVERT_INT32, HostRegion.ofArray(sent), x.handle());
            RuntimeApi.arrayDownload(
                    gpu.streamHandle(), x.handle(), RuntimeApi.CULVERT_INT32, HostRegion.ofArray(received));
        }
        assertArrayEquals(sent, received);
    }

    @Test
    void theErrorHandlerIsCalledAndItsExceptionIsContained() {
        List<Object> seen = new ArrayList<>();
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> seen.add(failure.getMessage()));
        RuntimeApi.errorSetHandler(status -> {
            seen.add(status);
            throw new IllegalStateException("from the handler");
        });
        try {
            assertThrows(CulvertException.class, () -> SparseApi.close(0));
        } finally {
            RuntimeApi.errorSetHandler(null);
            Thread.currentThread().setUncaughtExceptionHandler(null);
        }
        assertEquals(List.of(RuntimeApi.CULVERT_INVALID_HANDLE, "from the handler"), seen);
    }

    @Test
    void aValueFromANewerLibraryIsTolerated() {
        assertEquals(ErrorStatus.UNKNOWN, ErrorStatus.of(999));
    }
}
