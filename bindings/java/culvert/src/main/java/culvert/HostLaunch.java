package culvert;

import culvert.flat.KernelApi;
import culvert.flat.PieceCallback;
import java.util.Arrays;

/** One launch on the CPU, where the lambda itself runs. A graph keeps it for its replays. */
final class HostLaunch implements PieceCallback {
    final LambdaPlan plan;
    final DeviceLambda body;
    final DeviceLambda combine;

    /** One for each capture, which is null for a number, and then a map's own. */
    final DeviceView[] views;

    final long[] words;

    /** Of a reduction, one for each piece. */
    Object[] totals;

    /** Set once the call that launched it has returned, so that any further run is a replay. */
    boolean isQueued;

    private final HostLoops loops;
    private volatile Throwable failure;
    private long failedItem;

    /** The words start with the counts. */
    HostLaunch(LambdaPlan plan, DeviceLambda body, DeviceLambda combine, long[] words, DeviceView[] own) {
        this.plan = plan;
        this.body = body;
        this.combine = combine;
        this.words = words.clone();
        loops = plan.loops();
        views = new DeviceView[plan.captures.count() + own.length];
        System.arraycopy(own, 0, views, plan.captures.count(), own.length);
        plan.captures.read(body, combine, this.words, plan.form.axes, views);
        for (DeviceView view : views) {
            if (view != null) {
                view.locate();
            }
        }
    }

    /** The count along an axis from the last, which is 1 beyond the first. */
    int count(int fromLast) {
        return fromLast < plan.form.axes ? (int) words[plan.form.axes - 1 - fromLast] : 1;
    }

    @Override
    public boolean run(long piece, long first, long end) {
        if (piece >= 0) {
            totals[(int) piece] = loops.run(this, first, end);
            return failure == null;
        }
        if (piece == KernelApi.CULVERT_PIECE_BEGIN) {
            requireUnchanged();
            totals = new Object[(int) end];
        }
        for (DeviceView view : views) {
            if (view != null) {
                view.lend(piece == KernelApi.CULVERT_PIECE_BEGIN);
            }
        }
        Throwable thrown = failure;
        if (thrown != null && piece == KernelApi.CULVERT_PIECE_END) {
            failure = null;
            throw LambdaFailures.unchecked(thrown);
        }
        return true;
    }

    /** Keeps the failure of the lowest item. The group is null where there are none. */
    synchronized void fail(Throwable thrown, long item, WorkGroup group) {
        if (failure != null && failedItem < item) {
            return;
        }
        String place = String.valueOf(item);
        if (plan.form.axes > 1) {
            long[] indices = {item / count(0) / count(1), item / count(0) % count(1), item % count(0)};
            place = Arrays.toString(Arrays.copyOfRange(indices, 3 - plan.form.axes, 3));
        }
        String within = group != null && group.failedItem >= 0 ? "item " + group.failedItem + " of " : "";
        failure = LambdaFailures.onHost(thrown, group != null ? within + "group " + place : "item " + place);
        failedItem = item;
    }

    /** A GPU replays with the values that were recorded, but the lambda itself would read its fields again. */
    private void requireUnchanged() {
        if (!isQueued) {
            return;
        }
        long[] now = words.clone();
        DeviceView[] others = views.clone();
        plan.captures.read(body, combine, now, plan.form.axes, others);
        for (int k = 0; k < plan.captures.count(); k++) {
            if (now[plan.form.axes + k] != words[plan.form.axes + k] || others[k] != views[k]) {
                throw new IllegalStateException(
                        "the field " + plan.captures.name(k) + " has changed since a lambda that reads it was recorded"
                                + " on the CPU; copy it to a local variable, and have the lambda use that");
            }
        }
    }
}
