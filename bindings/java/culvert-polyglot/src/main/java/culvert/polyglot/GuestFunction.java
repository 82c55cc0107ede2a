package culvert.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import java.util.List;
import java.util.function.Function;

/** A function that checks the count of its arguments, and names them in its errors. */
@ExportLibrary(InteropLibrary.class)
final class GuestFunction extends GuestObject {
    private static final String REST = "...";

    private final String name;
    private final List<String> parameters;
    private final int least;
    private final int most;
    private final Function<Call, Object> body;

    /** The last parameter also names any arguments past it. */
    GuestFunction(String name, List<String> parameters, int least, int most, Function<Call, Object> body) {
        this.name = name;
        this.parameters = parameters;
        this.least = least;
        this.most = most;
        this.body = body;
    }

    /** Declared as in {@code f(needed, optional?, anyNumber...)}. */
    static GuestFunction of(String declaration, Function<Call, Object> body) {
        int open = declaration.indexOf('(');
        String list = declaration.substring(open + 1, declaration.length() - 1);
        List<String> marked = list.isEmpty() ? List.of() : List.of(list.split(", "));
        List<String> names = marked.stream()
                .map(name -> name.replace("?", "").replace(REST, ""))
                .toList();
        int least = (int) marked.stream().filter(names::contains).count();
        return new GuestFunction(
                declaration.substring(0, open),
                names,
                least,
                list.endsWith(REST) ? Integer.MAX_VALUE : names.size(),
                body);
    }

    String name() {
        return name;
    }

    /** What an error calls the argument at a position. */
    String label(int position) {
        return name + ": " + parameters.get(Math.min(position, parameters.size() - 1));
    }

    @ExportMessage
    boolean isExecutable() {
        return true;
    }

    @ExportMessage
    @TruffleBoundary
    Object execute(Object[] arguments) {
        if (arguments.length < least || arguments.length > most) {
            String count = least == most
                    ? "" + least
                    : most == Integer.MAX_VALUE ? "at least " + least : least + " to " + most;
            throw new GuestException(this + " takes " + count
                    + (least == 1 && (most == 1 || most == Integer.MAX_VALUE) ? " argument" : " arguments")
                    + " but was given " + arguments.length);
        }
        return GuestException.guard(() -> body.apply(new Call(this, arguments)));
    }

    @Override
    public String toString() {
        return name + "(" + String.join(", ", parameters) + ")";
    }
}
