package culvert;

/**
 * A stream of random numbers for each item of a launch. It stands for a matrix that a generator has filled, with a row
 * for each item, but takes no memory: a lambda computes the values that it draws. Like that matrix, it gives the same
 * numbers to each launch, so make a new one for new numbers.
 */
public final class RandomStreams implements AutoCloseable {
    private final LongView first;
    private final long seed;
    private final long items;
    private final int draws;

    RandomStreams(DeviceArray first, long seed, long items, int draws) {
        this.first = first.longs();
        this.seed = seed;
        this.items = items;
        this.draws = draws;
    }

    /** Starts an item's stream, inside a lambda. */
    public ItemRandom of(long item) {
        if (item < 0 || item >= items) {
            throw new IndexOutOfBoundsException("the item has no random stream");
        }
        return new ItemRandom(seed, first.get(0) + item * draws, draws);
    }

    /** Closes it, as its context also does. */
    @Override
    public void close() {
        array().close();
    }

    DeviceArray array() {
        return first.array();
    }
}
