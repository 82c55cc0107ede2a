package culvert.polyglot;

import culvert.Coefficient;
import culvert.ComplexNumber;
import culvert.DeviceArray;
import culvert.ElementType;

/** One call in cuBLAS's terms. Its counts, increments and leading dimensions become views, and so are checked. */
final class BlasCall {
    private static final int PLAIN = 0;
    private static final int ADJOINT = 2;

    private final Call call;
    private final Work work;
    private final ElementType type;
    private final ArrayType storage;

    BlasCall(Call call, Work work, ElementType type, ArrayType storage) {
        this.call = call;
        this.work = work;
        this.type = type;
        this.storage = storage;
    }

    void axpy() {
        long n = count(0);
        work.gpu().blas().axpy(coefficient(1), vector(2, n), vector(4, n));
    }

    void gemv() {
        long form = form(0);
        DeviceArray a = formed(matrix(4, count(1), count(2)).view(), form);
        Coefficient alpha = coefficient(3);
        DeviceArray x = vector(6, a.extent(1));
        Coefficient beta = coefficient(8);
        DeviceArray y = vector(9, a.extent(0));
        // BLAS leaves y alone when A is empty, whatever beta is.
        if (a.size() > 0) {
            work.gpu().blas().gemv(alpha, a, x, beta, y);
        }
    }

    void gemm() {
        long m = count(2);
        long n = count(3);
        long k = count(4);
        Matrix c = matrix(11, m, n);
        work.gpu()
                .blas()
                .gemm(coefficient(5), operand(6, form(0), m, k), operand(8, form(1), k, n), coefficient(10), c.view());
        c.writeBack().run();
    }

    private record Matrix(DeviceArray view, Runnable writeBack) {}

    private long count(int position) {
        return call.get(position).asLong(0, Integer.MAX_VALUE);
    }

    private long form(int position) {
        return call.get(position).asLong(PLAIN, ADJOINT);
    }

    private Coefficient coefficient(int position) {
        return call.get(position).isNumber()
                ? new ComplexNumber(call.get(position).asDouble(), 0)
                : elements(position, 1);
    }

    /** The elements of an argument, in the order of memory. */
    private DeviceArray elements(int position) {
        Given given = call.get(position);
        GuestArray array = GuestArray.of(given);
        if (array.type() != storage) {
            throw given.mustBe("an array of " + storage);
        }
        return work.retyped(array.flat(work), type);
    }

    private DeviceArray elements(int position, long count) {
        DeviceArray all = elements(position);
        if (all.size() < count) {
            throw call.get(position)
                    .refusal("the call reaches " + count + (type.isComplex() ? " complex" : "") + " elements of it");
        }
        return work.temporary(all.slice(0, 0, count));
    }

    /** The vector at a position, whose increment comes next. */
    private DeviceArray vector(int position, long size) {
        long step = call.get(position + 1).asLong(-Integer.MAX_VALUE, Integer.MAX_VALUE);
        if (step == 0) {
            throw call.get(position + 1).mustBe("other than 0");
        }
        long span = size == 0 ? 0 : (size - 1) * Math.abs(step) + 1;
        DeviceArray reached = elements(position, span);
        return size == 0
                ? reached
                : work.temporary(step > 0 ? reached.slice(0, 0, span, step) : reached.slice(0, span - 1, -1, step));
    }

    /** A matrix that has these rows and columns once it is in its form. */
    private DeviceArray operand(int position, long form, long rows, long columns) {
        return formed((form == PLAIN ? matrix(position, rows, columns) : matrix(position, columns, rows)).view(), form);
    }

    private DeviceArray formed(DeviceArray matrix, long form) {
        DeviceArray turned = form == PLAIN ? matrix : work.temporary(matrix.transpose());
        return form == ADJOINT && type.isComplex() ? work.temporary(turned.conjugate()) : turned;
    }

    /** The column-major matrix at a position, whose leading dimension comes next. */
    private Matrix matrix(int position, long rows, long columns) {
        long leading = call.get(position + 1).asLong(Math.max(rows, 1), Integer.MAX_VALUE);
        if (rows == 0 || columns == 0) {
            return new Matrix(work.temporary(elements(position, 0).reshape(rows, columns)), () -> {});
        }
        long pitch = columns == 1 ? rows : leading;
        DeviceArray reached = elements(position, pitch * (columns - 1) + rows);
        if (elements(position).size() >= pitch * columns) {
            return new Matrix(columnsOf(elements(position, pitch * columns), rows, columns), () -> {});
        }
        // BLAS lets an array end with its last column's last row. No view can, so that goes through a padded copy.
        DeviceArray padded = work.temporary(work.gpu().allocate(type, pitch * columns));
        DeviceArray copy = work.temporary(padded.slice(0, 0, reached.size()));
        work.gpu().copy(reached, copy);
        return new Matrix(columnsOf(padded, rows, columns), () -> work.gpu().copy(copy, reached));
    }

    private DeviceArray columnsOf(DeviceArray padded, long rows, long columns) {
        DeviceArray byColumn = work.temporary(padded.reshape(columns, -1));
        return work.temporary(work.temporary(byColumn.slice(1, 0, rows)).transpose());
    }
}
