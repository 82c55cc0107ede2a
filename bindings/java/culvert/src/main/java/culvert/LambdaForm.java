package culvert;

/** Each way to launch a lambda. */
enum LambdaForm {
    ITEMS("items", 1, DeviceLambda.Item.class, null),
    ITEMS_64("items", 1, DeviceLambda.Item64.class, null),
    ITEMS_2D("items", 2, DeviceLambda.Item2D.class, null),
    ITEMS_3D("items", 3, DeviceLambda.Item3D.class, null),
    GROUPS("groups", 1, DeviceLambda.Group.class, null),
    GROUPS_2D("groups", 2, DeviceLambda.Group.class, null),
    GROUPS_3D("groups", 3, DeviceLambda.Group.class, null),
    DOUBLES("reduce", 1, DeviceLambda.ItemToDouble.class, double.class),
    DOUBLES_64("reduce", 1, DeviceLambda.Item64ToDouble.class, double.class),
    LONGS("reduce", 1, DeviceLambda.ItemToLong.class, long.class),
    LONGS_64("reduce", 1, DeviceLambda.LongMap.class, long.class),
    RECORDS("reduce", 1, DeviceLambda.ItemToRecord.class, null),
    FLOAT_MAP("map", 1, DeviceLambda.FloatMap.class, float.class),
    DOUBLE_MAP("map", 1, DeviceLambda.DoubleMap.class, double.class),
    INT_MAP("map", 1, DeviceLambda.IntMap.class, int.class),
    LONG_MAP("map", 1, DeviceLambda.LongMap.class, long.class),
    FLOAT_ZIP("map", 1, DeviceLambda.FloatOperator.class, float.class),
    DOUBLE_ZIP("map", 1, DeviceLambda.DoubleOperator.class, double.class),
    INT_ZIP("map", 1, DeviceLambda.IntOperator.class, int.class),
    LONG_ZIP("map", 1, DeviceLambda.LongOperator.class, long.class);

    /** The core's name for it. */
    final String word;

    final int axes;
    final Class<? extends DeviceLambda> body;

    /** It is null where there is none, and for records. */
    final Class<?> result;

    LambdaForm(String word, int axes, Class<? extends DeviceLambda> body, Class<?> result) {
        this.word = word;
        this.axes = axes;
        this.body = body;
        this.result = result;
    }

    /** The number of a map's operands, or 0. */
    int operands() {
        return compareTo(FLOAT_ZIP) >= 0 ? 2 : compareTo(FLOAT_MAP) >= 0 ? 1 : 0;
    }

    boolean isLong() {
        return this == ITEMS_64 || this == DOUBLES_64 || this == LONGS_64 || operands() > 0;
    }

    /** The interface of a reduction's operator. */
    Class<?> operator() {
        return result == double.class
                ? DeviceLambda.DoubleOperator.class
                : result == long.class ? DeviceLambda.LongOperator.class : DeviceLambda.RecordOperator.class;
    }
}
