package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ArrayTest extends InContext {
    @Test
    void eachIntegerTypeHoldsItsRangeAndNoMore() {
        Map.of("char", 127L, "short", 32767L, "int", 2147483647L, "long", Long.MAX_VALUE)
                .forEach((type, most) -> {
                    Value array = call("DeviceArray", type, 3);
                    array.setArrayElement(0, most);
                    array.setArrayElement(1, -most - 1);
                    array.setArrayElement(2, -0.0);
                    assertEquals(
                            List.of(most, -most - 1, 0L),
                            List.of(
                                    array.getArrayElement(0).asLong(),
                                    array.getArrayElement(1).asLong(),
                                    array.getArrayElement(2).asLong()));
                    for (Object unfit :
                            List.of(BigInteger.valueOf(most).add(BigInteger.ONE), 0.5, Double.NaN, "1", true)) {
                        assertRaises("it must be an integer", () -> array.setArrayElement(0, unfit));
                    }
                    assertEquals(most, array.getArrayElement(0).asLong());
                });
    }

    @Test
    void aDoubleIsRoundedToAFloatButNotToInfinity() {
        Value floats = eval("float[2]");
        floats.setArrayElement(0, 0.1);
        floats.setArrayElement(1, Double.NEGATIVE_INFINITY);
        assertEquals(0.1f, floats.getArrayElement(0).asFloat());
        assertEquals(Float.NEGATIVE_INFINITY, floats.getArrayElement(1).asFloat());
        assertRaises("does not fit a float", () -> floats.setArrayElement(0, 1e39));
        assertRaises("must be a number", () -> floats.setArrayElement(0, "x"));
        Value doubles = eval("double[2]");
        doubles.setArrayElement(0, 0.1);
        doubles.setArrayElement(1, Long.MAX_VALUE);
        assertArrayEquals(new double[] {0.1, 0x1p63}, elements(doubles));
    }

    @Test
    void theOrderDecidesWhereAnElementLies() {
        Map.of("C", 6, "c", 6, "F", 13, "f", 13).forEach((order, place) -> {
            Value array = call("DeviceArray", "int", 2, 3, 4, order);
            int[] index = order.equalsIgnoreCase("C") ? new int[] {0, 1, 2} : new int[] {1, 0, 2};
            array.getArrayElement(index[0]).getArrayElement(index[1]).setArrayElement(index[2], 9);
            double[] expected = new double[24];
            expected[place] = 9;
            assertHolds(eval("int[24]").invokeMember("copyFrom", array), expected);
        });
    }

    @Test
    void aWrongShapeIsRefused() {
        assertRaises("one of char, short, int, long, float, double", () -> eval("half[2]"));
        assertRaises("dimension is 0; it must be an integer of at least 1", () -> eval("int[2][0]"));
        assertRaises("dimension is 1.5", () -> call("DeviceArray", "int", 1.5));
        assertRaises("the order 'C' or 'F'", () -> call("DeviceArray", "int", 2, "X"));
        assertRaises("dimension is 'C'", () -> call("DeviceArray", "int", "C"));
        assertRaises("takes at least 1 argument but was given 0", () -> call("DeviceArray"));
        assertRaises("limit of 8", () -> eval("int" + "[1]".repeat(9)));
        assertRaises("64 bits", () -> eval("int[4294967296][4294967296]"));
        Value failure = assertRaises("cannot allocate", () -> eval("char[1125899906842624]"))
                .getGuestObject();
        assertEquals("OUT_OF_MEMORY", failure.getMember("status").asString());
    }

    @Test
    void anIndexOutOfRangeIsRefused() {
        Value matrix = eval("int[2][3]");
        assertRaises("index is 2 but the array has 2", () -> matrix.getArrayElement(2));
        assertRaises(
                "index is 3 but the array has 3",
                () -> matrix.getArrayElement(0).getArrayElement(3));
        assertRaises("index is -1", () -> matrix.getArrayElement(1).setArrayElement(-1, 0));
        assertRaises("cannot be replaced", () -> matrix.setArrayElement(0, 1));
    }

    @Test
    void aTypeAloneGivesAFunctionOfTheRest() {
        assertEquals(
                "short[2][3]", call("DeviceArray", "short").execute(2, 3, "F").toString());
        assertHolds(eval("DeviceArray").invokeMember("map", "float").execute(ProxyArray.fromArray(1, 2.5)), 1, 2.5);
    }

    @Test
    void mapConvertsAnyArray() {
        Value ints = converted("int", List.of(1, 2, 3));
        Value doubles = converted("double", ints);
        assertEquals(ints, converted("int", ints));
        doubles.setArrayElement(0, 0.5);
        assertHolds(ints, 1, 2, 3);
        assertHolds(doubles, 0.5, 2, 3);
        Value nested = converted("long", new int[][] {{1, 2, 3}, {4, 5, 6}});
        assertHolds(nested.getArrayElement(1), 4, 5, 6);
    }

    @Test
    void mapRefusesWhatIsNoArrayOfNumbers() {
        assertRaises("source is 5; it must be an array", () -> converted("int", 5));
        assertRaises("source[1] is 2.5", () -> vector("int", 1, 2.5));
        assertRaises("no elements", () -> vector("int"));
        assertRaises(
                "source[1] is an array; it has 1 elements, where the first has 2",
                () -> converted("int", new int[][] {{1, 2}, {3}}));
        Object[] cycle = new Object[1];
        cycle[0] = cycle;
        assertRaises("limit of 8", () -> converted("int", cycle));
    }

    @Test
    void copiesCountElementsAndReturnTheReceiver() {
        Value source = vector("double", 1, 2, 3, 4);
        Value target = eval("double[3]");
        assertEquals(target, target.invokeMember("copyFrom", source, 2));
        assertHolds(target, 1, 2, 0);
        assertHolds(target.invokeMember("copyFrom", source), 1, 2, 3);
        Value matrix = call("DeviceArray", "double", 2, 3, "F");
        assertEquals(target, target.invokeMember("copyTo", matrix.getArrayElement(1)));
        assertHolds(matrix, 0, 0, 0, 1, 2, 3);
        assertHolds(source.invokeMember("copyFrom", target, 0), 1, 2, 3, 4);
        assertFalse(matrix.hasMember("copyFrom"));
    }

    @Test
    void aCopyThatDoesNotFitIsRefused() {
        Value three = eval("int[3]");
        assertRaises(
                "count is 4; it must be an integer from 0 to 3",
                () -> three.invokeMember("copyFrom", eval("int[9]"), 4));
        assertRaises("count is -1", () -> three.invokeMember("copyTo", three, -1));
        assertRaises("too few elements for a count of 3", () -> three.invokeMember("copyTo", eval("int[2]")));
        assertRaises("an array of int", () -> three.invokeMember("copyFrom", eval("float[3]")));
        assertRaises("a device array or an address", () -> three.invokeMember("copyFrom", "text"));
        assertRaises("takes 1 to 2 arguments", () -> three.invokeMember("copyFrom"));
    }

    @Test
    void everyUseOfAFreedArrayIsRefused() {
        Value matrix = eval("float[2][2]");
        Value row = matrix.getArrayElement(0);
        Value pointer = matrix.getMember("pointer");
        assertRaises("a view has no memory of its own", () -> row.invokeMember("free"));
        assertFalse(row.getMember("isMemoryFreed").asBoolean());
        matrix.invokeMember("free");
        assertTrue(row.getMember("isMemoryFreed").asBoolean());
        for (Executable use : List.<Executable>of(
                () -> matrix.invokeMember("free"),
                () -> matrix.getArrayElement(0),
                () -> matrix.getMember("pointer"),
                () -> row.getArrayElement(0),
                () -> row.setArrayElement(0, 1),
                () -> eval("float[2]").invokeMember("copyFrom", row),
                () -> eval("float[2]").invokeMember("copyFrom", pointer),
                () -> converted("float", matrix),
                () -> call("SOLVER::inverse", matrix))) {
            assertRaises("the array has been freed", use);
        }
    }

    @Test
    void anArrayMayPassTwoGibibytes() {
        long size = (1L << 28) + 1;
        assumeTrue(device.freeMemory() > 2 * size * Long.BYTES, "this needs 4 GiB free");
        Value array = call("DeviceArray", "long", size);
        array.setArrayElement(size - 1, 5);
        assertEquals(5, array.getArrayElement(size - 1).asLong());
        assertEquals(0, array.getArrayElement(0).asLong());
    }

    @Test
    void threadsShareAContext() {
        Value kernel = call("buildkernel", INCREMENT, "inc", "pointer, sint32");
        Value rows = eval("int[4][1]");
        CompletableFuture<?>[] threads = new CompletableFuture<?>[4];
        Arrays.setAll(
                threads,
                row -> CompletableFuture.runAsync(
                        () -> {
                            for (int round = 1; round <= 50; round++) {
                                kernel.execute(1, 1).execute(rows.getArrayElement(row), 1);
                                assertHolds(rows.getArrayElement(row), round);
                            }
                        },
                        task -> new Thread(task).start()));
        CompletableFuture.allOf(threads).join();
        assertEquals(200, kernel.getMember("launchCount").asInt());
    }
}
