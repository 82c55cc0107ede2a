package culvert.polyglot;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** An object that is nothing but its members. */
final class GuestRecord extends GuestObject {
    private final String text;
    private final Consumer<Members> declaration;

    GuestRecord(String text, Consumer<Members> declaration) {
        this.text = text;
        this.declaration = declaration;
    }

    /** Values by name, listed in the order of the names. */
    static GuestRecord of(String text, Map<String, ?> values) {
        return new GuestRecord(text, members -> new TreeMap<>(values).forEach(members::value));
    }

    @Override
    void declare(Members members) {
        declaration.accept(members);
    }

    @Override
    public String toString() {
        return text;
    }
}
