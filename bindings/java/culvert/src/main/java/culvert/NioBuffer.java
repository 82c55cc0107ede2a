package culvert;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** A buffer from its position to its limit. Its own bulk methods convert the byte order. */
final class NioBuffer implements Staging {
    final Buffer window;
    final Class<?> element;
    final ByteOrder order;

    NioBuffer(Buffer buffer) {
        window = buffer.slice();
        if (window instanceof ByteBuffer) {
            element = byte.class;
            order = ByteOrder.nativeOrder();
        } else if (window instanceof ShortBuffer typed) {
            element = short.class;
            order = typed.order();
        } else if (window instanceof CharBuffer typed) {
            element = char.class;
            order = typed.order();
        } else if (window instanceof IntBuffer typed) {
            element = int.class;
            order = typed.order();
        } else if (window instanceof LongBuffer typed) {
            element = long.class;
            order = typed.order();
        } else if (window instanceof FloatBuffer typed) {
            element = float.class;
            order = typed.order();
        } else {
            element = double.class;
            order = ((DoubleBuffer) window).order();
        }
    }

    /** Whether a number of several bytes that was put in it would be another on the device. */
    static boolean isSwapped(ByteBuffer buffer) {
        return buffer.remaining() > 1 && !buffer.order().equals(ByteOrder.nativeOrder());
    }

    static String whySwapped(String content) {
        return "a ByteBuffer whose byte order is not the native one, which would garble " + content
                + "; call order(ByteOrder.nativeOrder()) on it before it is filled or read, or use a typed view such as"
                + " asFloatBuffer(), which is converted";
    }

    /** Whether native code can use its memory in place. */
    boolean isReachable() {
        return order.equals(ByteOrder.nativeOrder()) && (window.isDirect() || window.hasArray());
    }

    @Override
    public Object allocate() {
        return Array.newInstance(element, window.capacity());
    }

    @Override
    public void gather(Object flat) {
        if (window instanceof ByteBuffer typed) {
            typed.get(0, (byte[]) flat);
        } else if (window instanceof ShortBuffer typed) {
            typed.get(0, (short[]) flat);
        } else if (window instanceof CharBuffer typed) {
            typed.get(0, (char[]) flat);
        } else if (window instanceof IntBuffer typed) {
            typed.get(0, (int[]) flat);
        } else if (window instanceof LongBuffer typed) {
            typed.get(0, (long[]) flat);
        } else if (window instanceof FloatBuffer typed) {
            typed.get(0, (float[]) flat);
        } else {
            ((DoubleBuffer) window).get(0, (double[]) flat);
        }
    }

    @Override
    public void scatter(Object flat) {
        if (window instanceof ByteBuffer typed) {
            typed.put(0, (byte[]) flat);
        } else if (window instanceof ShortBuffer typed) {
            typed.put(0, (short[]) flat);
        } else if (window instanceof CharBuffer typed) {
            typed.put(0, (char[]) flat);
        } else if (window instanceof IntBuffer typed) {
            typed.put(0, (int[]) flat);
        } else if (window instanceof LongBuffer typed) {
            typed.put(0, (long[]) flat);
        } else if (window instanceof FloatBuffer typed) {
            typed.put(0, (float[]) flat);
        } else {
            ((DoubleBuffer) window).put(0, (double[]) flat);
        }
    }
}
