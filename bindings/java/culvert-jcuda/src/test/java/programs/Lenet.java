package programs;

import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasSgemv;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_T;
import static jcuda.jcudnn.JCudnn.cudnnActivationForward;
import static jcuda.jcudnn.JCudnn.cudnnAddTensor;
import static jcuda.jcudnn.JCudnn.cudnnConvolutionForward;
import static jcuda.jcudnn.JCudnn.cudnnCreate;
import static jcuda.jcudnn.JCudnn.cudnnCreateActivationDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateConvolutionDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateFilterDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateLRNDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreatePoolingDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroy;
import static jcuda.jcudnn.JCudnn.cudnnDestroyActivationDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyConvolutionDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyFilterDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyLRNDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyPoolingDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionForwardAlgorithm_v7;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionForwardWorkspaceSize;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionNdForwardOutputDim;
import static jcuda.jcudnn.JCudnn.cudnnGetPoolingNdForwardOutputDim;
import static jcuda.jcudnn.JCudnn.cudnnLRNCrossChannelForward;
import static jcuda.jcudnn.JCudnn.cudnnPoolingForward;
import static jcuda.jcudnn.JCudnn.cudnnSetActivationDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetConvolutionMathType;
import static jcuda.jcudnn.JCudnn.cudnnSetConvolutionNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetFilterNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetLRNDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetPoolingNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetTensorNdDescriptorEx;
import static jcuda.jcudnn.JCudnn.cudnnSoftmaxForward;
import static jcuda.jcudnn.cudnnActivationMode.CUDNN_ACTIVATION_RELU;
import static jcuda.jcudnn.cudnnConvolutionFwdAlgo.CUDNN_CONVOLUTION_FWD_ALGO_FFT;
import static jcuda.jcudnn.cudnnConvolutionMode.CUDNN_CROSS_CORRELATION;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_FLOAT;
import static jcuda.jcudnn.cudnnLRNMode.CUDNN_LRN_CROSS_CHANNEL_DIM1;
import static jcuda.jcudnn.cudnnMathType.CUDNN_FMA_MATH;
import static jcuda.jcudnn.cudnnNanPropagation.CUDNN_PROPAGATE_NAN;
import static jcuda.jcudnn.cudnnPoolingMode.CUDNN_POOLING_MAX;
import static jcuda.jcudnn.cudnnSoftmaxAlgorithm.CUDNN_SOFTMAX_ACCURATE;
import static jcuda.jcudnn.cudnnSoftmaxMode.CUDNN_SOFTMAX_MODE_CHANNEL;
import static jcuda.jcudnn.cudnnTensorFormat.CUDNN_TENSOR_NCHW;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.jcudnn.JCudnn;
import jcuda.jcudnn.cudnnActivationDescriptor;
import jcuda.jcudnn.cudnnConvolutionDescriptor;
import jcuda.jcudnn.cudnnConvolutionFwdAlgoPerf;
import jcuda.jcudnn.cudnnFilterDescriptor;
import jcuda.jcudnn.cudnnHandle;
import jcuda.jcudnn.cudnnLRNDescriptor;
import jcuda.jcudnn.cudnnPoolingDescriptor;
import jcuda.jcudnn.cudnnTensorDescriptor;

/** LeNet through cuDNN, with the third image through the FFT algorithm. Usage: Lenet FOLDER */
public final class Lenet {
    private static final int AREA = 28 * 28;
    private static final Pointer ONE = Pointer.to(new float[] {1});
    private static final Pointer ZERO = Pointer.to(new float[] {0});

    private final OnGpu gpu;
    private final Path folder;
    private final cudnnHandle dnn = new cudnnHandle();
    private final cublasHandle blas = new cublasHandle();
    private final List<cudnnTensorDescriptor> descriptors = new ArrayList<>();

    private record Tensor(cudnnTensorDescriptor shape, Pointer data, int channels, int size) {}

    private Lenet(OnGpu gpu, Path folder) {
        this.gpu = gpu;
        this.folder = folder;
    }

    public static void main(String[] args) throws IOException {
        JCudnn.setExceptionsEnabled(true);
        JCublas2.setExceptionsEnabled(true);
        try (OnGpu gpu = new OnGpu()) {
            new Lenet(gpu, Path.of(args[0])).run();
        }
    }

    private void run() throws IOException {
        cudnnCreate(dnn);
        cublasCreate(blas);
        List<String> rows = Files.readAllLines(folder.resolve("expected.tsv"));
        for (int image = 1; image <= 3; image++) {
            String[] expected = rows.get(image).split("\t", -1);
            boolean fft = image == 3;
            Tensor x = pool(convolve(pool(convolve(read(expected[0]), "conv1", 20, fft)), "conv2", 50, fft));
            x = softmax(connect(normalize(relu(connect(x, "ip1", 500))), "ip2", 10));
            float[] probabilities = OnGpu.floats(x.data, 10);
            for (int digit = 0; digit < 10; digit++) {
                double known = Double.parseDouble(expected[2 + digit]);
                Expect.near(known, probabilities[digit], 2e-4 * known, expected[0] + " as a " + digit);
            }
        }
        descriptors.forEach(JCudnn::cudnnDestroyTensorDescriptor);
        cublasDestroy(blas);
        cudnnDestroy(dnn);
    }

