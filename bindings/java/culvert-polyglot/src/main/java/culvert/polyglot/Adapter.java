package culvert.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A recipe for a value, to be followed each time that a mapped function is called. */
@ExportLibrary(InteropLibrary.class)
final class Adapter extends GuestObject {
    /** A part counts each time that it is used, so this bounds a call's time as well as its depth. */
    private static final int MOST_PARTS = 256;

    /** One call of a mapped function: its arguments, and the values stored so far. */
    record Frame(Map<String, Object> arguments, Map<String, Object> values) {}

    private final String text;
    private final List<String> argumentNames;
    private final int parts;
    private final Function<Frame, Object> recipe;

    private Adapter(String text, List<String> argumentNames, int parts, Function<Frame, Object> recipe) {
        if (parts > MOST_PARTS) {
            throw new GuestException("the adapter is made of more than " + MOST_PARTS + " others");
        }
        this.text = text;
        this.argumentNames = argumentNames;
        this.parts = parts;
        this.recipe = recipe;
    }

    static Adapter argument(String name) {
        return new Adapter(name, List.of(name), 0, frame -> frame.arguments().get(name));
    }

    static Adapter derived(String text, List<Adapter> inputs, Function<Frame, Object> recipe) {
        int parts = inputs.stream().mapToInt(input -> input.parts + 1).sum();
        return new Adapter(text, argumentNames(inputs), parts, recipe);
    }

    static Adapter of(Given given) {
        return given.as(Adapter.class, "an adapter, such as Map.arg gives; constants are refused");
    }

    /** The caller's arguments that some adapters use, in order of first appearance. */
    static List<String> argumentNames(List<Adapter> adapters) {
        return adapters.stream()
                .flatMap(adapter -> adapter.argumentNames.stream())
                .distinct()
                .toList();
    }

    Given evaluate(Frame frame) {
        return new Given(text, recipe.apply(frame));
    }

    @Override
    void declare(Members members) {
        members.function("map(function)", call -> {
            Given function = call.get(0).requireFunction();
            return then(".map(" + function + ")", value -> function.call(value.value()));
        });
        members.function("shred()", call -> then(".shred()", Shredded::new));
        members.function("describe()", call -> text);
    }

    @Override
    boolean has(String name) {
        return true;
    }

    @Override
    Object read(String name) {
        return super.has(name)
                ? super.read(name)
                : then("." + name, value -> value.member(name).value());
    }

    @ExportMessage
    boolean hasArrayElements() {
        return true;
    }

    /** Any index can be read, but a language that prints or walks it must come to an end. */
    @ExportMessage
    long getArraySize() {
        return 0;
    }

    @ExportMessage
    boolean isArrayElementReadable(long index) {
        return true;
    }

    @ExportMessage
    @TruffleBoundary
    Object readArrayElement(long index) {
        return then("[" + index + "]", value -> value.element(index).value());
    }

    @Override
    public String toString() {
        return text;
    }

    private Adapter then(String suffix, Function<Given, Object> step) {
        return derived(text + suffix, List.of(this), frame -> step.apply(evaluate(frame)));
    }
}
