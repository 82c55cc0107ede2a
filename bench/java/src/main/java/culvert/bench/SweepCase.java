package culvert.bench;

import culvert.ElementType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** One case, as bench/sweep/cases.py draws it. */
@SuppressWarnings("ArrayRecordComponent") // Culvert takes shapes as arrays, and cases are never compared.
record SweepCase(String family, String work, ElementType type, long[] shape, String layout, Map<String, Long> numbers) {
    static SweepCase parse(String line) {
        String[] words = line.split(" ", -1);
        Map<String, Long> numbers = new HashMap<>();
        for (String number : Arrays.copyOfRange(words, 5, words.length)) {
            String[] parts = number.split("=", -1);
            numbers.put(parts[0], Long.valueOf(parts[1]));
        }
        long[] shape =
                Arrays.stream(words[3].split("x")).mapToLong(Long::parseLong).toArray();
        return new SweepCase(words[0], words[1], typeNamed(words[2]), shape, words[4], numbers);
    }

    static ElementType typeNamed(String name) {
        return ElementType.valueOf(name.toUpperCase(Locale.ROOT));
    }

    static long product(long... extents) {
        return Arrays.stream(extents).reduce(1, Math::multiplyExact);
    }

    /** It is 0 if the case has none of that name. */
    int number(String name) {
        return Math.toIntExact(numbers.getOrDefault(name, 0L));
    }

    boolean has(String name) {
        return numbers.containsKey(name);
    }

    /** The extent of an axis that may count from the end. */
    long extent(int axis) {
        return shape[Math.floorMod(axis, shape.length)];
    }
}
