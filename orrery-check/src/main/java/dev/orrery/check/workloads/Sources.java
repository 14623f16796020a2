package dev.orrery.check.workloads;

import dev.orrery.check.internal.Values;
import dev.orrery.check.workloads.Workload.Op;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operation that wrote each value of one object, against which reads are checked. */
final class Sources {
  private final Workload workload;
  private final Map<@Nullable Object, Op> writers = new HashMap<>();

  Sources(Workload workload) {
    this.workload = workload;
  }

  /** Notes a write. A value may be written again only by the retry of a write that failed. */
  void add(Op op, @Nullable Object value) {
    Op earlier = writers.get(value);
    if (value == null) {
      throw workload.misfit(op, "it sends nothing");
    } else if (earlier == null || earlier.failed()) {
      writers.put(value, op);
    } else if (!op.failed()) {
      throw workload.misfit(
          op,
          "it sends %s, as does the one at %d; the values of a key must be unique"
              .formatted(Values.text(value), earlier.entry().invoked()));
    }
  }

  @Nullable Op writer(@Nullable Object value) {
    return writers.get(value);
  }

  /** Reports a value that a read cannot have got from this writer. */
  static void check(Workload workload, Op read, @Nullable Object value, @Nullable Op writer) {
    if (writer == null) {
      workload.report("garbage-read", () -> got(read, value) + ", which nobody wrote", read);
    } else if (writer.failed()) {
      workload.report(
          "aborted-read",
          () -> got(read, value) + " of " + writer + ", which failed",
          writer,
          read);
    } else if (read.precedes(writer)) {
      workload.report(
          "future-read", () -> got(read, value) + " before " + writer + " wrote it", read, writer);
    }
  }

  private static String got(Op read, @Nullable Object value) {
    return read + " got the value " + Values.text(value);
  }
}
