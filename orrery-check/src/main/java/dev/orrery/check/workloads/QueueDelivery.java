package dev.orrery.check.workloads;

import static java.util.Objects.requireNonNull;

import dev.orrery.check.internal.Values;
import dev.orrery.check.workloads.Workload.Op;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The check that one queue delivers what was enqueued, once and in order. */
final class QueueDelivery {
  /** The delivery of an item, with its place among all items in the order of their reads. */
  private record Delivery(Op read, int place) {
    boolean precedes(Delivery other) {
      return read.precedes(other.read)
          || (read.index() == other.read.index() && place < other.place);
    }
  }

  private final Workload workload;
  private final List<Op> ops;
  private final Sources sources;
  private final Map<@Nullable Object, Delivery> delivered = new LinkedHashMap<>();
  private @Nullable Op lastDrain;
  private @Nullable Op lastIfEmpty;

  /** How many items the reads whose results are unknown may have taken. */
  private long mayBeTaken;

  private QueueDelivery(Workload workload, List<Op> ops) {
    this.workload = workload;
    this.ops = ops;
    sources = new Sources(workload);
  }

  static boolean isOfAQueue(History.Entry entry) {
    return entry.function().equals("enqueue") || entry.function().equals("dequeue");
  }

  static Finding check(History history) {
    Workload workload = new Workload(history, "log", "enqueue", "dequeue", "drain");
    Backlog backlog = new Backlog();
    boolean anyDelivered = false;
    for (List<Op> ops : workload.byKey()) {
      QueueDelivery queue = new QueueDelivery(workload, ops);
      ops.stream().filter(op -> op.is("enqueue")).forEach(op -> queue.sources.add(op, item(op)));
      ops.stream().filter(op -> !op.is("enqueue") && !op.failed()).forEach(queue::read);
      queue.checkOrder();
      queue.checkNothingIsLost(backlog);
      anyDelivered |= !queue.delivered.isEmpty();
    }
    return workload.violationOr(backlog.finding(anyDelivered));
  }

  private static @Nullable Object item(Op enqueue) {
    return Values.normal(enqueue.entry().value());
  }

  private void read(Op op) {
    Object result = Values.normal(op.entry().result());
    if (!op.done()) {
      mayBeTaken += op.is("drain") ? ops.size() : 1;
    } else if (op.is("drain")) {
      lastDrain = op;
      lastIfEmpty = null;
      workload.items(op, result).forEach(item -> deliver(op, item));
    } else if (result == null) {
      lastIfEmpty = op;
    } else {
      lastIfEmpty = null;
      deliver(op, result);
    }
  }

  private void deliver(Op read, @Nullable Object item) {
    Sources.check(workload, read, item, sources.writer(item));
    Delivery first = delivered.putIfAbsent(item, new Delivery(read, delivered.size()));
    if (first != null) {
      workload.report(
          "duplicate",
          () ->
              "%s was delivered to %s, and again to %s"
                  .formatted(Values.text(item), first.read, read),
          first.read,
          read);
    }
  }

  /** Compares each item with the one delivered last among those certainly enqueued before it. */
  private void checkOrder() {
    List<Op> enqueues = ops.stream().filter(this::wasDelivered).toList();
    List<Op> byEnd =
        enqueues.stream()
            .filter(Op::done)
            .sorted(Comparator.comparingLong(op -> op.entry().ended()))
            .toList();
    Op slowest = null;
    int ended = 0;
    for (Op enqueue : enqueues) {
      for (; ended < byEnd.size() && byEnd.get(ended).precedes(enqueue); ended++) {
        Op earlier = byEnd.get(ended);
        slowest =
            slowest == null || delivery(earlier).place > delivery(slowest).place
                ? earlier
                : slowest;
      }
      if (slowest != null && delivery(enqueue).precedes(delivery(slowest))) {
        reportOvertaking(slowest, enqueue);
      }
    }
  }

  private boolean wasDelivered(Op op) {
    return op.is("enqueue") && !op.failed() && delivered.containsKey(item(op));
  }

  private Delivery delivery(Op enqueue) {
    return requireNonNull(delivered.get(item(enqueue)));
  }

  private void reportOvertaking(Op first, Op second) {
    workload.report(
        "reordered",
        () ->
            "%s was enqueued before %s, but delivered after it"
                .formatted(Values.text(item(first)), Values.text(item(second))),
        first,
        second,
        delivery(second).read,
        delivery(first).read);
  }

  /** An item is due once a drain has begun after it, or an item behind it has been delivered. */
  private void checkNothingIsLost(Backlog backlog) {
    Op newest = ops.stream().filter(this::wasDelivered).reduce((one, later) -> later).orElse(null);
    List<Op> due = new ArrayList<>();
    for (Op op : ops) {
      if (op.is("enqueue") && op.done() && !wasDelivered(op)) {
        if (isBefore(op, lastDrain) || isBefore(op, newest)) {
          due.add(op);
        } else {
          backlog.add(op, mayBeTaken == 0 ? lastIfEmpty : null);
        }
      }
    }
    for (Op op : due.size() > mayBeTaken ? due : List.<Op>of()) {
      Op witness = requireNonNull(isBefore(op, lastDrain) ? lastDrain : newest);
      workload.report(
          "lost",
          () ->
              "%s enqueued %s, which was never delivered, though %s later %s%s"
                  .formatted(
                      op,
                      Values.text(item(op)),
                      witness,
                      witness.is("drain") ? "drained the queue" : "enqueued an item that was",
                      mayBeTaken == 0
                          ? ""
                          : "; reads with unknown results explain only " + mayBeTaken),
          op,
          witness);
    }
  }

  private static boolean isBefore(Op op, @Nullable Op other) {
    return other != null && op.precedes(other);
  }
}
