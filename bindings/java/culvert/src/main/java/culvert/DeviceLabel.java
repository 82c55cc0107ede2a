package culvert;

/** A name for the work that is queued on a stream until it is closed. {@link DeviceStream#label} opens one. */
public final class DeviceLabel extends DeviceResource {
    DeviceLabel(long handle, DeviceContext owner) {
        super(handle, owner);
    }
}
