package dev.orrery.check.workloads;

import dev.orrery.check.history.HistoryCheck;
import dev.orrery.check.internal.Values;
import dev.orrery.check.workloads.Workload.Op;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The check that transfers between accounts neither make nor lose money. A {@code read} returns a
 * map from accounts to balances, or a list of balances, which are whole numbers. Instances are
 * immutable.
 */
public final class Bank implements HistoryCheck {
  private final @Nullable BigInteger total;
  private final boolean negativeAllowed;

  Bank(@Nullable BigInteger total, boolean negativeAllowed) {
    this.total = total;
    this.negativeAllowed = negativeAllowed;
  }

  /** This check with the total that every read must have. Otherwise it is that of the first. */
  public Bank total(long amount) {
    return new Bank(BigInteger.valueOf(amount), negativeAllowed);
  }

  /** This check for a bank whose accounts may be overdrawn. */
  public Bank allowingNegativeBalances() {
    return new Bank(total, true);
  }

  @Override
  public Finding check(History history) {
    Workload workload = new Workload(history, "bank", "transfer", "read");
    boolean compared = false;
    for (List<Op> ops : workload.byKey()) {
      List<Op> reads = ops.stream().filter(op -> op.is("read") && op.done()).toList();
      compared |= reads.size() > (total == null ? 1 : 0);
      checkReads(workload, reads);
    }
    return workload.finding(
        compared,
        total == null
            ? "it takes two reads that succeeded, or one and the total"
            : "no read succeeded");
  }

  private void checkReads(Workload workload, List<Op> reads) {
    BigInteger expected = total;
    for (Op read : reads) {
      BigInteger sum = sum(workload, read);
      expected = expected == null ? sum : expected;
      BigInteger due = expected;
      Op first = total == null ? reads.get(0) : read;
      if (!sum.equals(due)) {
        workload.report(
            "wrong-total",
            () ->
                read
                    + " read a total of "
                    + sum
                    + (total == null ? ", and " + first + " one of " : ", not ")
                    + due,
            first,
            read);
      }
    }
  }

  private BigInteger sum(Workload workload, Op read) {
    Object result = read.entry().result();
    Collection<?> balances =
        result instanceof Map<?, ?> map ? map.values() : workload.items(read, result);
    if (balances.isEmpty()) {
      workload.report("missing-balance", () -> read + " found no account", read);
    }
    BigInteger sum = BigInteger.ZERO;
    for (Object held : balances) {
      if (Values.normal(held) == null) {
        workload.report(
            "missing-balance", () -> read + " found an account without a balance", read);
        continue;
      }
      long balance = workload.whole(read, held);
      if (balance < 0 && !negativeAllowed) {
        workload.report("negative-balance", () -> read + " read a balance of " + balance, read);
      }
      sum = sum.add(BigInteger.valueOf(balance));
    }
    return sum;
  }
}
