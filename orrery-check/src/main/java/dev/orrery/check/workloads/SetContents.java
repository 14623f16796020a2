package dev.orrery.check.workloads;

import dev.orrery.check.history.HistoryCheck;
import dev.orrery.check.internal.Values;
import dev.orrery.check.workloads.Workload.Op;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The check that a set ends with all that was added to it, and never holds anything else. */
final class SetContents implements HistoryCheck {
  @Override
  public Finding check(History history) {
    Workload workload = new Workload(history, "set-contents", "add", "read");
    boolean observed = false;
    for (List<Op> ops : workload.byKey()) {
      observed |= check(workload, ops);
    }
    return workload.finding(observed, "no read succeeded after an add had");
  }

  /** Returns whether there was an element that the last read had to have. */
  private static boolean check(Workload workload, List<Op> ops) {
    Map<@Nullable Object, Op> adds = new HashMap<>();
    for (Op op : ops) {
      if (op.is("add")) {
        if (op.entry().value() == null) {
          throw workload.misfit(op, "it adds nothing");
        }
        adds.merge(
            Values.normal(op.entry().value()),
            op,
            (first, again) -> first.failed() ? again : first);
      }
    }
    List<Op> reads = ops.stream().filter(op -> op.is("read") && op.done()).toList();
    Set<@Nullable Object> contents = Set.of();
    for (Op read : reads) {
      contents = contents(workload, read, adds);
    }
    if (reads.isEmpty()) {
      return false;
    }
    Op last = reads.get(reads.size() - 1);
    List<Op> due = ops.stream().filter(op -> op.is("add") && op.precedes(last)).toList();
    for (Op add : due) {
      Object element = Values.normal(add.entry().value());
      if (!contents.contains(element)) {
        workload.report(
            "lost",
            () ->
                "%s added %s, which the last read, %s, lacks"
                    .formatted(add, Values.text(element), last),
            add,
            last);
      }
    }
    return !due.isEmpty();
  }

  private static Set<@Nullable Object> contents(
      Workload workload, Op read, Map<@Nullable Object, Op> adds) {
    Set<@Nullable Object> contents = new HashSet<>();
    for (Object item : workload.items(read, read.entry().result())) {
      Object element = Values.normal(item);
      if (contents.add(element)) {
        Sources.check(workload, read, element, adds.get(element));
      } else {
        workload.report("duplicate", () -> read + " has " + Values.text(element) + " twice", read);
      }
    }
    return contents;
  }
}
