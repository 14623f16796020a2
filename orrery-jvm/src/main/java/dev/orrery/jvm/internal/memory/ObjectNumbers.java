package dev.orrery.jvm.internal.memory;

/** Numbers objects by identity, without asking for or giving them an identity hash. */
public final class ObjectNumbers {
  private LocationTable table = new LocationTable();
  private int last;

  public int of(Object object) {
    Location entry = table.get(object, 0);
    if (entry.written == null) {
      entry.written = ++last;
    }
    return (Integer) entry.written;
  }

  /** Lets go of the objects. One that is met again gets a new number. */
  public void forget() {
    table = new LocationTable();
  }
}
