package dev.orrery.jvm.internal.memory;

import static java.util.Objects.requireNonNull;

import dev.orrery.jvm.internal.boot.Statics;
import org.jspecify.annotations.Nullable;

/**
 * Lets a read of a plain field see the value before the last write, where the memory model allows
 * that. The old value is put into the field just before the instruction, and taken out again by
 * {@link #settle} before anything else can tell.
 */
@SuppressWarnings("ReferenceEquality")
public final class StaleReads {
  private final RaceDetector detector;

  /**
   * The field that is about to be written, or to be read stale, when the last access was reported.
   */
  private @Nullable Location pending;

  private boolean pendingIsWrite;

  public StaleReads(RaceDetector detector) {
    this.detector = detector;
  }

  /** Finishes the last access, whose instruction has run by now. */
  public void settle() {
    Location field = pending;
    if (field == null) {
      return;
    }
    pending = null;
    char type = typeOf(field);
    Object value = Fields.get(field.object, field.key, type);
    if (pendingIsWrite) {
      field.written = value;
    } else if (Fields.same(type, value, field.overwritten)) {
      Fields.set(field.object, field.key, type, field.written);
    }
  }

  /** Keeps the value that a write, which the detector has noted, is about to replace. */
  public void beforeWrite(Location field) {
    field.overwritten = Fields.get(field.object, field.key, typeOf(field));
    pending = field;
    pendingIsWrite = true;
  }

  /**
   * Whether a read now may miss the last write, and would then see something else.
   *
   * @param lastingly whether it may do so even after its thread has waited, or has synchronised
   *     with some third thread. Java allows that, and no compiler does it
   */
  public boolean isAllowed(ThreadClock reader, Location field, boolean lastingly) {
    Access write = field.write;
    if (write == null
        || reader.follows(write)
        || (!lastingly && reader.synchronizedAt > write.order)) {
      return false;
    }
    char type = typeOf(field);
    // Reflection and Unsafe write unseen.
    boolean isLast = Fields.same(type, field.written, Fields.get(field.object, field.key, type));
    return isLast
        && !Fields.same(type, field.written, field.overwritten)
        && !hasSeen(reader, field)
        && !mayBeFrozen(reader, field);
  }

  /** Whether its thread has missed the last write before, and is to go on doing so. */
  public boolean persists(ThreadClock reader, Location field) {
    Access own = RaceDetector.lastRead(reader, field);
    return own != null && own.isStale;
  }

  /** Makes a read, which the detector has noted, see the value before the last write. */
  public void makeStale(Access read, Location field, boolean persists) {
    read.isStale = persists;
    Fields.set(field.object, field.key, typeOf(field), field.overwritten);
    pending = field;
    pendingIsWrite = false;
  }

  /** Notes that a read sees the last write, with which it may be in a race. */
  public void makeFresh(Access read, Location field) {
    read.isStale = false;
    ThreadClock reader = read.by;
    Access write = field.write;
    if (write != null && !reader.follows(write) && Fields.isReference(typeOf(field))) {
      reader.racilyRead = mayBeFrozen(reader, field) ? null : field.written;
      reader.racyReadAt = detector.now();
    }
  }

  /** Java would let a thread see an old value after a new one, but processors do not. */
  private static boolean hasSeen(ThreadClock reader, Location field) {
    for (Access read = field.reads; read != null; read = read.next) {
      if (!read.isStale && reader.follows(read)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether the reader may have reached the object through a final field that was frozen after the
   * write, which it must then see (JLS 17.5). Reads of final fields are not watched, so that is
   * ruled out only if it had the object straight from a race, or has raced for no object since.
   */
  private boolean mayBeFrozen(ThreadClock reader, Location field) {
    return !(field.object instanceof Statics)
        && reader.racilyRead != field.object
        && (reader.racyReadAt > requireNonNull(field.write).order
            || detector.unorderedBirth(reader, field.object) != null);
  }

  private static char typeOf(Location field) {
    return requireNonNull(field.write).site.type();
  }
}
