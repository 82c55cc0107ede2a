package culvert.bench;

import culvert.BatchNormGradients;
import culvert.BatchNormResult;
import culvert.Combining;
import culvert.ConvolutionOptions;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.Dnn;
import culvert.ElementType;
import culvert.HostData;
import culvert.LayerGradients;
import culvert.LayerNormGradients;
import culvert.PoolingKind;
import culvert.PoolingOptions;
import culvert.SparseMatrix;
import java.util.List;
import java.util.function.Function;

/** The sweep's work, as a user would write it. Each family's method makes the inputs, and gives the work. */
final class SweepWork {
    private final SweepInputs inputs;
    private final SweepCase drawn;
    private final ElementType type;
    private final int axis;

    SweepWork(SweepInputs inputs) {
        this.inputs = inputs;
        drawn = inputs.drawn();
        type = drawn.type();
        axis = drawn.number("axis");
    }

    Function<DeviceContext, Object> work() {
        return switch (drawn.family()) {
            case "elementwise" -> elementwise(inputs.array(1));
            case "reductions" -> reductions(inputs.array(1));
            case "scans" -> scans(inputs.array(1));
            case "sorting" -> sorting(inputs.array(1));
            case "gathers" -> gathers(inputs.array(1));
            case "copies" -> copies(inputs.array(1));
            case "fft" -> fft(inputs.array(1));
            case "blas" -> blas(inputs.array(1));
            case "dense" -> dense(inputs.system());
            case "sparse" -> sparse(inputs.coordinates(1));
            case "randoms" -> randoms(inputs.gpu().random().create(1), drawn.extent(0));
            default -> drawn.shape().length == 2 ? rowLayers(inputs.array(1)) : pictureLayers(inputs.array(1));
        };
    }

    private Function<DeviceContext, Object> elementwise(DeviceArray x) {
        DeviceArray y = drawn.work().equals("standardise") ? inputs.packed(type, 2, drawn.extent(-1)) : inputs.array(2);
        return switch (drawn.work()) {
            case "add" -> gpu -> x.add(y).eval();
            case "polynomial" ->
                gpu -> x.multiply(3).add(y).multiply(x).subtract(0.5).eval();
            case "gate" -> gpu -> x.tanh().multiply(y).eval();
            case "standardise" -> gpu -> x.subtract(y).divide(y.add(2)).eval();
            default -> gpu -> x.greater(y).where(x, x.add(y)).eval();
        };
    }

    private Function<DeviceContext, Object> reductions(DeviceArray x) {
        long[] axes = drawn.has("axis") ? new long[] {axis} : new long[0];
        DeviceArray y = drawn.work().equals("distance") ? inputs.array(2) : x;
        return switch (drawn.work()) {
            case "sum" -> gpu -> x.sum(axes);
            case "max" -> gpu -> x.max(axes);
            case "argmax" -> gpu -> x.argmax(axes);
            case "mean" -> gpu -> x.mean(axes);
            case "var" -> gpu -> x.var(axes);
            default -> gpu -> x.subtract(y).square().sum(axes);
        };
    }

    private Function<DeviceContext, Object> scans(DeviceArray x) {
        if (drawn.work().equals("cumsum")) {
            return gpu -> x.cumsum(axis);
        }
        x.assign(x.divide(Math.sqrt((double) drawn.extent(axis))).add(1));
        return gpu -> x.cumprod(axis);
    }

    private Function<DeviceContext, Object> sorting(DeviceArray x) {
        int k = drawn.number("k");
        return switch (drawn.work()) {
            case "sort" -> gpu -> x.sort(axis);
            case "argsort" -> gpu -> x.argsort(axis);
            case "topk" -> gpu -> x.topK(k, axis).values();
            case "median" -> gpu -> x.median(axis);
            default -> gpu -> x.uniqueValues();
        };
    }

