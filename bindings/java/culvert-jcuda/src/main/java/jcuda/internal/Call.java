package jcuda.internal;

import java.util.ArrayList;
import java.util.List;

/** One call of a library's routine. Each thread reuses its own, so that a plain call allocates nothing. */
public final class Call extends Arguments {
    /** The library may write through the pointer. */
    public static final int WRITTEN = 1;

    /** It must not lead into Java's heap: the device uses it, or the library keeps it. */
    public static final int NATIVE = 2;

    /** It may be a list, to whose entries {@link #NATIVE} then applies. */
    public static final int LIST = 4;

    /** It leads to one number. */
    public static final int SCALAR = 8;

    /** The library uses the bytes that are needed, and no more. */
    public static final int EXACT = 16;

    private static final int LARGEST_SCALAR = 16;
    private static final int DEEPEST_LIST = 8;
    private static final long SMALLEST_STAGED = 2 << 20;
    private static final int UPLOAD = 1;
    private static final int DOWNLOAD = 2;
    private static final int EITHER_WAY = 4;
    private static final ThreadLocal<Call> OWN = ThreadLocal.withInitial(Call::new);

    private final Pointers pointers = new Pointers(this);
    private final List<Object> reachable = new ArrayList<>();
    private final List<Object> holds = new ArrayList<>();
    private Call nested;
    private boolean busy;
    private int deferred;

    private Library library;
    private String name;
    private long function;
    private int thunk;
    private String refusal;
    private int refusedStatus;
    private boolean made;
    private boolean staged;
    private boolean keepsPointers;
    private boolean copies;
    private boolean async;
    private long stream;
    private long pendingCallback;
    private Callbacks.Entry localCallback;

    private Call() {}

    /** A callback, or a step that a call adds, may make a call of its own on the same thread. */
    static Call begin(Library library, String name, long function, int thunk, int arguments) {
        Call call = OWN.get();
        while (call.busy) {
            if (call.nested == null) {
                call.nested = new Call();
            }
            call = call.nested;
        }
        call.open(arguments);
        call.busy = true;
        call.library = library;
        call.name = name;
        call.function = function;
        call.thunk = thunk;
        return call;
    }

    /** The callback that a call in progress on this thread was given for its own use, or null. */
    static Callbacks.Entry localCallback(int kind) {
        Callbacks.Entry found = null;
        for (Call call = OWN.get(); call != null && call.busy; call = call.nested) {
            found = call.localCallback != null && call.localCallback.kind() == kind ? call.localCallback : found;
        }
        return found;
    }

    public void end() {
        if (pendingCallback != 0 && !succeeded()) {
            Callbacks.take(pendingCallback);
        }
        pointers.clear();
        if (!reachable.isEmpty()) {
            reachable.clear();
        }
        if (!holds.isEmpty()) {
            holds.forEach(Natives::release);
            holds.clear();
        }
        shrink();
        refusal = null;
        localCallback = null;
        pendingCallback = 0;
        busy = made = staged = keepsPointers = copies = async = false;
    }

    public void keepsPointers() {
        keepsPointers = true;
    }

    /** {@code needed} is the number of bytes that the library is known to use. */
    public void pointer(int at, Value pointer, String name, int flags, long needed) {
        if (pointer == null || pointer.memory == null) {
            putLong(at, pointer != null ? pointer.base + pointer.offset : 0);
        } else {
            known(at, pointer, name, flags, needed, 0);
        }
    }

    public void pointerField(int at, Value pointer, String name, boolean written) {
        pointer(at, pointer, name, (written ? WRITTEN : 0) | (keepsPointers ? NATIVE : 0), 0);
    }

    /** Refuses the call if a pointer is known to lead to fewer bytes than it needs. */
    boolean reaches(Value pointer, String name, long needed) {
        long remaining = pointer != null ? pointer.remaining() : Long.MAX_VALUE;
        if (remaining < 0) {
            refuse(false, name + " has an offset of " + pointer.offset + ", which is outside its memory");
        } else if (remaining < needed) {
            String wanted = needed == Long.MAX_VALUE ? "an impossible number" : Long.toString(needed);
            refuse(false, name + " leads to " + remaining + " bytes, but the call needs " + wanted);
        }
        return remaining >= needed;
    }

