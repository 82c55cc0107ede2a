package jcuda.internal;

import java.lang.reflect.Array;
import java.util.StringJoiner;

/** A C struct or union, whose subclass has a public field for each of its own. */
public abstract class Struct {
    final int bytes;
    final int alignment;

    /** What a library last left in it. Its hidden fields go back as they came. */
    byte[] image;

    protected Struct(int bytes, int alignment) {
        this.bytes = bytes;
        this.alignment = alignment;
    }

    protected abstract void write(Call call, int at);

    protected abstract void read(Call call, int at);

    /** Names and values by turns. */
    protected abstract Object[] fields();

    protected final String lines() {
        return join(new StringJoiner("\n    ", getClass().getSimpleName() + ":\n    ", ""));
    }

    protected final String line() {
        return join(new StringJoiner(",", getClass().getSimpleName() + "[", "]"));
    }

    private String join(StringJoiner joiner) {
        Object[] fields = fields();
        for (int i = 0; i < fields.length; i += 2) {
            boolean isText = fields[i].equals("name") && fields[i + 1] instanceof byte[];
            joiner.add(fields[i] + "=" + (isText ? Arguments.textOf((byte[]) fields[i + 1]) : show(fields[i + 1])));
        }
        return joiner.toString();
    }

    private static String show(Object value) {
        if (value == null || !value.getClass().isArray()) {
            return String.valueOf(value);
        }
        StringJoiner elements = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < Array.getLength(value); i++) {
            elements.add(String.valueOf(Array.get(value, i)));
        }
        return elements.toString();
    }
}