    private Function<DeviceContext, Object> gathers(DeviceArray x) {
        long extent = drawn.extent(axis);
        long bins = drawn.has("bins") ? drawn.number("bins") : extent;
        DeviceArray places =
                switch (drawn.work()) {
                    case "select" ->
                        inputs.below(100, x.size(), 2)
                                .less(drawn.number("percent"))
                                .eval()
                                .reshape(x.shape());
                    case "take-along" -> inputs.below(extent, x.size(), 2).reshape(x.shape());
                    case "bincount" -> inputs.below(bins, extent, 2).cast(type).eval();
                    default -> inputs.below(bins, extent, 2);
                };
        return switch (drawn.work()) {
            case "select" -> gpu -> x.select(places);
            case "take" -> gpu -> x.take(places, axis);
            case "take-along" -> gpu -> x.takeAlongAxis(places, axis);
            case "bincount" -> gpu -> places.bincount();
            default ->
                gpu -> {
                    DeviceArray sums = gpu.zeros(type, bins);
                    gpu.math().scatter(Combining.ADD, x, places, 0, sums);
                    return sums;
                };
        };
    }

    private Function<DeviceContext, Object> copies(DeviceArray x) {
        if (drawn.work().equals("concat")) {
            List<DeviceArray> both = List.of(x, inputs.array(2));
            return gpu -> gpu.math().concat(both, axis);
        }
        if (drawn.work().startsWith("to-")) {
            ElementType other = SweepCase.typeNamed(drawn.work().substring(3));
            return gpu -> gpu.convert(x, other);
        }
        return gpu -> gpu.copy(x);
    }

    private Function<DeviceContext, Object> fft(DeviceArray x) {
        long length = drawn.extent(axis);
        return switch (drawn.work()) {
            case "fft" -> gpu -> x.fft(length, axis);
            case "rfft" -> gpu -> x.rfft(length, axis);
            default -> gpu -> x.fftn();
        };
    }

    private Function<DeviceContext, Object> blas(DeviceArray a) {
        long inner = drawn.extent(-1);
        DeviceArray b =
                switch (drawn.work()) {
                    case "gemm" -> inputs.packed(type, 2, inner, drawn.number("columns"));
                    case "batched" -> inputs.packed(type, 2, drawn.extent(0), inner, drawn.number("columns"));
                    default -> inputs.packed(type, 2, inner);
                };
        return gpu -> a.matmul(b);
    }

    private Function<DeviceContext, Object> dense(DeviceArray a) {
        long[] shape = drawn.shape().clone();
        shape[shape.length - 1] = drawn.number("columns");
        DeviceArray b = inputs.packed(type, 2, shape);
        return switch (drawn.work()) {
            case "solve", "stack-solve" -> gpu -> gpu.solver().solve(a, b);
            case "cholesky-solve" -> gpu -> gpu.solver().solve(gpu.solver().cholesky(a), b);
            case "inverse" -> gpu -> gpu.solver().inverse(a);
            case "least-squares" -> gpu -> gpu.solver().leastSquares(a, b).x();
            case "cholesky" -> gpu -> gpu.solver().choleskyFactor(a);
            case "qr" -> gpu -> gpu.solver().qrFactors(a).r();
            case "eigh" -> gpu -> gpu.solver().eigh(a).values();
            default -> gpu -> gpu.solver().svd(a).s();
        };
    }

    private Function<DeviceContext, Object> assembly(DeviceArray[] entries) {
        long n = drawn.extent(0);
        if (!drawn.work().equals("assemble-host")) {
            return gpu -> gpu.sparse().fromCoo(n, n, entries[0], entries[1], entries[2]);
        }
        HostData rows = HostData.of(entries[0].toIntArray());
        HostData columns = HostData.of(entries[1].toIntArray());
        HostData values = type == ElementType.FLOAT32
                ? HostData.of(entries[2].toFloatArray())
                : HostData.of(entries[2].toDoubleArray());
        return gpu -> gpu.sparse().fromCoo(n, n, rows, columns, values, type);
    }

