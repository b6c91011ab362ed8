import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** The kernels of kernels.h on Java's ForkJoinPool. FJ_THREADS gives the parallelism. */
public final class Native {
    static final int SMALL_FIB = 18, SMALL_SUM = 10000, SMALL_SORT = 5000, LEAF = 10, QUEENS = 12;
    static final int WAYS = 10, SIDE = 512, TILE = 16;
    static final int LEAST_WARM_UPS = 2, WARM_UP_MS = 500;
    static final int THREADS = Integer.parseInt(System.getenv().getOrDefault(
        "FJ_THREADS", String.valueOf(Runtime.getRuntime().availableProcessors())));
    static long nanoseconds;

    // Results lie in fields, since RecursiveTask<Long> would allocate one more object a task.
    abstract static class Task extends RecursiveTask<Void> {
        long result;

        abstract long value();

        @Override protected final Void compute() {
            result = value();
            return null;
        }

        final long joined() {
            join();
            return result;
        }
    }

    static final class Fib extends Task {
        final int n;

        Fib(int n) { this.n = n; }

        @Override long value() {
            if (n < 2)
                return n;
            Fib left = new Fib(n - 1);
            left.fork();
            return new Fib(n - 2).value() + left.joined();
        }
    }

    static final class Sum extends Task {
        final int[] items;
        final int first, count;

        Sum(int[] items, int first, int count) {
            this.items = items;
            this.first = first;
            this.count = count;
        }

        @Override long value() {
            if (count <= LEAF) {
                long total = 0;
                for (int i = first; i < first + count; i++)
                    total += items[i];
                return total;
            }
            Sum left = new Sum(items, first, count / 2);
            left.fork();
            return new Sum(items, first + count / 2, count - count / 2).value() + left.joined();
        }
    }

    static final class Queens extends Task {
        static final int FULL = (1 << QUEENS) - 1;
        final int columns, rising, falling;
        final Queens elder;

        Queens(int columns, int rising, int falling, Queens elder) {
            this.columns = columns;
            this.rising = rising;
            this.falling = falling;
            this.elder = elder;
        }

        @Override long value() {
            Queens child = null;
            for (int safe = ~(columns | rising | falling) & FULL; safe != 0; safe &= safe - 1) {
                int queen = safe & -safe;
                child = new Queens(columns | queen, (rising | queen) << 1, (falling | queen) >> 1,
                                   child);
                child.fork();
            }
            long total = columns == FULL ? 1 : 0;
            for (; child != null; child = child.elder)
                total += child.joined();
            return total;
        }
    }

    static final class Tree extends Task {
        final long first, leaves;
        final Tree elder;

        Tree(long first, long leaves, Tree elder) {
            this.first = first;
            this.leaves = leaves;
            this.elder = elder;
        }

        @Override long value() {
            if (leaves == 1)
                return first ^ first >> 3;
            Tree child = null;
            long total = 0, each = (leaves + WAYS - 1) / WAYS;
            for (long at = 0; at < leaves; at += each) {
                child = new Tree(first + at, Math.min(each, leaves - at), child);
                child.fork();
            }
            for (; child != null; child = child.elder)
                total += child.joined();
            return total;
        }
    }

    static void multiply(double[] all, int to, int left, int right, int side) {
        if (side == TILE) {
            for (int i = 0; i < TILE * SIDE; i += SIDE)
                for (int k = 0; k < TILE; k++) {
                    double factor = all[left + i + k];
                    for (int j = 0; j < TILE; j++)
                        all[to + i + j] += factor * all[right + k * SIDE + j];
                }
            return;
        }
        int half = side / 2;
        Task[] quadrants = new Task[4];
        for (int i = 0; i < 4; i++) {
            int row = i / 2 * half * SIDE, column = i % 2 * half;
            quadrants[i] = new Task() {
                @Override long value() {
                    for (int k = 0; k < side; k += half)
                        multiply(all, to + row + column, left + row + k, right + k * SIDE + column,
                                 half);
                    return 0;
                }
            };
        }
        Task.invokeAll(quadrants);
    }

