package culvert.bytecode;

import culvert.flat.KernelApi;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;

/** The {@code throw} statements of one lambda. A device reports one by a number that is the same for all lambdas. */
public final class ThrowSites {
    /** Held weakly, so that a lambda's classes can be unloaded. */
    private static final List<WeakReference<Site>> ALL = new ArrayList<>();

    private final List<Site> own = new ArrayList<>();

    private record Site(Class<?> type, String descriptor, List<Object> arguments) {}

    ThrowSites() {}

    /** What the statement with that number throws, or null if that cannot be made. */
    public static Throwable thrownBy(int number) {
        Site site;
        synchronized (ALL) {
            int place = number - KernelApi.CULVERT_FAULT_FIRST_THROW;
            site = place >= 0 && place < ALL.size() ? ALL.get(place).get() : null;
        }
        if (site == null) {
            return null;
        }
        Class<?>[] parameters = MethodType.fromMethodDescriptorString(site.descriptor, site.type.getClassLoader())
                .parameterArray();
        try {
            Constructor<?> constructor = site.type.getDeclaredConstructor(parameters);
            constructor.trySetAccessible();
            return (Throwable) constructor.newInstance(site.arguments.toArray());
        } catch (ReflectiveOperationException | IllegalArgumentException failure) {
            return null;
        }
    }

    int add(Class<?> type, String descriptor, List<Object> arguments) {
        Site site = new Site(type, descriptor, arguments);
        own.add(site);
        synchronized (ALL) {
            ALL.add(new WeakReference<>(site));
            return KernelApi.CULVERT_FAULT_FIRST_THROW + ALL.size() - 1;
        }
    }
}
