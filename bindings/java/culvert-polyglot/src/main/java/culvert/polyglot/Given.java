package culvert.polyglot;

import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A value from a guest language, with what to call it in an error. It is the one place that reads such values. */
final class Given {
    private static final int MOST_QUOTED = 40;
    private static final int MOST_ENTRIES = 256;

    private interface Reading<T> {
        T read() throws InteropException;
    }

    private final Supplier<String> label;
    private final Object value;
    private final InteropLibrary interop;

    Given(String label, Object value) {
        this(() -> label, value);
    }

    Given(Supplier<String> label, Object value) {
        this.label = label;
        this.value = value;
        interop = InteropLibrary.getUncached(value);
    }

    static String quoted(String text) {
        return "'" + (text.length() > MOST_QUOTED ? text.substring(0, MOST_QUOTED) + "..." : text) + "'";
    }

    Object value() {
        return value;
    }

    /** The error for a value that is not as the words say that it must be. */
    GuestException mustBe(String wanted) {
        return refusal("it must be " + wanted);
    }

    GuestException refusal(String reason) {
        return new GuestException(label.get() + " is " + this + "; " + reason);
    }

    <T> T as(Class<T> type, String wanted) {
        if (!type.isInstance(value)) {
            throw mustBe(wanted);
        }
        return type.cast(value);
    }

    boolean isText() {
        return interop.isString(value);
    }

    String asText() {
        return read("a string", () -> interop.asString(value));
    }

    /** One of some constants, by its name in any case. */
    <T extends Enum<T>> T asChoice(T[] constants) {
        Map<String, T> choices = new LinkedHashMap<>();
        for (T constant : constants) {
            choices.put(constant.name().toLowerCase(Locale.ROOT), constant);
        }
        choices.remove("unknown");
        T choice = isText() ? choices.get(asText().toLowerCase(Locale.ROOT)) : null;
        if (choice == null) {
            throw mustBe("one of " + String.join(", ", choices.keySet()));
        }
        return choice;
    }

    boolean isBoolean() {
        return interop.isBoolean(value);
    }

    boolean asBoolean() {
        return read("a boolean", () -> interop.asBoolean(value));
    }

    boolean isNumber() {
        return interop.isNumber(value);
    }

    /** A {@code Long} or else a {@code BigInteger} if it is whole, however the guest holds it, or else a double. */
    Number asNumber() {
        return this.<Number>read("a number", () -> {
            if (interop.fitsInLong(value)) {
                return interop.asLong(value);
            }
            if (interop.fitsInBigInteger(value) && interop.asBigInteger(value).bitLength() <= Long.SIZE) {
                return interop.asBigInteger(value);
            }
            return asDouble();
        });
    }

    long asLong() {
        return asLong(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    long asLong(long least, long most) {
        Number number = isNumber() ? asNumber() : Double.NaN;
        // JavaScript's arithmetic on integers can give a negative zero.
        boolean whole = number instanceof Long || number.doubleValue() == 0;
        if (!whole || number.longValue() < least || number.longValue() > most) {
            throw mustBe(
                    least == Long.MIN_VALUE
                            ? "an integer that fits 64 bits"
                            : most == Long.MAX_VALUE
                                    ? "an integer of at least " + least
                                    : "an integer from " + least + " to " + most);
        }
        return number.longValue();
    }

    long asCount() {
        return asLong(0, Long.MAX_VALUE);
    }

    /** It may be rounded, but not to an infinity. */
    double asDouble() {
        return read("a number", () -> {
            if (interop.fitsInDouble(value)) {
                return interop.asDouble(value);
            }
            double rounded = interop.asBigInteger(value).doubleValue();
            if (Double.isInfinite(rounded)) {
                throw refusal("that does not fit a double");
            }
            return rounded;
        });
    }

    /** It may be rounded, but not to an infinity. */
    float asFloat() {
        double exact = asDouble();
        if (Float.isInfinite((float) exact) && Double.isFinite(exact)) {
            throw refusal("that does not fit a float");
        }
        return (float) exact;
    }

    /** A number, or another language's pointer. */
    long asAddress() {
        if (!isAddress()) {
            throw mustBe("an address, such as an array's pointer");
        }
        return interop.isPointer(value) ? read("an address", () -> interop.asPointer(value)) : asCount();
    }

    boolean isAddress() {
        return isNumber() || interop.isPointer(value);
    }

    boolean isArray() {
        return interop.hasArrayElements(value);
    }

    long size() {
        return read("an array", () -> interop.getArraySize(value));
    }

    Given element(long index) {
        Indices.require(index, size());
        return new Given(
                () -> label.get() + "[" + index + "]",
                read("readable at each index", () -> interop.readArrayElement(value, index)));
    }

    Stream<Given> elements() {
        return LongStream.range(0, size()).mapToObj(this::element);
    }

    boolean hasMembers() {
        return interop.hasMembers(value);
    }

    boolean hasMember(String name) {
        return interop.isMemberReadable(value, name);
    }

    boolean hasMethod(String name) {
        return interop.isMemberInvocable(value, name);
    }

    Given member(String name) {
        return new Given(
                () -> label.get() + "." + name,
                read("an object with the member " + quoted(name), () -> interop.readMember(value, name)));
    }

    /** What a dictionary holds, or else an object's members. */
    Map<String, Given> entries() {
        String wanted = "an object or a dictionary of at most " + MOST_ENTRIES + " names";
        if (isArray() || isText()) {
            throw mustBe(wanted);
        }
        return read(wanted, () -> {
            boolean dictionary = interop.hasHashEntries(value);
            Object keys = dictionary
                    ? interop.getHashKeysIterator(value)
                    : InteropLibrary.getUncached().getIterator(interop.getMembers(value));
            Map<String, Given> entries = new LinkedHashMap<>();
            for (int count = 0; InteropLibrary.getUncached().hasIteratorNextElement(keys); count++) {
                if (count == MOST_ENTRIES) {
                    throw mustBe(wanted);
                }
                Object key = InteropLibrary.getUncached().getIteratorNextElement(keys);
                String name = new Given(() -> label.get() + " has a key that", key).asText();
                entries.put(
                        name,
                        dictionary
                                ? new Given(() -> label.get() + "." + name, interop.readHashValue(value, key))
                                : member(name));
            }
            return entries;
        });
    }

    Given requireFunction() {
        if (!interop.isExecutable(value)) {
            throw mustBe("a function");
        }
        return this;
    }

    Object call(Object... arguments) {
        requireFunction();
        return read(
                "a function that takes these " + arguments.length + " arguments",
                () -> interop.execute(value, arguments));
    }

    /** It runs none of the guest's code. */
    @Override
    public String toString() {
        if (isText()) {
            return quoted(asText());
        }
        if (interop.fitsInLong(value)) {
            return asNumber().toString();
        }
        if (value instanceof GuestObject || value instanceof Number || value instanceof Boolean) {
            return value.toString();
        }
        if (isNumber()) {
            return quoted(interop.toDisplayString(value, false).toString());
        }
        return interop.isNull(value)
                ? "null"
                : isArray() ? "an array" : interop.isExecutable(value) ? "a function" : "an object";
    }

    private <T> T read(String wanted, Reading<T> reading) {
        try {
            return reading.read();
        } catch (InteropException refused) {
            throw mustBe(wanted);
        }
    }
}
