package culvert;

/** Runs pieces of a lambda on the CPU. */
interface HostLoops {
    /** Gives a reduction's total of the piece. It tells the launch of an item that throws. */
    Object run(HostLaunch launch, long first, long end);
}
