package jcuda.internal;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Puts handles, structs, arrays and text into a frame, and takes them out again. A method that gives an int gives the
 * place of what it put, or {@link #NOWHERE}.
 */
public abstract class Arguments extends Frame {
    static final int NOWHERE = -1;

    Arguments() {}

    /** Stops the call from being made. The first reason stands. */
    abstract void refuse(boolean isHandle, String reason);

    abstract boolean wasMade();

    public abstract boolean succeeded();

    abstract Call call();

    public final void required(Object argument, String name) {
        if (argument == null) {
            throw new NullPointerException(name + " is null");
        }
    }

    public final void handle(int at, Value handle, String name) {
        if (handle != null && handle.destroyed) {
            refuse(true, name + " has been destroyed");
        }
        putLong(at, handle != null ? handle.base : 0);
    }

    /** A struct may hold a handle that no longer matters, so a destroyed one passes as null. */
    public final void handleField(int at, Value handle, int size) {
        long word = handle == null || handle.destroyed ? 0 : handle.base;
        if (size == Integer.BYTES) {
            putInt(at, (int) word);
        } else {
            putLong(at, word);
        }
    }

    public final void destroyed(Value handle) {
        if (succeeded() && handle != null && handle.base != 0) {
            handle.destroyed = true;
            handle.kept = null;
        }
    }

    public final int output(int at, Value output, String name) {
        if (output != null && output.isMovable()) {
            refuse(false, name + " points to Java's heap, so it cannot receive an address; pass a new Pointer()");
        }
        return place(at, output != null, Long.BYTES, Long.BYTES);
    }

    public final int inAndOut(int at, Value handle, String name) {
        int place = output(at, handle, name);
        if (place != NOWHERE) {
            handle(place, handle, name);
        }
        return place;
    }

    /** A call that fails may still give a handle, such as the node that it objects to. */
    public final void update(int place, Value output, int size) {
        if (place != NOWHERE && wasMade() && (succeeded() || getLong(place) != 0)) {
            output.set(word(place, size));
        }
    }

    /** Whether the call left something else in a field than the handle or the pointer that was there. */
    public final boolean changed(int at, Value before, int size) {
        long word = word(at, size);
        if (before == null) {
            return word != 0;
        }
        return before.isMovable() ? !isTemporary(word) : word != before.address() || before.destroyed;
    }

    public final int struct(int at, Struct struct) {
        int place = struct != null ? place(at, true, struct.bytes, struct.alignment) : place(at, false, 0, 0);
        write(place, struct);
        return place;
    }

    /** A null one leaves the frame as it is. */
    public final void write(int at, Struct struct) {
        if (struct != null) {
            if (struct.image != null) {
                bytes.put(at, struct.image);
            }
            struct.write(call(), at);
        }
    }

    public final <T extends Struct> T read(int at, T struct) {
        struct.image = copy(at, struct.bytes);
        struct.read(call(), at);
        return struct;
    }

    public final <T extends Struct> T readAt(long address, T struct) {
        return address != 0 ? read(fetch(address, struct.bytes, struct.alignment), struct) : null;
    }

    public final void update(int place, Struct struct) {
        if (place != NOWHERE && wasMade()) {
            read(place, struct);
        }
    }

    /** A primitive array that is a field. */
    public final void inline(int at, Object array, int length, String name) {
        if (array != null && Array.getLength(array) > length) {
            refuse(false, name + " has " + Array.getLength(array) + " elements, but room for " + length);
        } else if (array != null) {
            load(at, array);
        }
    }

    /** Copies to the whole of a primitive array. */
    public final <T> T fill(int at, T array) {
        if (array instanceof byte[] whole) {
            bytes.get(at, whole);
            return array;
        }
        for (int i = 0, size = HeapArray.elementBytes(array); i < Array.getLength(array); i++) {
            HeapArray.store(bytes, at + i * size, array, i);
        }
        return array;
    }

    /** A primitive array, of which the call uses {@code count} elements. */
    public final int list(int at, Object array, String name, long count, boolean optional) {
        int place = listRoom(at, array, name, count, optional, array != null ? HeapArray.elementBytes(array) : 0, 16);
        if (place != NOWHERE) {
            load(place, array);
        }
        return place;
    }

    public final void update(int place, Object array) {
        if (place != NOWHERE && wasMade()) {
            fill(place, array);
        }
    }

    public final <T extends Value> int list(
            int at, T[] handles, String name, long count, boolean optional, Supplier<T> maker, int size) {
        int place = listRoom(at, handles, name, count, optional, size, size);
        for (int i = 0; place != NOWHERE && i < handles.length; i++) {
            handleField(place + i * size, handles[i], size);
        }
        return place;
    }

    /** An element that changes is replaced, and not altered, because the caller may hold it elsewhere. */
    public final <T extends Value> void update(int place, T[] handles, Supplier<T> maker, int size) {
        for (int i = 0; place != NOWHERE && wasMade() && i < handles.length; i++) {
            // An integer handle, such as device 0, may be zero without being null.
            if (changed(place + i * size, handles[i], size) || (handles[i] == null && size == Integer.BYTES)) {
                handles[i] = Values.at(maker.get(), word(place + i * size, size));
            }
        }
    }

    public final <T extends Value> T[] listAt(
            int at, T[] before, long count, IntFunction<T[]> array, Supplier<T> maker, int size) {
        T[] handles = listFor(at, before, count, array);
        if (getLong(at) != 0) {
            update(fetch(getLong(at), (long) handles.length * size, size), handles, maker, size);
        }
        return handles;
    }

    public final <T extends Struct> int list(
            int at, T[] structs, String name, long count, boolean optional, Supplier<T> maker) {
        T model = maker.get();
        int place = listRoom(at, structs, name, count, optional, model.bytes, model.alignment);
        for (int i = 0; place != NOWHERE && i < structs.length; i++) {
            write(place + i * model.bytes, structs[i]);
        }
        return place;
    }

    public final <T extends Struct> void update(int place, T[] structs, Supplier<T> maker) {
        for (int i = 0; place != NOWHERE && wasMade() && i < structs.length; i++) {
            T struct = structs[i] != null ? structs[i] : maker.get();
            structs[i] = read(place + i * struct.bytes, struct);
        }
    }

    public final <T extends Struct> T[] listAt(
            int at, T[] before, long count, IntFunction<T[]> array, Supplier<T> maker) {
        T[] structs = listFor(at, before, count, array);
        if (getLong(at) != 0) {
            T model = maker.get();
            update(fetch(getLong(at), (long) structs.length * model.bytes, model.alignment), structs, maker);
        }
        return structs;
    }

    /** Room for an output that goes to the first element of {@code holder}. */
    public final int room(int at, Object[] holder, String name, long size) {
        if (holder != null && (holder.length == 0 || size < 0)) {
            refuse(false, size < 0 ? name + " cannot have a length of " + size : name + " has no elements");
        }
        return place(at, holder != null && size >= 0, size, Long.BYTES);
    }

    public final void text(int at, String text, String name) {
        byte[] encoded = text != null ? text.getBytes(StandardCharsets.UTF_8) : null;
        int nul = text != null ? text.indexOf(0) : -1;
        if (nul >= 0 && nul < text.length() - 1) {
            refuse(false, name + " has a NUL at " + nul + ", where C would end it");
        }
        int place = place(at, text != null, text != null ? encoded.length + 1L : 0, Long.BYTES);
        if (place != NOWHERE) {
            bytes.put(place, encoded);
        }
    }

    public final void texts(int at, String[] texts, String name, long count) {
        int place = listRoom(at, texts, name, count, false, Long.BYTES, Long.BYTES);
        for (int i = 0; place != NOWHERE && i < Math.min(count, texts.length); i++) {
            required(texts[i], name + "[" + i + "]");
            text(place + i * Long.BYTES, texts[i], name + "[" + i + "]");
        }
    }

    public final String getText(int place) {
        int end = place;
        while (getByte(end) != 0) {
            end++;
        }
        return new String(copy(place, end - place), StandardCharsets.UTF_8);
    }

    public static String textAt(long address) {
        return address != 0 ? new String(Natives.text(address), StandardCharsets.UTF_8) : null;
    }

    /** The characters before the first NUL. */
    public static String textOf(byte[] characters) {
        int length = 0;
        while (length < characters.length && characters[length] != 0) {
            length++;
        }
        return new String(characters, 0, length, StandardCharsets.UTF_8);
    }

    private int place(int at, boolean given, long size, int alignment) {
        putLong(at, 0);
        if (!given) {
            return NOWHERE;
        }
        int place = reserve(size, Math.max(alignment, Long.BYTES));
        link(at, place);
        return place;
    }

    private int listRoom(int at, Object array, String name, long count, boolean optional, int size, int alignment) {
        int length = array != null ? Array.getLength(array) : 0;
        if (array == null && count > 0 && !optional) {
            required(null, name);
        } else if (array != null && (count > length || count < 0)) {
            refuse(false, name + " has " + length + " elements, but the call needs " + count);
        }
        return place(at, length > 0, (long) length * size, alignment);
    }

    private <T> T[] listFor(int at, T[] before, long count, IntFunction<T[]> array) {
        long address = getLong(at);
        return before != null && isTemporary(address) ? before : array.apply(address != 0 ? Math.toIntExact(count) : 0);
    }

    private void load(int at, Object array) {
        if (array instanceof byte[] whole) {
            bytes.put(at, whole);
            return;
        }
        for (int i = 0, size = HeapArray.elementBytes(array); i < Array.getLength(array); i++) {
            HeapArray.load(array, i, bytes, at + i * size);
        }
    }

    private long word(int at, int size) {
        return size == Integer.BYTES ? getInt(at) : getLong(at);
    }
}