    static long products(int repeats) {
        int cells = SIDE * SIDE;
        double[] all = IntStream.range(0, 3 * cells).mapToDouble(i -> i % 7).toArray();
        timed(1, () -> {
            Arrays.fill(all, 0, cells, 0);
            for (int i = 0; i < repeats; i++)
                multiply(all, 0, cells, 2 * cells, SIDE);
            return 0;
        });
        return IntStream.range(0, cells).mapToLong(i -> (long) all[i] * (i + 1)).sum();
    }

    static boolean isPrime(int n) {
        int divisor = 2;
        while (divisor * divisor <= n && n % divisor != 0)
            divisor += divisor > 2 ? 2 : 1;
        return n > 1 && divisor * divisor > n;
    }

    static int[] randomItems(int count) {
        int[] items = new int[count];
        for (int i = 0; i < count; i++) {
            long value = (i + 1L) * 0x9e3779b97f4a7c15L;
            value = (value ^ value >>> 32) * 0x9e3779b97f4a7c15L;
            items[i] = (int) ((value ^ value >>> 29) >>> 33);
        }
        return items;
    }

    /** Warms BODY up, then times REPEATS calls of it. Returns the sum of their results. */
    static long timed(int repeats, LongSupplier body) {
        long warm = System.nanoTime() + WARM_UP_MS * 1000000L;
        for (int round = 0;; round++) {
            long began = System.nanoTime(), total = 0;
            for (int i = 0; i < repeats; i++)
                total += body.getAsLong();
            nanoseconds = System.nanoTime() - began;
            if (round >= LEAST_WARM_UPS && began > warm)
                return total;
        }
    }

    static long sort(int count, int repeats) {
        int[] input = randomItems(count * repeats), items = new int[count * repeats];
        timed(1, () -> {
            for (int at = 0; at < items.length; at += count) {
                System.arraycopy(input, at, items, at, count);
                Arrays.parallelSort(items, at, at + count);
            }
            return 0;
        });
        return IntStream.range(0, items.length).mapToLong(i -> items[i] * (i + 1L)).sum();
    }

    static long sum(int count, int repeats) {
        int[] items = randomItems(count);
        return timed(repeats, () -> Arrays.stream(items).parallel().asLongStream().sum());
    }

    static long submissions(int count) {
        ForkJoinPool pool = new ForkJoinPool(THREADS);
        byte[] flags = new byte[count];
        timed(1, () -> {
            Arrays.fill(flags, (byte) 0);
            for (int i = 0; i < count; i++) {
                int own = i;
                pool.execute(() -> flags[own] = 1);
            }
            pool.awaitQuiescence(1, TimeUnit.DAYS);
            return 0;
        });
        return IntStream.range(0, count).map(i -> flags[i]).sum();
    }

    static long runInPool(String kernel, int size) {
        switch (kernel) {
        case "native/fib":
            return timed(size, () -> new Fib(35).value());
        case "native/ten_way_tree":
            return timed(1, () -> new Tree(0, size, null).value());
        case "native/multiply":
            return products(size);
        case "native/small_fib":
            return timed(size, () -> new Fib(SMALL_FIB).value());
        case "native/sum_by_tens":
            int[] items = randomItems(size);
            return timed(1, () -> new Sum(items, 0, size).value());
        case "native/queens":
            return timed(size, () -> new Queens(0, 0, 0, null).value());
        case "native/sort":
            return sort(size, 1);
        case "native/small_sort":
            return sort(SMALL_SORT, size);
        case "native/primes":
            return timed(1, () -> IntStream.range(0, size).parallel().filter(Native::isPrime).count());
        case "native/sum":
            return sum(size, 1);
        case "native/small_sum":
            return sum(SMALL_SUM, size);
        default:
            throw new IllegalArgumentException("no kernel is named " + kernel);
        }
    }

    public static void main(String[] arguments) {
        // Streams and Arrays.parallelSort size their pieces by this, in whichever pool they run.
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "" + THREADS);
        int size = Integer.parseInt(arguments[1]);
        long checksum = arguments[0].equals("native/submissions")
            ? submissions(size)
            : new ForkJoinPool(THREADS).submit(() -> runInPool(arguments[0], size)).join();
        System.out.println(nanoseconds / 1e9 + " " + Long.toUnsignedString(checksum));
    }
}
