package culvert;

/**
 * The loops around a lambda. It is loaded again as a hidden class for each, and so can have no nested class or lambda.
 */
final class OwnLoops implements HostLoops {
    @Override
    public Object run(HostLaunch launch, long first, long end) {
        LambdaForm form = launch.plan.form;
        if (form.operands() > 0) {
            map(launch, first, end);
        } else if (form.result == double.class) {
            return doubles(launch, first, end);
        } else if (form.result == long.class) {
            return longs(launch, first, end);
        } else if (form == LambdaForm.RECORDS) {
            return records(launch, (int) first, (int) end);
        } else if (form == LambdaForm.ITEMS_64) {
            items64(launch, first, end);
        } else {
            int columns = launch.count(0);
            for (long at = first; at < end; at += columns - at % columns) {
                int start = (int) (at % columns);
                row(launch, at / columns, start, (int) Math.min(columns, start + end - at));
            }
        }
        return null;
    }

    /** Runs part of one row of a grid, whose rows are numbered through all of its planes. */
    private static void row(HostLaunch launch, long number, int first, int end) {
        LambdaForm form = launch.plan.form;
        int row = (int) (number % launch.count(1));
        int plane = (int) (number / launch.count(1));
        WorkGroup group = null;
        int i = first;
        try {
            if (form == LambdaForm.ITEMS) {
                for (DeviceLambda.Item body = (DeviceLambda.Item) launch.body; i < end; i++) {
                    body.accept(i);
                }
            } else if (form == LambdaForm.ITEMS_2D) {
                for (DeviceLambda.Item2D body = (DeviceLambda.Item2D) launch.body; i < end; i++) {
                    body.accept(row, i);
                }
            } else if (form == LambdaForm.ITEMS_3D) {
                for (DeviceLambda.Item3D body = (DeviceLambda.Item3D) launch.body; i < end; i++) {
                    body.accept(plane, row, i);
                }
            } else {
                for (; i < end; i++) {
                    group = new WorkGroup(form.axes, plane, row, i, launch.plan.groupSize);
                    ((DeviceLambda.Group) launch.body).accept(group);
                }
            }
        } catch (RuntimeException | Error failure) {
            launch.fail(failure, number * launch.count(0) + i, group);
        }
    }

    private static void items64(HostLaunch launch, long first, long end) {
        long i = first;
        try {
            for (DeviceLambda.Item64 body = (DeviceLambda.Item64) launch.body; i < end; i++) {
                body.accept(i);
            }
        } catch (RuntimeException | Error failure) {
            launch.fail(failure, i, null);
        }
    }

    private static double doubles(HostLaunch launch, long first, long end) {
        DeviceLambda body = launch.body;
        DeviceLambda.DoubleOperator combine = (DeviceLambda.DoubleOperator) launch.combine;
        boolean isLong = launch.plan.form.isLong();
        double total = 0;
        long i = first;
        try {
            total = term(body, isLong, i++);
            while (i < end) {
                // The JIT does its best only for a loop that counts in an int.
                for (int left = (int) Math.min(end - i, 1 << 30); left > 0; left--) {
                    double term = term(body, isLong, i++);
                    total = combine == null ? total + term : combine.applyAsDouble(total, term);
                }
            }
        } catch (RuntimeException | Error failure) {
            launch.fail(failure, i - 1, null);
        }
        return total;
    }

    private static double term(DeviceLambda body, boolean isLong, long i) {
        return isLong
                ? ((DeviceLambda.Item64ToDouble) body).applyAsDouble(i)
                : ((DeviceLambda.ItemToDouble) body).applyAsDouble((int) i);
    }

    private static long longs(HostLaunch launch, long first, long end) {
        DeviceLambda body = launch.body;
        DeviceLambda.LongOperator combine = (DeviceLambda.LongOperator) launch.combine;
        boolean isLong = launch.plan.form.isLong();
        long total = 0;
        long i = first;
        try {
            for (; i < end; i++) {
                long term = isLong
                        ? ((DeviceLambda.LongMap) body).applyAsLong(i)
                        : ((DeviceLambda.ItemToLong) body).applyAsLong((int) i);
                total = combine == null || i == first ? total + term : combine.applyAsLong(total, term);
            }
        } catch (RuntimeException | Error failure) {
            launch.fail(failure, i, null);
        }
        return total;
    }

    @SuppressWarnings("unchecked")
    private static Record records(HostLaunch launch, int first, int end) {
        DeviceLambda.ItemToRecord<Record> body = (DeviceLambda.ItemToRecord<Record>) launch.body;
        DeviceLambda.RecordOperator<Record> combine = (DeviceLambda.RecordOperator<Record>) launch.combine;
        Record total = null;
        int i = first;
        try {
            for (; i < end; i++) {
                total = i == first ? body.apply(i) : combine.apply(total, body.apply(i));
            }
        } catch (RuntimeException | Error failure) {
            launch.fail(failure, i, null);
        }
        return total;
    }

    /** Its views end with its operands and its result. */
    private static void map(HostLaunch launch, long first, long end) {
        LambdaForm form = launch.plan.form;
        DeviceLambda f = launch.body;
        DeviceView[] views = launch.views;
        DeviceView left = views[views.length - 1 - form.operands()];
        DeviceView right = views[views.length - 2];
        DeviceView result = views[views.length - 1];
        boolean isPair = form.operands() == 2;
        long i = first;
        try {
            if (left instanceof FloatView x && right instanceof FloatView y && result instanceof FloatView z) {
                for (; i < end; i++) {
                    z.set(
                            i,
                            isPair
                                    ? ((DeviceLambda.FloatOperator) f).applyAsFloat(x.get(i), y.get(i))
                                    : ((DeviceLambda.FloatMap) f).applyAsFloat(x.get(i)));
                }
            } else if (left instanceof DoubleView x
                    && right instanceof DoubleView y
                    && result instanceof DoubleView z) {
                for (; i < end; i++) {
                    z.set(
                            i,
                            isPair
                                    ? ((DeviceLambda.DoubleOperator) f).applyAsDouble(x.get(i), y.get(i))
                                    : ((DeviceLambda.DoubleMap) f).applyAsDouble(x.get(i)));
                }
            } else if (left instanceof IntView x && right instanceof IntView y && result instanceof IntView z) {
                for (; i < end; i++) {
                    z.set(
                            i,
                            isPair
                                    ? ((DeviceLambda.IntOperator) f).applyAsInt(x.get(i), y.get(i))
                                    : ((DeviceLambda.IntMap) f).applyAsInt(x.get(i)));
                }
            } else if (left instanceof LongView x && right instanceof LongView y && result instanceof LongView z) {
                for (; i < end; i++) {
                    z.set(
                            i,
                            isPair
                                    ? ((DeviceLambda.LongOperator) f).applyAsLong(x.get(i), y.get(i))
                                    : ((DeviceLambda.LongMap) f).applyAsLong(x.get(i)));
                }
            }
        } catch (RuntimeException | Error failure) {
            launch.fail(failure, i, null);
        }
    }
}
