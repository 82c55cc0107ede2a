package programs;

import static jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaFreeArray;
import static jcuda.runtime.JCuda.cudaMalloc3D;
import static jcuda.runtime.JCuda.cudaMalloc3DArray;
import static jcuda.runtime.JCuda.cudaMemcpy3D;
import static jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindFloat;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaArray;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaMemcpy3DParms;
import jcuda.runtime.cudaPitchedPtr;

/** 11×13×17 floats go from one heap buffer to another, through pitched memory and through a CUDA array. */
public final class Copy3d {
    private static final int WIDTH = 11;
    private static final int HEIGHT = 13;
    private static final int DEPTH = 17;
    private static final int BYTES = WIDTH * HEIGHT * DEPTH * Sizeof.FLOAT;

    private Copy3d() {}

    public static void main(String[] args) {
        JCuda.setExceptionsEnabled(true);
        cudaExtent inBytes = new cudaExtent(WIDTH * Sizeof.FLOAT, HEIGHT, DEPTH);
        cudaPitchedPtr pitched = new cudaPitchedPtr();
        cudaMalloc3D(pitched, inBytes);
        Expect.that(pitched.pitch > inBytes.width, "the rows are padded");
        cudaMemcpy3DParms up = new cudaMemcpy3DParms();
        cudaMemcpy3DParms down = new cudaMemcpy3DParms();
        up.dstPtr = down.srcPtr = pitched;
        roundTrip(up, down, inBytes);
        cudaFree(pitched.ptr);

        cudaExtent inElements = new cudaExtent(WIDTH, HEIGHT, DEPTH);
        cudaArray array = new cudaArray();
        cudaMalloc3DArray(array, cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat), inElements);
        up = new cudaMemcpy3DParms();
        down = new cudaMemcpy3DParms();
        up.dstArray = down.srcArray = array;
        roundTrip(up, down, inElements);
        cudaFreeArray(array);
    }

    private static void roundTrip(cudaMemcpy3DParms up, cudaMemcpy3DParms down, cudaExtent extent) {
        ByteBuffer sent = ByteBuffer.allocate(BYTES).order(ByteOrder.nativeOrder());
        ByteBuffer received = ByteBuffer.allocate(BYTES);
        for (int i = 0; i < BYTES / Sizeof.FLOAT; i++) {
            sent.putFloat(i * Sizeof.FLOAT, i + 0.5f);
        }
        describe(up.srcPtr, sent);
        describe(down.dstPtr, received);
        up.extent = down.extent = extent;
        up.kind = cudaMemcpyHostToDevice;
        down.kind = cudaMemcpyDeviceToHost;
        cudaMemcpy3D(up);
        cudaMemcpy3D(down);
        Expect.that(sent.equals(received), "the copy came back whole");
    }

    private static void describe(cudaPitchedPtr side, ByteBuffer buffer) {
        side.ptr = Pointer.to(buffer);
        side.pitch = WIDTH * Sizeof.FLOAT;
        side.xsize = WIDTH;
        side.ysize = HEIGHT;
    }
}
