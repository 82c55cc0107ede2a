package culvert;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** An Arena with one buffer, reached by reflection. Java 17 has it as the incubating ResourceScope. */
record TestArena(AutoCloseable arena, ByteBuffer bytes) {
    static TestArena open(boolean shared, long size) throws ReflectiveOperationException {
        boolean incubating = Runtime.version().feature() == 17;
        String space = incubating ? "jdk.incubator.foreign." : "java.lang.foreign.";
        Class<?> arenas = Class.forName(space + (incubating ? "ResourceScope" : "Arena"));
        Class<?> segments = Class.forName(space + "MemorySegment");
        String kind = shared ? "Shared" : "Confined";
        Object arena = arenas.getMethod(incubating ? "new" + kind + "Scope" : "of" + kind)
                .invoke(null);
        Object segment = incubating
                ? segments.getMethod("allocateNative", long.class, arenas).invoke(null, size, arena)
                : arenas.getMethod("allocate", long.class).invoke(arena, size);
        ByteBuffer bytes = (ByteBuffer) segments.getMethod("asByteBuffer").invoke(segment);
        return new TestArena((AutoCloseable) arena, bytes.order(ByteOrder.nativeOrder()));
    }

    /** False while a call holds it. */
    boolean tryClose() throws Exception {
        try {
            arena.close();
            return true;
        } catch (IllegalStateException held) {
            return false;
        }
    }
}
