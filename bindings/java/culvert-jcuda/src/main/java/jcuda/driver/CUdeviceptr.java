package jcuda.driver;

import jcuda.Pointer;

/** A device address, as the driver's functions take it. */
public class CUdeviceptr extends Pointer {
    /** A null one, for a call to fill. */
    public CUdeviceptr() {}

    /** A copy. */
    protected CUdeviceptr(CUdeviceptr other) {
        super(other);
    }

    /** A copy that is some bytes further on. */
    protected CUdeviceptr(CUdeviceptr other, long byteOffset) {
        super(other, byteOffset);
    }

    @Override
    public CUdeviceptr withByteOffset(long byteOffset) {
        return new CUdeviceptr(this, byteOffset);
    }
}
