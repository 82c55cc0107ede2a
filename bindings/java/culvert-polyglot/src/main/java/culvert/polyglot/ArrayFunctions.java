package culvert.polyglot;

import culvert.ArrayLayout;
import java.util.List;
import java.util.stream.LongStream;

/** {@code DeviceArray} and {@code DeviceArray.map}. */
final class ArrayFunctions {
    static final String NAME = "DeviceArray";

    private final Session session;

    ArrayFunctions(Session session) {
        this.session = session;
    }

    void declare(Members members) {
        GuestFunction create = GuestFunction.of(NAME + "(type, dimension...)", call -> {
            ArrayType type = call.get(0).asChoice(ArrayType.values());
            return call.has(1)
                    ? zeros(type, call.from(1))
                    : GuestFunction.of(NAME + "(dimension, dimension...)", rest -> zeros(type, rest.from(0)));
        });
        create.members().function("map(type, source?)", call -> {
            ArrayType type = call.get(0).asChoice(ArrayType.values());
            return call.has(1)
                    ? converted(type, call.get(1))
                    : GuestFunction.of("map(source)", rest -> converted(type, rest.get(0)));
        });
        members.function(create);
    }

    private GuestArray zeros(ArrayType type, List<Given> arguments) {
        Given last = arguments.get(arguments.size() - 1);
        boolean ordered = arguments.size() > 1 && last.isText();
        int rank = arguments.size() - (ordered ? 1 : 0);
        if (rank > GuestArray.MOST_AXES) {
            throw new GuestException(
                    NAME + ": there are " + rank + " dimensions, past the limit of " + GuestArray.MOST_AXES);
        }
        long[] shape = arguments.stream()
                .limit(rank)
                .mapToLong(extent -> extent.asLong(1, Long.MAX_VALUE))
                .toArray();
        Lane lane = session.current();
        return GuestArray.create(
                lane,
                type,
                shape,
                ordered ? layout(last) : ArrayLayout.ROW_MAJOR,
                array -> lane.context().fill(0L, array.allocation().array()));
    }

    private static ArrayLayout layout(Given order) {
        return switch (order.asText()) {
            case "C", "c" -> ArrayLayout.ROW_MAJOR;
            case "F", "f" -> ArrayLayout.COLUMN_MAJOR;
            default -> throw order.mustBe("an integer, or the order 'C' or 'F'");
        };
    }

    private GuestArray converted(ArrayType type, Given source) {
        if (source.value() instanceof GuestArray array && array.type() == type) {
            array.allocation().requireAlive();
            return array;
        }
        return GuestArray.create(
                session.current(), type, shapeOf(source), ArrayLayout.ROW_MAJOR, array -> copy(source, array));
    }

    /** As its first elements tell it. */
    private static long[] shapeOf(Given source) {
        LongStream.Builder shape = LongStream.builder();
        Given level = source;
        int rank = 0;
        do {
            if (level.size() == 0) {
                throw level.refusal("it has no elements, and a device array needs one");
            }
            if (++rank > GuestArray.MOST_AXES) {
                throw source.refusal("it nests past the limit of " + GuestArray.MOST_AXES + " dimensions");
            }
            shape.add(level.size());
            level = level.element(0);
        } while (level.isArray());
        return shape.build().toArray();
    }

    private static void copy(Given source, GuestArray target) {
        long size = target.getArraySize();
        if (source.size() != size) {
            throw source.refusal("it has " + source.size() + " elements, where the first has " + size);
        }
        for (long i = 0; i < size; i++) {
            if (target.rank() == 1) {
                target.set(i, source.element(i));
            } else {
                copy(source.element(i), target.row(i));
            }
        }
    }
}
