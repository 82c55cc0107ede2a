package jcuda.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The Java callbacks that the libraries hold. C sees one trampoline for each kind, and a number as the user data. */
final class Callbacks {
    /** No address looks like this, so foreign user data is never taken for one of these numbers. */
    private static final AtomicLong LAST_ID = new AtomicLong(0x4355L << 48);

    private static final Map<Long, Entry> BY_ID = new ConcurrentHashMap<>();
    private static final Map<Entry, Long> LASTING = new ConcurrentHashMap<>();
    private static final Map<Integer, Entry> ONLY = new ConcurrentHashMap<>();

    private Callbacks() {}

    /** Two are equal if they hold the very same objects. */
    record Entry(int kind, Object callback, Object user, boolean once) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Entry entry && entry.callback == callback && entry.user == user;
        }

        @Override
        public int hashCode() {
            return 31 * System.identityHashCode(callback) + System.identityHashCode(user);
        }
    }

    /** One that runs once is dropped when it has. Any other is kept for good, but only once. */
    static long add(Object callback, Object user, boolean once) {
        Entry entry = new Entry(-1, callback, user, once);
        return once ? register(entry) : LASTING.computeIfAbsent(entry, Callbacks::register);
    }

    static Entry find(long id) {
        return BY_ID.get(id);
    }

    static Entry take(long id) {
        Entry entry = find(id);
        return entry != null && entry.once ? BY_ID.remove(id) : entry;
    }

    static void setOnly(int kind, Object callback) {
        ONLY.put(kind, new Entry(kind, callback, null, false));
    }

    static Entry only(int kind) {
        return ONLY.get(kind);
    }

    static <T> T as(Entry entry, Class<T> type) {
        return entry != null && type.isInstance(entry.callback) ? type.cast(entry.callback) : null;
    }

    /** The JNI library calls this, on whichever thread the vendor's library chose. */
    static long dispatch(int kind, long words, int count) {
        Entry local = Call.localCallback(kind);
        Call call = Call.begin(null, "", 0, 0, 0);
        try {
            int at = call.fetch(words, (long) count * Long.BYTES, Long.BYTES);
            int user = Relays.USER_WORDS[kind];
            Entry entry = user >= 0 ? take(call.getLong(at + user * Long.BYTES)) : local != null ? local : only(kind);
            return entry != null && entry.callback != null
                    ? Relays.call(kind, entry.callback, entry.user, call, at)
                    : 0;
        } catch (Throwable failure) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), failure);
            return 0;
        } finally {
            call.end();
        }
    }

    private static long register(Entry entry) {
        long id = LAST_ID.incrementAndGet();
        BY_ID.put(id, entry);
        return id;
    }
}
