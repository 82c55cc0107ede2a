package jcuda.internal;

import static jcuda.internal.Extents.plus;
import static jcuda.internal.Extents.times;

import jcuda.driver.CUDA_MEMCPY2D;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUDA_MEMCPY3D_PEER;
import jcuda.driver.CUmemorytype;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaArray;
import jcuda.runtime.cudaChannelFormatDesc;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaMemcpy3DParms;
import jcuda.runtime.cudaMemcpy3DPeerParms;
import jcuda.runtime.cudaPitchedPtr;
import jcuda.runtime.cudaPos;

/** Refuses a copy that a struct describes, if it would run past the end of either side. */
public final class Regions {
    private final Call call;
    private final long width;
    private final long height;
    private final long depth;

    private Regions(Call call, long widthInBytes, long height, long depth) {
        this.call = call;
        this.width = widthInBytes;
        this.height = height;
        this.depth = depth;
    }

    public static void check(Call call, CUDA_MEMCPY2D p) {
        Regions copy = new Regions(call, p.WidthInBytes, p.Height, 1);
        copy.side("src", of(p.srcMemoryType, p.srcHost, p.srcDevice), p.srcXInBytes, p.srcY, 0, p.srcPitch, 0);
        copy.side("dst", of(p.dstMemoryType, p.dstHost, p.dstDevice), p.dstXInBytes, p.dstY, 0, p.dstPitch, 0);
    }

    public static void check(Call call, CUDA_MEMCPY3D p) {
        Regions copy = new Regions(call, p.WidthInBytes, p.Height, p.Depth);
        Value source = of(p.srcMemoryType, p.srcHost, p.srcDevice);
        Value target = of(p.dstMemoryType, p.dstHost, p.dstDevice);
        copy.side("src", source, p.srcXInBytes, p.srcY, p.srcZ, p.srcPitch, p.srcHeight);
        copy.side("dst", target, p.dstXInBytes, p.dstY, p.dstZ, p.dstPitch, p.dstHeight);
    }

    public static void check(Call call, CUDA_MEMCPY3D_PEER p) {
        Regions copy = new Regions(call, p.WidthInBytes, p.Height, p.Depth);
        Value source = of(p.srcMemoryType, p.srcHost, p.srcDevice);
        Value target = of(p.dstMemoryType, p.dstHost, p.dstDevice);
        copy.side("src", source, p.srcXInBytes, p.srcY, p.srcZ, p.srcPitch, p.srcHeight);
        copy.side("dst", target, p.dstXInBytes, p.dstY, p.dstZ, p.dstPitch, p.dstHeight);
    }

    public static void check(Call call, cudaMemcpy3DParms p) {
        of(call, p.extent, p.srcArray, p.dstArray)
                .side("srcPtr", p.srcPtr, p.srcPos)
                .side("dstPtr", p.dstPtr, p.dstPos);
    }

    public static void check(Call call, cudaMemcpy3DPeerParms p) {
        of(call, p.extent, p.srcArray, p.dstArray)
                .side("srcPtr", p.srcPtr, p.srcPos)
                .side("dstPtr", p.dstPtr, p.dstPos);
    }

    private static Value of(int memoryType, Value host, Value device) {
        if (memoryType == CUmemorytype.CU_MEMORYTYPE_ARRAY) {
            return null;
        }
        return memoryType == CUmemorytype.CU_MEMORYTYPE_HOST ? host : device;
    }

    /** The width counts an array's elements if one takes part, and bytes otherwise. */
    private static Regions of(Call call, cudaExtent extent, cudaArray source, cudaArray target) {
        cudaArray array = isGiven(source) ? source : target;
        cudaChannelFormatDesc format = new cudaChannelFormatDesc();
        if (isGiven(array)) {
            JCuda.cudaArrayGetInfo(format, null, null, array);
        }
        long element = Math.max((format.x + format.y + format.z + format.w) / Byte.SIZE, 1);
        cudaExtent given = extent != null ? extent : new cudaExtent();
        return new Regions(call, times(given.width, element), given.height, given.depth);
    }

    private static boolean isGiven(cudaArray array) {
        return array != null && ((Value) array).base != 0 && !((Value) array).destroyed;
    }

    private Regions side(String name, cudaPitchedPtr memory, cudaPos position) {
        cudaPos at = position != null ? position : new cudaPos();
        if (memory != null) {
            side(name, memory.ptr, at.x, at.y, at.z, memory.pitch, memory.ysize);
        }
        return this;
    }

    /** CUDA takes a pitch or a height of 0 for that of the copy. */
    private void side(String name, Value memory, long x, long y, long z, long pitch, long rowsInPlane) {
        if (width != 0 && height != 0 && depth != 0) {
            long rows = plus(times(rowsInPlane != 0 ? rowsInPlane : height, plus(z, depth - 1)), plus(y, height));
            call.reaches(memory, name, Extents.of(rows, pitch != 0 ? pitch : width, plus(x, width), 1));
        }
    }
}
