package jcuda.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import jcuda.Pointer;
import jcuda.internal.Arguments;
import jcuda.internal.Values;

/**
 * Options for the JIT compiler and the linker, by {@link CUjit_option}. Those that are outputs, such as the logs, can
 * be read after each call that was given them, or given a link state that was made with them.
 */
public final class JITOptions {
    private final Map<Integer, Option> options = new LinkedHashMap<>();

    /** A link state goes on writing to the list that it was given, so the list stays until an option changes. */
    private Listed listed;

    /** The driver writes to an option until a link state is destroyed, so each lives outside the heap. */
    private static final class Option {
        ByteBuffer word = direct(Long.BYTES);
        Class<?> type;
        byte[] bytes;
        ByteBuffer buffer;
    }

    /** The options as the driver takes them. It must stay reachable for as long as the driver may write to it. */
    @SuppressWarnings("ArrayRecordComponent") // Lists are never compared.
    record Listed(int count, int[] keys, Pointer values, Object buffers) {}

    /** No options. */
    public JITOptions() {}

    /** Removes an option. */
    public void remove(int key) {
        options.remove(key);
        listed = null;
    }

    /** Adds an option that has no value. */
    public void put(int key) {
        add(key, void.class);
    }

    /** Sets an option to an integer. */
    public void putInt(int key, int value) {
        add(key, int.class).word.putInt(0, value);
    }

    /** Sets an option to a float. */
    public void putFloat(int key, float value) {
        add(key, float.class).word.putFloat(0, value);
    }

    /** Sets an option to a buffer. {@link #getBytes} brings the array up to date. */
    public void putBytes(int key, byte[] value) {
        Option option = add(key, byte[].class);
        option.bytes = value;
        option.buffer = direct(value.length + 1).put(0, value);
    }

    /** An option's integer, or 0 if it has none. */
    public int getInt(int key) {
        return has(key, int.class) ? options.get(key).word.getInt(0) : 0;
    }

    /** An option's float, or 0 if it has none. */
    public float getFloat(int key) {
        return has(key, float.class) ? options.get(key).word.getFloat(0) : 0;
    }

    /** An option's buffer, or null if it has none. */
    public byte[] getBytes(int key) {
        if (!has(key, byte[].class)) {
            return null;
        }
        Option option = options.get(key);
        option.buffer.get(0, option.bytes);
        return option.bytes;
    }

    /** The text in an option's buffer, or null if it has none. */
    public String getString(int key) {
        return has(key, byte[].class) ? Arguments.textOf(getBytes(key)) : null;
    }

    /** The options, one to a line. */
    public String toFormattedString() {
        return join(new StringJoiner("\n    ", "JITOptions:\n    ", ""));
    }

    @Override
    public String toString() {
        return join(new StringJoiner(",", "JITOptions[", "]"));
    }

    /** Null stands for no options. The library must have been loaded. */
    static Listed list(JITOptions given) {
        JITOptions options = given != null ? given : new JITOptions();
        if (options.listed == null) {
            options.listed = options.layOut();
        }
        options.limit(CUjit_option.CU_JIT_INFO_LOG_BUFFER, CUjit_option.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES);
        options.limit(CUjit_option.CU_JIT_ERROR_LOG_BUFFER, CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
        return options.listed;
    }

    private Listed layOut() {
        ByteBuffer words = direct(Long.BYTES * options.size());
        int at = 0;
        for (Option option : options.values()) {
            long word = option.buffer != null ? Values.address(Pointer.to(option.buffer), "") : option.word.getLong(0);
            option.word = words.putLong(at, word).slice(at, Long.BYTES).order(ByteOrder.nativeOrder());
            at += Long.BYTES;
        }
        int[] keys = options.keySet().stream().mapToInt(Integer::intValue).toArray();
        return new Listed(keys.length, keys, Pointer.to(words), options.values().toArray());
    }

    /** The driver believes the size of a log, and would write past a shorter buffer. */
    private void limit(int log, int size) {
        if (has(log, byte[].class) && Integer.compareUnsigned(getInt(size), options.get(log).bytes.length) > 0) {
            options.get(size).word.putInt(0, options.get(log).bytes.length);
        }
    }

    private Option add(int key, Class<?> type) {
        Option option = new Option();
        option.type = type;
        options.put(key, option);
        listed = null;
        return option;
    }

    private boolean has(int key, Class<?> type) {
        return options.containsKey(key) && options.get(key).type == type;
    }

    private String join(StringJoiner joiner) {
        for (int key : options.keySet()) {
            String number = has(key, float.class) ? Float.toString(getFloat(key)) : Integer.toString(getInt(key));
            joiner.add(CUjit_option.stringFor(key) + "=" + (has(key, byte[].class) ? getString(key) : number));
        }
        return joiner.toString();
    }

    private static ByteBuffer direct(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }
}