    /** Says that the call is a copy on a stream, which for a synchronous one is null. */
    public void copies(Value on, boolean isAsync) {
        copies = true;
        async = isAsync;
        stream = on != null ? on.base : 0;
    }

    /** Lets Culvert make a large packed copy of Java's memory in place of the library. */
    public void stage(int direction, Value source, Value target, long sourceBytes, long targetBytes) {
        if (refusal != null || sourceBytes < SMALLEST_STAGED || sourceBytes != targetBytes) {
            return;
        }
        boolean upload = pageable(source) != null;
        Value host = upload ? source : target;
        Value device = upload ? target : source;
        boolean rightWay = direction == EITHER_WAY || direction == (upload ? UPLOAD : DOWNLOAD);
        if (rightWay && pageable(host) != null && !device.isMovable()) {
            staged = Natives.stage(upload, pageable(host), host.offset, sourceBytes, device.address(), stream);
        }
    }

    public boolean isCapturing(Value on) {
        return refusal == null && Natives.isCapturing(on != null ? on.base : 0);
    }

    public void callback(int at, int kind, Object callback) {
        putLong(at, callback != null ? Natives.trampoline(kind) : 0);
    }

    /** For a kind of callback that has no user data, and of which the library keeps one. */
    public void onlyCallback(int at, int kind, Object callback) {
        callback(at, kind, callback);
        Callbacks.setOnly(kind, callback);
    }

    /** For one that has no user data, and runs on this thread before the call returns. */
    public void localCallback(int at, int kind, Object callback) {
        callback(at, kind, callback);
        localCallback = new Callbacks.Entry(kind, callback, null, false);
    }

    public void user(int at, Object callback, Object user, boolean once) {
        long id = callback != null ? Callbacks.add(callback, user, once) : 0;
        pendingCallback = once ? id : pendingCallback;
        putLong(at, id);
    }

    /** The callback that goes with some user data, or null if it is not a Java one. */
    public <T> T callbackAt(int user, Class<T> type) {
        return user != NOWHERE ? Callbacks.as(Callbacks.find(getLong(user)), type) : null;
    }

    public <T> T onlyCallbackAt(int at, int kind, Class<T> type) {
        return getLong(at) == Natives.trampoline(kind) ? Callbacks.as(Callbacks.only(kind), type) : null;
    }

    public Object userAt(int at) {
        Callbacks.Entry entry = Callbacks.find(getLong(at));
        return entry != null ? entry.user() : null;
    }

    public void invoke() {
        boolean waits = async && pointers.any();
        if (refusal == null && !staged && waits && Natives.isCapturing(stream)) {
            refuse(false, "the stream is being captured, and a graph cannot keep a Java array; use page-locked memory");
        }
        if (refusal != null || staged) {
            return;
        }
        // An array is not pinned while earlier work runs, which may be a callback that needs the garbage collector.
        if (copies && pointers.anyPinned()) {
            Natives.await(stream);
        }
        made = true;
        pointers.call(thunk, function, waits, stream);
    }

    public int status() {
        if (refusal != null) {
            return library.refused(name, refusedStatus, refusal);
        }
        return succeeded() ? 0 : library.failed(name, getInt(0));
    }

    /** For a function that has no status to return. */
    public void throwIfRefused() {
        if (refusal != null) {
            throw library.refusal(name, refusedStatus, refusal);
        }
    }

    /** For the legacy cuBLAS, whose next cublasGetError gives the status. The result is zero. */
    public void deferIfRefused() {
        if (refusal != null) {
            bytes.put(0, new byte[LARGEST_SCALAR]);
            deferred = status();
        }
    }

    public int statusOrDeferred() {
        int earlier = deferred;
        deferred = 0;
        return earlier != 0 ? library.failed(name, earlier) : status();
    }

