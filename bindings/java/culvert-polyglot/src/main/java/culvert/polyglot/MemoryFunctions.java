package culvert.polyglot;

import culvert.ArrayOptions;
import culvert.DeviceArray;
import culvert.ElementType;
import culvert.MemoryKind;

/** The CUDA runtime's functions on raw memory. */
final class MemoryFunctions {
    private final Session session;

    MemoryFunctions(Session session) {
        this.session = session;
    }

    void declare(Members members) {
        members.function("cudaMalloc(bytes)", call -> allocate(call.get(0), MemoryKind.DEVICE));
        members.function("cudaMallocManaged(bytes)", call -> allocate(call.get(0), MemoryKind.MANAGED));
        members.function("cudaFree(address)", call -> free(call.get(0)));
        members.function("cudaMemcpy(target, source, bytes)", session.working(this::copy));
    }

    private Object allocate(Given size, MemoryKind memory) {
        AddressSpace addresses = session.addresses();
        long bytes = size.asCount();
        if (bytes == 0) {
            return 0L;
        }
        Lane lane = session.current();
        DeviceArray array = lane.context().allocate(ElementType.INT8, new ArrayOptions().memory(memory), bytes);
        // The pool's memory is ready in stream order, and an address may be used anywhere.
        lane.synchronize();
        return addresses.publish(new Allocation(lane, array, null), 0);
    }

    private Object free(Given given) {
        AddressSpace addresses = session.addresses();
        if (given.asAddress() == 0) {
            return GuestNull.VALUE;
        }
        Allocation allocation = addresses
                .find(given)
                .filter(address -> address.offset == 0 && !address.allocation.isOfAnArray())
                .orElseThrow(() -> given.mustBe("what cudaMalloc or cudaMallocManaged gave, and not yet freed"))
                .allocation;
        session.free(allocation);
        allocation.lane().device().trimPool();
        return GuestNull.VALUE;
    }

    private Object copy(Call call, Work work) {
        AddressSpace addresses = session.addresses();
        long bytes = call.get(2).asCount();
        DeviceArray target = addresses.resolve(work, call.get(0), ElementType.INT8, bytes);
        DeviceArray source = addresses.resolve(work, call.get(1), ElementType.INT8, bytes);
        ArrayCopies.transfer(source, target).synchronize();
        return GuestNull.VALUE;
    }
}