    private Tensor read(String name) throws IOException {
        byte[] file = Files.readAllBytes(folder.resolve(name));
        float[] pixels = new float[AREA];
        for (int i = 0; i < AREA; i++) {
            pixels[i] = (file[file.length - AREA + i] & 0xff) / 255f;
        }
        return tensor(gpu.upload(pixels), 1, 1, 28, 28);
    }

    private Pointer weights(String name) throws IOException {
        byte[] file = Files.readAllBytes(folder.resolve(name + ".bin"));
        return gpu.upload(Pointer.to(file), file.length);
    }

    /** With no data, it allocates some. */
    private Tensor tensor(Pointer data, int... extents) {
        cudnnTensorDescriptor shape = new cudnnTensorDescriptor();
        cudnnCreateTensorDescriptor(shape);
        descriptors.add(shape);
        cudnnSetTensorNdDescriptorEx(shape, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 4, extents);
        int size = extents[1] * extents[2] * extents[3];
        return new Tensor(shape, data != null ? data : gpu.allocate((long) size * Sizeof.FLOAT), extents[1], size);
    }

    private Tensor like(Tensor x) {
        return tensor(null, 1, x.channels, 1, 1);
    }

    private Tensor convolve(Tensor x, String name, int channels, boolean fft) throws IOException {
        cudnnFilterDescriptor filter = new cudnnFilterDescriptor();
        cudnnCreateFilterDescriptor(filter);
        cudnnSetFilterNdDescriptor(
                filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 4, new int[] {channels, x.channels, 5, 5});
        cudnnConvolutionDescriptor how = new cudnnConvolutionDescriptor();
        cudnnCreateConvolutionDescriptor(how);
        int[] ones = {1, 1};
        cudnnSetConvolutionNdDescriptor(how, 2, new int[2], ones, ones, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
        cudnnSetConvolutionMathType(how, CUDNN_FMA_MATH);
        int[] extents = new int[4];
        cudnnGetConvolutionNdForwardOutputDim(how, x.shape, filter, 4, extents);
        Tensor y = tensor(null, extents);

        cudnnConvolutionFwdAlgoPerf[] best = {new cudnnConvolutionFwdAlgoPerf()};
        int[] found = {0};
        cudnnGetConvolutionForwardAlgorithm_v7(dnn, x.shape, filter, how, y.shape, 1, found, best);
        Expect.that(found[0] == 1 && best[0].status == 0, best[0].toString());
        int algorithm = fft ? CUDNN_CONVOLUTION_FWD_ALGO_FFT : best[0].algo;
        long[] bytes = {0};
        cudnnGetConvolutionForwardWorkspaceSize(dnn, x.shape, filter, how, y.shape, algorithm, bytes);
        Pointer work = gpu.allocate(bytes[0]);
        cudnnConvolutionForward(
                dnn,
                ONE,
                x.shape,
                x.data,
                filter,
                weights(name),
                how,
                algorithm,
                work,
                bytes[0],
                ZERO,
                y.shape,
                y.data);
        Tensor bias = tensor(weights(name + ".bias"), 1, channels, 1, 1);
        cudnnAddTensor(dnn, ONE, bias.shape, bias.data, ONE, y.shape, y.data);
        cudnnDestroyConvolutionDescriptor(how);
        cudnnDestroyFilterDescriptor(filter);
        return y;
    }

    private Tensor pool(Tensor x) {
        cudnnPoolingDescriptor how = new cudnnPoolingDescriptor();
        cudnnCreatePoolingDescriptor(how);
        int[] twos = {2, 2};
        cudnnSetPoolingNdDescriptor(how, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 2, twos, new int[2], twos);
        int[] extents = new int[4];
        cudnnGetPoolingNdForwardOutputDim(how, x.shape, 4, extents);
        Tensor y = tensor(null, extents);
        cudnnPoolingForward(dnn, how, ONE, x.shape, x.data, ZERO, y.shape, y.data);
        cudnnDestroyPoolingDescriptor(how);
        return y;
    }

    private Tensor connect(Tensor x, String name, int outputs) throws IOException {
        Tensor y = tensor(weights(name + ".bias"), 1, outputs, 1, 1);
        cublasSgemv(blas, CUBLAS_OP_T, x.size, outputs, ONE, weights(name), x.size, x.data, 1, ONE, y.data, 1);
        return y;
    }

    private Tensor relu(Tensor x) {
        cudnnActivationDescriptor how = new cudnnActivationDescriptor();
        cudnnCreateActivationDescriptor(how);
        cudnnSetActivationDescriptor(how, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0);
        cudnnActivationForward(dnn, how, ONE, x.shape, x.data, ZERO, x.shape, x.data);
        cudnnDestroyActivationDescriptor(how);
        return x;
    }

    private Tensor normalize(Tensor x) {
        cudnnLRNDescriptor how = new cudnnLRNDescriptor();
        cudnnCreateLRNDescriptor(how);
        cudnnSetLRNDescriptor(how, 5, 1e-4, 0.75, 1);
        Tensor y = like(x);
        cudnnLRNCrossChannelForward(
                dnn, how, CUDNN_LRN_CROSS_CHANNEL_DIM1, ONE, x.shape, x.data, ZERO, y.shape, y.data);
        cudnnDestroyLRNDescriptor(how);
        return y;
    }

    private Tensor softmax(Tensor x) {
        Tensor y = like(x);
        cudnnSoftmaxForward(
                dnn, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, ONE, x.shape, x.data, ZERO, y.shape, y.data);
        return y;
    }
}
