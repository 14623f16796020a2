package dev.orrery.check.workloads;

import dev.orrery.check.history.HistoryCheck;
import dev.orrery.check.internal.Values;
import dev.orrery.check.workloads.Workload.Op;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The check that no id is generated twice. */
final class UniqueIds implements HistoryCheck {
  @Override
  public Finding check(History history) {
    Workload workload = new Workload(history, "unique-ids", "generate");
    boolean compared = false;
    for (List<Op> ops : workload.byKey()) {
      Map<Object, Op> firsts = new HashMap<>();
      for (Op op : ops.stream().filter(Op::done).toList()) {
        Object id = Values.normal(op.entry().result());
        if (id == null) {
          throw workload.misfit(op, "it is done, but returns no id");
        }
        Op first = firsts.putIfAbsent(id, op);
        if (first != null) {
          workload.report(
              "duplicate", () -> first + " and " + op + " both got " + Values.text(id), first, op);
        }
      }
      compared |= firsts.size() > 1;
    }
    return workload.finding(compared, "fewer than two ids were generated");
  }
}
