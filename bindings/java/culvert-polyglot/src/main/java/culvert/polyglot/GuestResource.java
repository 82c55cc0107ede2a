package culvert.polyglot;

import culvert.DeviceResource;
import culvert.ErrorStatus;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A sparse matrix, a factorization or a generator, as a script holds it. */
final class GuestResource extends GuestObject implements Resident {
    private final Lane lane;
    private final DeviceResource resource;
    private final String text;
    private final Map<String, ?> properties;

    GuestResource(Lane lane, DeviceResource resource, String text, Map<String, ?> properties) {
        this.lane = lane;
        this.resource = resource;
        this.text = text;
        this.properties = properties;
    }

    /** What an argument holds, if that is of a type. */
    static <T extends DeviceResource> Optional<T> find(Given given, Class<T> type) {
        if (given.value() instanceof GuestResource held && type.isInstance(held.resource)) {
            held.requireOpen();
            return Optional.of(type.cast(held.resource));
        }
        return Optional.empty();
    }

    @Override
    public Lane lane() {
        return lane;
    }

    @Override
    void declare(Members members) {
        new TreeMap<>(properties).forEach(members::value);
        members.function("free()", call -> {
            requireOpen();
            resource.close();
            return GuestNull.VALUE;
        });
    }

    @Override
    public String toString() {
        return text;
    }

    private void requireOpen() {
        if (!resource.isOpen()) {
            throw new GuestException(text + " has been freed", ErrorStatus.INVALID_HANDLE);
        }
    }
}
