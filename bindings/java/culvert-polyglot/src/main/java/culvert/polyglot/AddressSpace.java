package culvert.polyglot;

import culvert.CulvertException;
import culvert.Device;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.ErrorStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The memory whose address a script has seen. A use of it is checked against its size, and it is kept from the garbage
 * collector, which cannot see a number refer to it.
 */
final class AddressSpace {
    /** Linux maps nothing below it, so a null or a count that is passed by mistake is an error and no crash. */
    private static final long LOWEST_ADDRESS = 1 << 16;

    private record Range(Allocation allocation, long bytes) {}

    private final NavigableMap<Long, Range> ranges = new TreeMap<>();
    private final Map<Allocation, Long> starts = new HashMap<>();

    /** The address of a byte of some memory, whose work is done by then. */
    Address publish(Allocation allocation, long offset) {
        allocation.idle();
        DeviceArray array = allocation.array();
        synchronized (this) {
            long start = starts.computeIfAbsent(
                    allocation, key -> array.context().interop().address(array));
            ranges.put(start, new Range(allocation, array.bytes()));
            return new Address(start + offset, allocation, offset);
        }
    }

    synchronized void forget(Allocation allocation) {
        Long start = starts.remove(allocation);
        if (start != null) {
            ranges.remove(start);
        }
    }

    /** The address as one in the script's own memory, if it is. So is the one just past an end, to be refused. */
    Optional<Address> find(Given given) {
        if (given.value() instanceof Address address) {
            return Optional.of(address);
        }
        long number = given.asAddress();
        synchronized (this) {
            return Optional.ofNullable(ranges.floorEntry(number))
                    .filter(entry -> number - entry.getKey() <= entry.getValue().bytes())
                    .map(entry -> new Address(number, entry.getValue().allocation(), number - entry.getKey()));
        }
    }

    /** The elements at an address. Nothing can check one that is not the script's own. */
    DeviceArray resolve(Work work, Given given, ElementType type, long count) {
        Optional<Address> own = find(given);
        if (own.isEmpty()) {
            long address = given.asAddress();
            if (address < LOWEST_ADDRESS && count > 0) {
                throw given.refusal("no memory lies there");
            }
            return work.temporary(
                    ownerOf(work, address).interop().wrap(address, count * type.bytes(), null, type, count));
        }
        DeviceArray rest = own.get().rest(work);
        if (count > rest.size() / type.bytes()) {
            throw given.refusal(
                    "its memory ends after " + rest.size() + " bytes, before the " + count * type.bytes() + " to copy");
        }
        return work.temporary(work.retyped(rest, type).slice(0, 0, count));
    }

    /** The work's device if CUDA knows the address, and otherwise the host. */
    private static DeviceContext ownerOf(Work work, long address) {
        try {
            work.temporary(work.gpu().interop().wrap(address, 1, null, ElementType.INT8, 1));
            return work.gpu();
        } catch (CulvertException refused) {
            if (refused.status() != ErrorStatus.INVALID_ARGUMENT) {
                throw refused;
            }
            return work.temporary(DeviceContext.open(Device.find("cpu")));
        }
    }
}
