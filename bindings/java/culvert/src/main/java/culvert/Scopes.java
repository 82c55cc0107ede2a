package culvert;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** The scopes that one thread has opened, oldest first. It holds them weakly, so a forgotten one is still collected. */
final class Scopes {
    private static final ThreadLocal<Scopes> OWN = new ThreadLocal<>();

    private final List<WeakReference<DeviceContext>> opened = new ArrayList<>();

    /** Scopes may close in any order, so all are looked at whenever their number has doubled. */
    private int sweepAt = 8;

    private Scopes() {}

    static DeviceContext enter(DeviceContext scope) {
        Scopes own = OWN.get();
        if (own == null) {
            own = new Scopes();
            OWN.set(own);
        }
        if (own.opened.size() >= own.sweepAt) {
            own.opened.removeIf(link -> isOver(link.get()));
            own.sweepAt = 2 * own.opened.size() + 8;
        }
        own.opened.add(new WeakReference<>(scope));
        return scope;
    }

    /** The innermost open scope on a context's device, or else that context. */
    static DeviceContext innermostFor(DeviceContext context) {
        Scopes own = OWN.get();
        for (int i = own == null ? -1 : own.opened.size() - 1; i >= 0; i--) {
            DeviceContext scope = own.opened.get(i).get();
            if (isOver(scope)) {
                own.opened.remove(i);
            } else if (scope.deviceHandle == context.deviceHandle) {
                return scope;
            }
        }
        return context;
    }

    private static boolean isOver(DeviceContext scope) {
        return scope == null || !scope.isOpen();
    }
}
