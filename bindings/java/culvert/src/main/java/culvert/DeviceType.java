package culvert;

import culvert.flat.RuntimeApi;

/** A kind of device. */
public enum DeviceType {
    /** None of the kinds below. */
    OTHER(RuntimeApi.CULVERT_DEVICE_TYPE_OTHER),
    /** The host's processor. */
    CPU(RuntimeApi.CULVERT_DEVICE_TYPE_CPU),
    /** A graphics processor. */
    GPU(RuntimeApi.CULVERT_DEVICE_TYPE_GPU),
    /** A dedicated accelerator. */
    ACCELERATOR(RuntimeApi.CULVERT_DEVICE_TYPE_ACCELERATOR),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    DeviceType(int code) {
        this.code = code;
    }

    static DeviceType of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
