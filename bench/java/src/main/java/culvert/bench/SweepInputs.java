package culvert.bench;

import culvert.ArrayExpression;
import culvert.ArrayOperand;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.SparseMatrix;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Makes the same inputs as bench/sweep/library.py, and picks the same values from a result. */
record SweepInputs(DeviceContext gpu, SweepCase drawn) {
    private static final int PROBES = 256;

    private ArrayExpression bits(long count, int salt) {
        ArrayExpression mixed = gpu.math()
                .arange(ElementType.INT64, count)
                .add(salt * 1_000_000_007L)
                .multiply(0x2545F4914F6CDD1DL);
        mixed = mixed.bitwiseXor(mixed.bitwiseRightShift(32)).multiply(0x5851F42D4C957F2DL);
        return mixed.bitwiseRightShift(11).bitwiseAnd((1L << 53) - 1);
    }

    DeviceArray below(long limit, long count, int salt) {
        return bits(count, salt).bitwiseRightShift(13).remainder(limit).eval();
    }

    DeviceArray packed(ElementType type, int salt, long... shape) {
        long count = SweepCase.product(shape);
        if (type.isComplex()) {
            ElementType real = type == ElementType.COMPLEX64 ? ElementType.FLOAT32 : ElementType.FLOAT64;
            DeviceArray pairs = gpu.math().stack(List.of(packed(real, salt, count), packed(real, salt + 50, count)), 1);
            return pairs.reinterpret(type).reshape(shape);
        }
        long limit = drawn.number("limit");
        ArrayOperand values =
                switch (type) {
                    case UINT8 -> below(limit > 0 ? limit : 128, count, salt);
                    case INT32 -> below(limit > 0 ? limit : 1L << 30, count, salt);
                    case INT64 -> below(limit > 0 ? limit : 1L << 34, count, salt);
                    case FLOAT64 -> bits(count, salt).multiply(0x1p-52).subtract(1);
                    default ->
                        bits(count, salt)
                                .bitwiseRightShift(29)
                                .multiply(0x1p-23)
                                .subtract(1);
                };
        return values.cast(type).eval().reshape(shape);
    }

    DeviceArray array(int salt) {
        return array(salt, drawn.shape());
    }

    DeviceArray array(int salt, long... shape) {
        int last = shape.length - 1;
        long[] wider = shape.clone();
        wider[last]++;
        long[] reversed = IntStream.rangeClosed(0, last)
                .mapToLong(axis -> shape[last - axis])
                .toArray();
        return switch (drawn.layout()) {
            case "columns" -> packed(drawn.type(), salt, reversed).transpose();
            case "sliced" -> packed(drawn.type(), salt, wider).slice(last, 1, wider[last]);
            case "nhwc" ->
                packed(drawn.type(), salt, shape[0], shape[2], shape[3], shape[1])
                        .transpose(0, 3, 1, 2);
            default -> packed(drawn.type(), salt, shape);
        };
    }

    /** The rows, columns and values of a sparse matrix's entries. */
    DeviceArray[] coordinates(int salt) {
        long count = drawn.number("entries");
        DeviceArray rows = below(drawn.extent(0), count, salt);
        ArrayExpression columns =
                rows.add(below(drawn.number("band"), count, salt + 1)).remainder(drawn.extent(0));
        return new DeviceArray[] {
            rows.cast(ElementType.INT32).eval(),
            columns.cast(ElementType.INT32).eval(),
            packed(drawn.type(), salt + 2, count)
        };
    }

    DeviceArray system() {
        DeviceArray a = array(1);
        long n = drawn.extent(-1);
        if (drawn.work().startsWith("cholesky") || drawn.work().equals("eigh")) {
            a.assign(a.add(a.transpose()));
        }
        if (drawn.extent(-2) == n) {
            a.assign(a.add(gpu.math().eye(drawn.type(), n, n, 0).multiply(3 * Math.sqrt((double) n))));
        }
        return a;
    }

    /** A result is an array, a sparse matrix, or a list of arrays. */
    DoubleStream probe(Object result) {
        if (result instanceof List<?> parts) {
            return parts.stream().flatMapToDouble(this::probe);
        }
        ArrayOperand values = result instanceof SparseMatrix matrix
                ? gpu.sparse().multiply(matrix, packed(drawn.type(), 9, drawn.extent(1)))
                : (DeviceArray) result;
        if (values.type().isComplex()) {
            values = values.real().add(values.imag().multiply(2));
        }
        DeviceArray flat = (drawn.work().equals("qr") ? values.abs() : values)
                .cast(ElementType.FLOAT64)
                .eval()
                .reshape(-1);
        if (drawn.family().equals("randoms")) {
            return DoubleStream.of(flat.mean().item(), flat.std().item());
        }
        return DoubleStream.concat(
                Arrays.stream(flat.take(below(flat.size(), PROBES, 7)).toDoubleArray()),
                DoubleStream.of(flat.abs().mean().item() * Math.sqrt(PROBES)));
    }
}
