package dev.orrery.jvm.internal.memory;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers objects by identity, without asking for or giving them an identity hash. */
public final class ObjectNumbers {
  private final List<WeakReference<Object>> numbered = new ArrayList<>();

  /** Null while the objects are free to be collected. */
  private @Nullable LocationTable table;

  public int of(Object object) {
    Location entry = table().get(object, 0);
    if (entry.written == null) {
      entry.written = numbered.size();
      numbered.add(new WeakReference<>(object));
    }
    return (Integer) entry.written;
  }

  /** Holds the objects only weakly, until the next number is asked for. */
  public void letGo() {
    table = null;
  }

  private LocationTable table() {
    if (table == null) {
      table = new LocationTable();
      for (int number = 0; number < numbered.size(); number++) {
        Object survivor = numbered.get(number).get();
        if (survivor != null) {
          table.get(survivor, 0).written = number;
        }
      }
    }
    return table;
  }
}
