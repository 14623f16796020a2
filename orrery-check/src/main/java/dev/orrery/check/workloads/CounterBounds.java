package dev.orrery.check.workloads;

import dev.orrery.check.history.HistoryCheck;
import dev.orrery.check.workloads.Workload.Op;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The check that each read of a counter lies between the least and the most that it can hold. */
final class CounterBounds implements HistoryCheck {
  /** Amounts at positions, and then the sum of those before any position. */
  private static final class Sums {
    private final TreeMap<Long, BigInteger> amounts = new TreeMap<>();

    void add(long position, long amount) {
      amounts.merge(position, BigInteger.valueOf(amount), BigInteger::add);
    }

    void accumulate() {
      BigInteger sum = BigInteger.ZERO;
      for (Map.Entry<Long, BigInteger> entry : amounts.entrySet()) {
        sum = sum.add(entry.getValue());
        entry.setValue(sum);
      }
    }

    BigInteger before(long position) {
      Map.Entry<Long, BigInteger> last = amounts.lowerEntry(position);
      return last == null ? BigInteger.ZERO : last.getValue();
    }
  }

  @Override
  public Finding check(History history) {
    Workload workload = new Workload(history, "counter-bounds", "add", "read");
    boolean observed = false;
    for (List<Op> ops : workload.byKey()) {
      check(workload, ops);
      observed |=
          ops.stream().anyMatch(op -> op.is("add"))
              && ops.stream().anyMatch(op -> op.is("read") && op.done());
    }
    return workload.finding(observed, "no read succeeded of a counter that was added to");
  }

  private static void check(Workload workload, List<Op> ops) {
    Sums risesBegun = new Sums();
    Sums risesDone = new Sums();
    Sums fallsBegun = new Sums();
    Sums fallsDone = new Sums();
    for (Op op : ops) {
      if (op.is("add") && !op.failed()) {
        long amount = op.entry().value() == null ? 1 : workload.whole(op, op.entry().value());
        (amount < 0 ? fallsBegun : risesBegun).add(op.entry().invoked(), amount);
        if (op.done()) {
          (amount < 0 ? fallsDone : risesDone).add(op.entry().ended(), amount);
        }
      }
    }
    List.of(risesBegun, risesDone, fallsBegun, fallsDone).forEach(Sums::accumulate);
    for (Op op : ops) {
      if (op.is("read") && op.done()) {
        long begin = op.entry().invoked();
        long end = op.entry().ended() + 1;
        BigInteger least = risesDone.before(begin).add(fallsBegun.before(end));
        BigInteger most = risesBegun.before(end).add(fallsDone.before(begin));
        BigInteger read = BigInteger.valueOf(workload.whole(op, op.entry().result()));
        if (read.compareTo(least) < 0 || read.compareTo(most) > 0) {
          workload.report(
              read.compareTo(least) < 0 ? "too-low" : "too-high",
              () ->
                  "%s read %d, when the counter held at least %d and at most %d"
                      .formatted(op, read, least, most),
              op);
        }
      }
    }
  }
}
