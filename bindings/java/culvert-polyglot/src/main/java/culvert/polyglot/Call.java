package culvert.polyglot;

import java.util.List;
import java.util.stream.IntStream;

/** The arguments of one call of a {@link GuestFunction}, whose count has been checked. */
final class Call {
    private final GuestFunction function;
    private final Object[] values;

    Call(GuestFunction function, Object[] values) {
        this.function = function;
        this.values = values;
    }

    int count() {
        return values.length;
    }

    boolean has(int position) {
        return position < values.length;
    }

    Given get(int position) {
        return new Given(() -> function.label(position), values[position]);
    }

    /** The arguments from a position on. */
    List<Given> from(int position) {
        return IntStream.range(position, values.length).mapToObj(this::get).toList();
    }
}
