package culvert;

import java.io.Serializable;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;

/**
 * A lambda that can run on a device. It gives what it would give as an ordinary loop, or is refused with the construct
 * and its line. It is serializable only because that is how Java tells which method a lambda stands for.
 *
 * <pre>{@code
 * FloatView x = xs.floats(), y = ys.floats();
 * gpu.forEach(n, i -> y.set(i, a * x.get(i) + y.get(i)));
 * }</pre>
 */
public interface DeviceLambda extends Serializable {
    /** The work of one item. */
    @FunctionalInterface
    interface Item extends DeviceLambda, IntConsumer {}

    /** The work of one item, where they are counted in 64 bits. */
    @FunctionalInterface
    interface Item64 extends DeviceLambda, LongConsumer {}

    /** The work of one item of a grid with two axes. */
    @FunctionalInterface
    interface Item2D extends DeviceLambda {
        /** Does the work. */
        void accept(int row, int column);
    }

    /** The work of one item of a grid with three axes. */
    @FunctionalInterface
    interface Item3D extends DeviceLambda {
        /** Does the work. */
        void accept(int plane, int row, int column);
    }

    /** The work of one group. */
    @FunctionalInterface
    interface Group extends DeviceLambda, Consumer<WorkGroup> {}

    /** An item's term of a reduction. */
    @FunctionalInterface
    interface ItemToDouble extends DeviceLambda, IntToDoubleFunction {}

    /** An item's term of a reduction of integers. */
    @FunctionalInterface
    interface ItemToLong extends DeviceLambda, IntToLongFunction {}

    /** An item's term of a reduction of records. */
    @FunctionalInterface
    interface ItemToRecord<R extends Record> extends DeviceLambda, IntFunction<R> {}

    /** An item's term of a reduction, where the items are counted in 64 bits. */
    @FunctionalInterface
    interface Item64ToDouble extends DeviceLambda, LongToDoubleFunction {}

    /** A function of a float. */
    @FunctionalInterface
    interface FloatMap extends DeviceLambda {
        /** Gives the value. */
        float applyAsFloat(float operand);
    }

    /** A function of a double. */
    @FunctionalInterface
    interface DoubleMap extends DeviceLambda, DoubleUnaryOperator {}

    /** A function of an int. */
    @FunctionalInterface
    interface IntMap extends DeviceLambda, IntUnaryOperator {}

    /** A function of a long: an element, or an item that is counted in 64 bits. */
    @FunctionalInterface
    interface LongMap extends DeviceLambda, LongUnaryOperator {}

    /** A function of two floats. */
    @FunctionalInterface
    interface FloatOperator extends DeviceLambda {
        /** Gives the value. */
        float applyAsFloat(float left, float right);
    }

    /** A function of two doubles. */
    @FunctionalInterface
    interface DoubleOperator extends DeviceLambda, DoubleBinaryOperator {}

    /** A function of two ints. */
    @FunctionalInterface
    interface IntOperator extends DeviceLambda, IntBinaryOperator {}

    /** A function of two longs. */
    @FunctionalInterface
    interface LongOperator extends DeviceLambda, LongBinaryOperator {}

    /** A function of two records. */
    @FunctionalInterface
    interface RecordOperator<R extends Record> extends DeviceLambda, BinaryOperator<R> {}
}
