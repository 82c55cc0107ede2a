package culvert.polyglot;

import com.oracle.truffle.api.TruffleFile;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.source.Source;
import culvert.Device;
import culvert.ErrorStatus;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The state of one polyglot context: its devices, and what it may reach. */
final class Session implements AutoCloseable {
    private final TruffleLanguage.Env env;
    private final Namespace root = Namespace.root(this);
    private final AddressSpace addresses = new AddressSpace();

    /** As in CUDA, each thread has its own. The host program's {@link Device#current()} is left alone. */
    private final Map<Thread, Lane> chosen = Collections.synchronizedMap(new WeakHashMap<>());

    /** Empty until a script needs a device. */
    private List<Lane> lanes = List.of();

    private Lane initial;

    Session(TruffleLanguage.Env env) {
        this.env = env;
    }

    Namespace root() {
        return root;
    }

    /** The CUDA devices in order, unless the default device is of another kind: then that one alone. */
    synchronized List<Lane> lanes() {
        if (lanes.isEmpty()) {
            Device preferred = Device.current();
            List<Device> devices = Lane.isCuda(preferred)
                    ? Device.all().stream().filter(Lane::isCuda).toList()
                    : List.of(preferred);
            lanes = devices.stream().map(Lane::new).toList();
            initial = lanes.get(devices.indexOf(preferred));
        }
        return lanes;
    }

    synchronized Lane current() {
        lanes();
        return chosen.getOrDefault(Thread.currentThread(), initial);
    }

    void setCurrent(Lane lane) {
        chosen.put(Thread.currentThread(), lane);
    }

    /** Starts work on the device of the first value that is on one, or else on the current device. */
    Work work(Iterable<Given> values) {
        for (Given given : values) {
            if (given.value() instanceof Resident resident) {
                return new Work(resident.lane());
            }
        }
        return new Work(current());
    }

    /** A function's body that runs as one piece of work, on the device of its arguments. */
    Function<Call, Object> working(BiFunction<Call, Work, Object> body) {
        return call -> {
            try (Work work = work(call.from(0))) {
                return body.apply(call, work);
            }
        };
    }

    void free(Allocation allocation) {
        addresses.forget(allocation);
        allocation.free();
    }

    /** Without native access a script has been given none. */
    Optional<Address> ownAddress(Given given) {
        return addresses.find(given);
    }

    /** Every other use of a raw address comes through here. */
    AddressSpace addresses() {
        requireNativeAccess("raw addresses");
        return addresses;
    }

    /** Evaluates a text of Truffle's native function interface. */
    Object nativeInterface(String text) {
        requireNativeAccess("host functions");
        if (!env.getInternalLanguages().containsKey("nfi")) {
            throw new GuestException(
                    "host functions need org.graalvm.truffle:truffle-nfi-libffi on the class path",
                    ErrorStatus.UNAVAILABLE);
        }
        return env.parseInternal(
                        Source.newBuilder("nfi", text, "bind").internal(true).build())
                .call();
    }

    /** A number that no primitive type holds. */
    Object large(BigInteger number) {
        return env.asGuestValue(number);
    }

    private void requireNativeAccess(String subject) {
        if (!env.isNativeAccessAllowed()) {
            throw new GuestException(
                    subject + " need native access; build the polyglot context with allowNativeAccess(true)",
                    ErrorStatus.UNAVAILABLE);
        }
    }

    static byte[] firstBytes(TruffleFile file, int count) {
        try (InputStream stream = file.newInputStream()) {
            return stream.readNBytes(count);
        } catch (IOException failure) {
            throw new GuestException("cannot read " + file + ": " + failure.getMessage(), ErrorStatus.IO_ERROR);
        }
    }

    /** A file that the polyglot context lets its scripts read. */
    TruffleFile readableFile(Given path) {
        try {
            TruffleFile file = env.getPublicTruffleFile(path.asText());
            if (!file.isRegularFile() || !file.isReadable()) {
                throw new GuestException(file + " is no file that can be read", ErrorStatus.IO_ERROR);
            }
            return file;
        } catch (SecurityException denied) {
            throw new GuestException(
                    "reading " + path + " needs access to files; build the polyglot context with allowIO",
                    ErrorStatus.UNAVAILABLE);
        }
    }

    @Override
    public synchronized void close() {
        lanes.forEach(Lane::close);
    }
}
