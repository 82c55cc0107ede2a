package culvert;

/**
 * Work that {@link DeviceStream#record} has recorded, for {@link DeviceStream#replay}. It keeps the memory of every
 * array that it uses, even a closed one.
 */
public final class DeviceGraph extends DeviceResource {
    DeviceGraph(long handle, DeviceContext owner) {
        super(handle, owner);
    }
}
