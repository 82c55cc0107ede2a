package culvert;

/** Host data that native code cannot reach as it lies, and that therefore passes through a flat primitive array. */
interface Staging {
    /** A flat array of the right type and length. */
    Object allocate();

    void gather(Object flat);

    void scatter(Object flat);
}