    public boolean isRefused() {
        return refusal != null;
    }

    @Override
    public boolean succeeded() {
        return staged || (made && getInt(0) == 0);
    }

    @Override
    boolean wasMade() {
        return made;
    }

    @Override
    void refuse(boolean isHandle, String reason) {
        if (refusal == null) {
            refusal = reason;
            refusedStatus = isHandle ? library.badHandle : library.badValue;
        }
    }

    @Override
    Call call() {
        return this;
    }

    /** An asynchronous copy of a direct buffer need not wait, so it is left to the library. */
    private Object pageable(Value pointer) {
        if (pointer.memory instanceof Memory.Direct direct) {
            return async ? null : direct.buffer;
        }
        return pointer.memory instanceof HeapArray heap ? heap.array : null;
    }

    private void known(int at, Value pointer, String name, int flags, long needed, int depth) {
        Memory memory = pointer.memory;
        putLong(at, 0);
        if (!reaches(pointer, name, needed)) {
            return;
        }
        if (!pointer.isMovable()) {
            fixed(at, pointer, name, flags);
        } else if ((flags & NATIVE) != 0 && ((flags & LIST) == 0 || memory instanceof HeapArray)) {
            refuse(false, name + " points to Java's heap, which cannot serve here; use memory that CUDA allocated");
        } else if (memory instanceof HeapArray heap) {
            long most = (flags & EXACT) != 0 ? needed : (flags & SCALAR) != 0 ? LARGEST_SCALAR : Long.MAX_VALUE;
            pointers.array(at, heap, pointer.offset, Math.min(most, pointer.remaining()), (flags & WRITTEN) != 0);
        } else if (depth == DEEPEST_LIST) {
            refuse(false, name + " has lists inside lists more than " + DEEPEST_LIST + " deep");
        } else {
            addresses(at, pointer, name, flags & (WRITTEN | NATIVE), depth);
        }
    }

    private void fixed(int at, Value pointer, String name, int flags) {
        Memory memory = pointer.memory;
        boolean isOutput = (flags & (WRITTEN | EXACT)) == (WRITTEN | EXACT);
        String gone = memory instanceof Memory.Direct direct ? direct.hold(holds) : memory.whyGone();
        if (gone != null) {
            refuse(false, name + " " + gone);
        } else if (isOutput && memory instanceof Memory.Direct direct && direct.buffer.isReadOnly()) {
            refuse(false, name + " points to a read-only buffer");
        }
        reachable.add(memory);
        putLong(at, pointer.address());
    }

    private void addresses(int at, Value pointer, String name, int flags, int depth) {
        Value[] entries = ((Memory.Addresses) pointer.memory).entries;
        int list = reserve((long) entries.length * Long.BYTES, Long.BYTES);
        link(at, list + (int) pointer.offset);
        for (int i = 0; i < entries.length; i++) {
            Value entry = entries[i];
            if (entry != null && entry.memory != null) {
                known(list + i * Long.BYTES, entry, name, flags, 0, depth + 1);
            } else if (entry != null && !entry.destroyed) {
                putLong(list + i * Long.BYTES, entry.address());
            } else if (entry != null && (flags & WRITTEN) == 0) {
                refuse(true, name + " leads to a handle that has been destroyed");
            }
        }
        if ((flags & NATIVE) == 0) {
            pointers.afterwards((flags & WRITTEN) != 0 ? () -> writeBack(list, entries, name) : null);
        }
    }

    private void writeBack(int list, Value[] entries, String name) {
        for (int i = 0; i < entries.length; i++) {
            long word = getLong(list + i * Long.BYTES);
            Value entry = entries[i];
            if (entry == null && word != 0) {
                throw new NullPointerException(name + " has a null at " + i + ", which cannot receive an address");
            }
            if (entry != null && (word != 0 || !entry.destroyed) && changed(list + i * Long.BYTES, entry, Long.BYTES)) {
                entry.set(word);
            }
        }
    }
}
