package culvert.polyglot;

/** An array of objects, seen as an object of arrays. */
final class Shredded extends GuestObject {
    private final Given source;

    Shredded(Given source) {
        if (!source.hasMembers() && !source.isArray()) {
            throw source.refusal("it has neither members nor elements to shred");
        }
        this.source = source;
    }

    @Override
    boolean has(String name) {
        return source.isArray() || source.hasMember(name);
    }

    @Override
    Object read(String name) {
        // Every JavaScript array inherits methods, such as values and keys, which must not hide its elements' members.
        boolean own = source.hasMember(name) && !(source.isArray() && source.hasMethod(name));
        return own
                ? source.member(name).value()
                : new GuestList(
                        source.size(),
                        index -> source.element(index).member(name).value());
    }

    @Override
    public String toString() {
        return "a shredded view";
    }
}
