package culvert.polyglot;

import culvert.DeviceArray;
import culvert.DeviceContext;

/** The {@code copyFrom} and {@code copyTo} of an array with one axis. */
final class ArrayCopies {
    private final Session session;
    private final GuestArray receiver;

    ArrayCopies(Session session, GuestArray receiver) {
        this.session = session;
        this.receiver = receiver;
    }

    void declare(Members members) {
        members.function("copyFrom(source, count?)", call -> copy(call, true));
        members.function("copyTo(target, count?)", call -> copy(call, false));
    }

    /**
     * Copies on the stream that the target's memory is counted on. A copy to the host is queued where its source is,
     * and has ended when it returns.
     */
    static DeviceContext transfer(DeviceArray source, DeviceArray target) {
        DeviceContext stream = (Lane.isCuda(target.device()) ? target : source).context();
        stream.copy(source, target);
        return stream;
    }

    private GuestArray copy(Call call, boolean inward) {
        Given given = call.get(0);
        long count = call.has(1) ? call.get(1).asLong(0, receiver.getArraySize()) : receiver.getArraySize();
        try (Work work = new Work(receiver.lane())) {
            DeviceArray own = work.temporary(receiver.shaped(work).slice(0, 0, count));
            DeviceArray other = given.isAddress()
                    ? session.addresses().resolve(work, given, receiver.type().element, count)
                    : start(work, given, count);
            DeviceContext stream = inward ? transfer(other, own) : transfer(own, other);
            if (given.isAddress()) {
                // Whoever owns the address may use it, or free it, as soon as this returns.
                stream.synchronize();
            }
        }
        return receiver;
    }

    private DeviceArray start(Work work, Given given, long count) {
        GuestArray array = given.as(GuestArray.class, "a device array or an address, of this context");
        if (array.type() != receiver.type()) {
            throw given.mustBe("an array of " + receiver.type() + "; DeviceArray.map converts one");
        }
        DeviceArray elements = array.rank() == 1 ? array.shaped(work) : array.flat(work);
        if (count > elements.size()) {
            throw given.refusal("it has too few elements for a count of " + count);
        }
        return work.temporary(elements.slice(0, 0, count));
    }
}
