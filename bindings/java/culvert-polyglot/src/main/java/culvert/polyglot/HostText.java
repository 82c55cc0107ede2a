package culvert.polyglot;

import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import culvert.Device;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import java.nio.charset.StandardCharsets;

/**
 * The strings of a host function, in UTF-8. Truffle's own are in Java's variant of it, and it frees an argument before
 * a result that points into that can be read.
 */
final class HostText {
    private static final InteropLibrary INTEROP = InteropLibrary.getUncached();

    private final Given length;

    HostText(Session session) {
        try {
            Object strlen = INTEROP.readMember(session.nativeInterface("default"), "strlen");
            length = new Given(
                    "strlen", INTEROP.invokeMember(session.nativeInterface("(POINTER):UINT64"), "bind", strlen));
        } catch (InteropException absent) {
            throw new IllegalStateException("the process has no strlen", absent);
        }
    }

    /** The copy lasts as long as the work. */
    static Pointer lend(Work work, String text) {
        DeviceContext host = host(work);
        return new Pointer(host.interop().address(host.upload((text + '\0').getBytes(StandardCharsets.UTF_8))));
    }

    String read(Work work, long address) {
        long bytes = new Given("the length", length.call(new Pointer(address)))
                .asNumber()
                .longValue();
        DeviceArray text = host(work).interop().wrap(address, bytes, null, ElementType.INT8, bytes);
        return new String(text.toByteArray(), StandardCharsets.UTF_8);
    }

    private static DeviceContext host(Work work) {
        return work.temporary(DeviceContext.open(Device.find("cpu")));
    }
}
