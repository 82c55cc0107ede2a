package culvert.polyglot;

/** A value that is on one device. */
interface Resident {
    Lane lane();
}
