package culvert.bytecode;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The file that a class was loaded from. */
public final class ClassFile extends ClassVisitor {
    private static final int MAJOR_VERSION_AT = 7;

    final Class<?> type;
    String source;

    private final ClassReader reader;
    private final Map<String, Integer> methods = new HashMap<>();

    ClassFile(Class<?> type, byte[] bytes) {
        super(Opcodes.ASM9);
        this.type = type;
        source = type.getName();
        // ASM refuses a version that is newer than itself, though no instruction has been added since Java 7.
        bytes[MAJOR_VERSION_AT] = (byte) Math.min(bytes[MAJOR_VERSION_AT] & 0xff, Opcodes.V17);
        reader = new ClassReader(bytes);
        reader.accept(this, ClassReader.SKIP_CODE);
    }

    /** It is null if the class's loader cannot give it. */
    public static byte[] bytesOf(Class<?> type) {
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return file != null ? file.readAllBytes() : null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The flags of a method that the class itself declares, or null. */
    Integer access(String name, String descriptor) {
        return methods.get(name + descriptor);
    }

    void read(String wantedName, String wantedDescriptor, MethodVisitor visitor) {
        reader.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] exceptions) {
                        return name.equals(wantedName) && descriptor.equals(wantedDescriptor) ? visitor : null;
                    }
                },
                ClassReader.SKIP_FRAMES);
    }

    @Override
    public void visitSource(String file, String debug) {
        source = file != null ? file : source;
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        methods.put(name + descriptor, access);
        return null;
    }
}
