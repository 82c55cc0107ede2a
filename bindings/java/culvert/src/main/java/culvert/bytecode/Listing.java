package culvert.bytecode;

/** The text of one procedure. */
final class Listing {
    /** The first of the local variables that no method has. */
    static final int SPARE = 1 << 16;

    final StringBuilder text = new StringBuilder();

    Listing(int parameters, String name) {
        add("procedure " + parameters, name);
    }

    static String oneLine(String words) {
        return words.replace('\n', ' ').replace('\0', ' ');
    }

    Listing add(String order) {
        text.append(order).append('\n');
        return this;
    }

    Listing add(String order, long argument) {
        text.append(order).append(' ').append(argument).append('\n');
        return this;
    }

    Listing add(String order, long first, long second) {
        text.append(order).append(' ').append(first).append(' ').append(second).append('\n');
        return this;
    }

    Listing add(String order, String words) {
        text.append(order).append(' ').append(oneLine(words)).append('\n');
        return this;
    }

    Listing op(String name) {
        return add("op", name);
    }

    Listing integer(int value) {
        return add("constant", Declarations.INT, value);
    }

    Listing convert(int type) {
        return add("convert", type, 0);
    }

    /** Pushes a boxed primitive. */
    void constant(Object value) {
        if (value instanceof Float number) {
            add("constant", Declarations.FLOAT, Float.floatToRawIntBits(number));
        } else if (value instanceof Double number) {
            add("constant", Declarations.DOUBLE, Double.doubleToRawLongBits(number));
        } else if (value instanceof Number number) {
            add("constant", value instanceof Long ? Declarations.LONG : Declarations.INT, number.longValue());
        } else {
            integer(value instanceof Character unit ? unit : (Boolean) value ? 1 : 0);
        }
    }

    /** Takes so many values off the stack, the last first, for {@link #restore}. */
    Listing save(int count) {
        for (int k = count - 1; k >= 0; k--) {
            add("store", SPARE + k);
        }
        return this;
    }

    Listing restore(int first, int end) {
        for (int k = first; k < end; k++) {
            add("load", SPARE + k);
        }
        return this;
    }

    /** The words follow "a lambda cannot". */
    void refuse(String what) {
        add("refuse", what);
    }
}
