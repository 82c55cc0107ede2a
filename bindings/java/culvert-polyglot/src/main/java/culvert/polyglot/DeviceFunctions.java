package culvert.polyglot;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The devices as objects, and the CUDA runtime's functions on them. */
final class DeviceFunctions {
    private final Session session;
    private final Map<Lane, GuestRecord> objects = new ConcurrentHashMap<>();

    DeviceFunctions(Session session) {
        this.session = session;
    }

    void declare(Members members) {
        members.function(
                "getdevices()",
                call -> GuestList.of(session.lanes().stream().map(this::object).toList()));
        members.function("getdevice(device)", call -> object(lane(call.get(0))));
        members.function("cudaGetDeviceCount()", call -> session.lanes().size());
        members.function("cudaGetDevice()", call -> session.lanes().indexOf(session.current()));
        members.function("cudaSetDevice(device)", call -> choose(lane(call.get(0))));
        members.function("cudaDeviceSynchronize()", call -> {
            session.current().synchronize();
            return GuestNull.VALUE;
        });
        members.function(
                "cudaDeviceGetAttribute(attribute, device)",
                call -> DeviceProperties.attribute(
                        lane(call.get(1)).device(), (int) call.get(0).asLong(1, Integer.MAX_VALUE)));
        members.function(
                "cudaGetErrorString(code)", call -> ErrorStrings.of(call.get(0).asLong()));
    }

    private Lane lane(Given id) {
        List<Lane> lanes = session.lanes();
        return lanes.get((int) id.asLong(0, lanes.size() - 1));
    }

    private Object choose(Lane lane) {
        session.setCurrent(lane);
        return GuestNull.VALUE;
    }

    private GuestRecord object(Lane of) {
        return objects.computeIfAbsent(
                of,
                lane -> new GuestRecord(
                        "the device " + lane.device(),
                        members -> members.value("id", session.lanes().indexOf(lane))
                                .value("properties", DeviceProperties.of(lane.device()))
                                .function("setCurrent()", call -> choose(lane))
                                .function(
                                        "isCurrent()", call -> session.current().equals(lane))));
    }
}