    private Function<DeviceContext, Object> sparse(DeviceArray[] entries) {
        if (drawn.work().startsWith("assemble")) {
            return assembly(entries);
        }
        SparseMatrix a = (SparseMatrix) assembly(entries).apply(inputs.gpu());
        SparseMatrix b = (SparseMatrix) assembly(inputs.coordinates(4)).apply(inputs.gpu());
        DeviceArray x = drawn.has("columns")
                ? inputs.packed(type, 7, drawn.extent(1), drawn.number("columns"))
                : inputs.packed(type, 7, drawn.extent(1));
        return switch (drawn.work()) {
            case "sum" -> gpu -> gpu.sparse().add(a, b);
            case "transpose" -> gpu -> gpu.sparse().transpose(a);
            case "product" -> gpu -> gpu.sparse().multiply(a, b);
            default -> gpu -> gpu.sparse().multiply(a, x);
        };
    }

    private Function<DeviceContext, Object> randoms(DeviceRandom seed, long n) {
        return switch (drawn.work()) {
            case "uniform" -> gpu -> gpu.random().uniform(seed, type, n);
            case "normal" -> gpu -> gpu.random().normal(seed, 0, 1, type, n);
            case "integers" -> gpu -> gpu.random().integers(seed, 0, 1000, type, n);
            default -> gpu -> gpu.random().permutation(seed, n);
        };
    }

    private Function<DeviceContext, Object> rowLayers(DeviceArray x) {
        DeviceArray scale = inputs.packed(type, 2, drawn.extent(1));
        DeviceArray shift = inputs.packed(type, 3, drawn.extent(1));
        DeviceArray y = inputs.gpu().dnn().softmax(x, 1);
        DeviceArray dy = inputs.array(4);
        return switch (drawn.work()) {
            case "softmax" -> gpu -> gpu.dnn().softmax(x, 1);
            case "softmax-backward" -> gpu -> gpu.dnn().softmaxBackward(y, 1, dy);
            case "gelu" -> gpu -> gpu.dnn().gelu(x);
            case "layer-norm" -> gpu -> gpu.dnn().layerNorm(x, scale, shift);
            default ->
                gpu -> {
                    LayerNormGradients all = gpu.dnn().layerNormBackward(x, scale, dy);
                    return List.of(all.dx(), all.dscale(), all.dshift());
                };
        };
    }

    private Function<DeviceContext, Object> pictureLayers(DeviceArray x) {
        boolean isForward = !drawn.work().endsWith("backward");
        int window = drawn.number("window");
        if (drawn.work().startsWith("convolution")) {
            DeviceArray weights = inputs.array(2, drawn.number("filters"), drawn.extent(1), window, window);
            ConvolutionOptions options =
                    new ConvolutionOptions().stride(drawn.number("stride")).padding(window / 2);
            DeviceArray dy = inputs.array(4, Dnn.convolutionShape(x.shape(), weights.shape(), options));
            return gpu -> {
                if (isForward) {
                    return gpu.dnn().convolution(x, weights, null, options);
                }
                LayerGradients all = gpu.dnn().convolutionBackward(x, weights, dy, options);
                return List.of(all.dx(), all.dweights(), all.dbias());
            };
        }
        if (drawn.work().startsWith("pool")) {
            long[] windows = {window};
            PoolingOptions options = new PoolingOptions().stride(2);
            DeviceArray dy = inputs.array(4, Dnn.poolingShape(x.shape(), windows, options));
            return gpu -> isForward
                    ? gpu.dnn().pooling(PoolingKind.MAX, x, windows, options)
                    : gpu.dnn().poolingBackward(PoolingKind.MAX, x, windows, dy, options);
        }
        DeviceArray scale = inputs.packed(ElementType.FLOAT32, 2, drawn.extent(1));
        DeviceArray shift = inputs.packed(ElementType.FLOAT32, 3, drawn.extent(1));
        DeviceArray dy = inputs.array(4);
        BatchNormResult statistics = inputs.gpu().dnn().batchNormTraining(x, scale, shift, null, null);
        return gpu -> {
            if (isForward) {
                return gpu.dnn().batchNormTraining(x, scale, shift, null, null).y();
            }
            BatchNormGradients all =
                    gpu.dnn().batchNormBackward(x, scale, statistics.mean(), statistics.variance(), dy);
            return List.of(all.dx(), all.dscale(), all.dshift());
        };
    }
}
