package dev.orrery.jvm.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.util.values.Text;
import dev.orrery.jvm.internal.boot.Statics;
import dev.orrery.jvm.internal.load.HostCode;
import dev.orrery.jvm.internal.memory.Fields;
import dev.orrery.jvm.internal.memory.Location;
import dev.orrery.jvm.internal.memory.ObjectNumbers;
import dev.orrery.jvm.internal.memory.Site;
import dev.orrery.trace.Trace;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes down what a host's threads do, for the table of a failure. Under a dictated schedule that
 * is every watched access. Under a seed's own it is only what is unusual in the user's code.
 */
final class Interleaving {
  /** Stands for an object, which must stay free to be collected. */
  record Standin(int number, String type, boolean isStatics) {}

  /** A field, an element or the monitor of an object. */
  record Part(Standin object, long key) {}

  /** One action. Its text is made only if it is shown. */
  static final class Action {
    final String thread;
    final String kind;
    final String place;
    @Nullable Site site;

    /** Null for something that happens to the thread. */
    @Nullable Part location;

    boolean changes;

    /** Whether it is done by the user's own code. */
    boolean isOwn;

    /** For a call that may change an atomic variable, the text of its value before the call. */
    String valueBefore = "";

    @Nullable Standin objectBefore;

    /** What was read or written: its text, or else an object. */
    String value = "";

    @Nullable Standin valueObject;
    String remark = "";

    /** The place of the access that a preemption holds up. */
    String pendingPlace = "";

    Action(String thread, String kind, String place) {
      this.thread = thread;
      this.kind = kind;
      this.place = place;
    }

    boolean isUnusual() {
      return location == null || kind.equals(STALE_READ);
    }
  }

  private static final String STALE_READ = "stale read";

  /** Beyond so many, the older half of the ordinary actions are dropped. */
  private static final int MOST_ACTIONS = 200_000;

  private static final Pattern ATOMIC_READ =
      Pattern.compile("get(Plain|Opaque|Acquire)?|\\w+Value|toString");

  private static final int MOST_UNUSUAL = 6;
  private static final int RECENT = 8;

  private final List<Action> actions = new ArrayList<>(0);

  private final HostCode code;
  private boolean takesAll;
  private @Nullable ObjectNumbers numbers;

  /** The location of the last action, if its value is still to be taken. */
  private @Nullable Location unsettled;

  /** The same for a call, which is not over until the next action begins. */
  private @Nullable Location inCall;

  Interleaving(HostCode code) {
    this.code = code;
  }

  /** Begins to write down all accesses, or only what is unusual. */
  void turnOn(boolean all) {
    numbers = Objects.requireNonNullElseGet(numbers, ObjectNumbers::new);
    takesAll = all;
  }

  boolean isOn() {
    return takesAll;
  }

  /** Holds none of the objects any more. */
  void letGo() {
    settleCall();
    if (numbers != null) {
      numbers.letGo();
    }
  }

  /** Adds an access that is about to be made. */
  void add(HostThread thread, Site site, Location location, boolean changes) {
    if (!isOn()) {
      return;
    }
    Action action = add(thread, kindOf(site), site, location);
    action.changes = changes;
    if (isAtomic(location.object) && mayChangeAtomic(site)) {
      takeValue(action, location);
      action.valueBefore = action.value;
      action.objectBefore = action.valueObject;
      inCall = location;
    } else {
      unsettled = location;
    }
  }

  /** Adds a stale read, unless it only repeats one. */
  void readStale(HostThread thread, Site site, Location field) {
    if (takes(site.frame())
        && actions.subList(Math.max(0, actions.size() - RECENT), actions.size()).stream()
            .noneMatch(other -> other.isUnusual() && partOf(field).equals(other.location))) {
      takeValue(add(thread, STALE_READ, site, field), field);
    }
  }

  /** Takes the value of the last access, which has been made by now. */
  void settle() {
    if (unsettled != null) {
      takeValue(actions.getLast(), unsettled);
      unsettled = null;
    }
  }

  private void settleCall() {
    if (inCall != null) {
      takeValue(actions.getLast(), inCall);
      inCall = null;
    }
  }

  private static boolean mayChangeAtomic(Site site) {
    return kindOf(site).equals("call") && !ATOMIC_READ.matcher(site.member()).matches();
  }

  private static boolean isAtomic(Object object) {
    return object instanceof AtomicInteger
        || object instanceof AtomicLong
        || object instanceof AtomicBoolean
        || object instanceof AtomicReference;
  }

  void preempted(HostThread thread) {
    if (isOn()) {
      StackTraceElement[] stack = Frames.ofHost(new Throwable().getStackTrace());
      Action action = add(thread, "preempted", stack);
      Site next = thread.unscheduled > 0 ? null : thread.site;
      action.pendingPlace = next == null ? "" : next.place();
      action.remark =
          next == null || next.member().isEmpty()
              ? ""
              : "before it " + kindOf(next) + "s " + next.member();
      Stream.of(stack)
          .takeWhile(frame -> frame.getModuleName() != null)
          .reduce((_, outer) -> outer)
          .or(
              () ->
                  Stream.of(stack)
                      .filter(frame -> frame.getMethodName().equals("<clinit>"))
                      .findFirst())
          .ifPresent(
              frame ->
                  action.remark =
                      "inside "
                          + InterleavingSummary.simpleName(frame.getClassName())
                          + "."
                          + frame.getMethodName());
    }
  }

  void wokeSpuriously(HostThread thread) {
    addHere(thread, "spurious wake-up", "");
  }

  void collected(HostThread thread, int cleared) {
    if (cleared > 0) {
      addHere(thread, "collection", Text.count(cleared, "reference"));
    }
  }

  private void addHere(HostThread thread, String kind, String remark) {
    StackTraceElement[] stack =
        numbers == null ? new StackTraceElement[0] : Frames.ofHost(new Throwable().getStackTrace());
    // The JDK's own waits, such as a lock's, go round again unseen.
    if (Stream.of(stack)
        .dropWhile(frame -> frame.getClassName().matches("java.lang.*|jdk.*|.*\\.LockSupport"))
        .limit(1)
        .anyMatch(this::takes)) {
      add(thread, kind, stack).remark = remark;
    }
  }

  private boolean takes(StackTraceElement frame) {
    return takesAll || (numbers != null && code.isOwn(frame));
  }

  /** The actions that are worth showing. */
  List<Trace.ThreadAction> summary(String host) {
    settleCall();
    return new InterleavingSummary(host)
        .of(
            takesAll
                ? actions
                : actions.subList(Math.max(0, actions.size() - MOST_UNUSUAL), actions.size()));
  }

  private Action add(HostThread thread, String kind, StackTraceElement[] stack) {
    Optional<StackTraceElement> top =
        Stream.of(stack).filter(frame -> frame.getModuleName() == null).findFirst();
    Action action =
        add(
            thread,
            kind,
            top.map(frame -> frame.getFileName() + ":" + frame.getLineNumber()).orElse(""));
    action.isOwn = top.filter(code::isOwn).isPresent();
    return action;
  }

  private Action add(HostThread thread, String kind, Site site, Location location) {
    Action action = add(thread, kind, site.line());
    action.site = site;
    action.isOwn = code.isOwn(site.frame());
    action.location = partOf(location);
    return action;
  }

  private Action add(HostThread thread, String kind, String place) {
    settle();
    settleCall();
    if (actions.size() >= MOST_ACTIONS) {
      boolean dropped =
          actions.subList(0, MOST_ACTIONS / 2).removeIf(action -> !action.isUnusual());
      actions.subList(0, dropped ? 0 : MOST_ACTIONS / 2).clear();
    }
    String name = thread.thread.getName();
    actions.add(new Action(name.isEmpty() ? "#" + thread.thread.threadId() : name, kind, place));
    return actions.getLast();
  }

  private static String kindOf(Site site) {
    return switch (site.kind()) {
      case QUERY, UPDATE -> "call";
      case LOCK -> "lock";
      default -> site.writes() ? "write" : "read";
    };
  }

  private void takeValue(Action action, Location location) {
    Site site = requireNonNull(action.site);
    Object object = location.object;
    if (site.isOfField()) {
      keep(action, Fields.get(object, location.key, site.type()));
    } else if (object.getClass().isArray()
        && location.key >= 0
        && location.key < Array.getLength(object)) {
      keep(action, Array.get(object, (int) location.key));
    } else if (site.kind() != Site.Kind.LOCK) {
      switch (object) {
        case AtomicInteger atomic -> keep(action, atomic.get());
        case AtomicLong atomic -> keep(action, atomic.get());
        case AtomicBoolean atomic -> keep(action, atomic.get());
        case AtomicReference<?> atomic -> keep(action, atomic.get());
        default -> {}
      }
    }
  }

  /** It calls no method of a host's object, which could not run here. */
  private void keep(Action action, @Nullable Object value) {
    action.value = "";
    action.valueObject = null;
    switch (value) {
      case null -> action.value = "null";
      case String text -> action.value = '"' + Text.clip(text, 24) + '"';
      case Enum<?> constant -> action.value = constant.name();
      case Boolean _, Character _ -> action.value = value.toString();
      case Number _ when value.getClass().getName().startsWith("java.lang.") ->
          action.value = value.toString();
      default -> action.valueObject = standinOf(value);
    }
  }

  private Part partOf(Location location) {
    return new Part(standinOf(location.object), location.key);
  }

  private Standin standinOf(Object object) {
    String type =
        object instanceof Class<?> named
            ? named.getName() + "#class"
            : object.getClass().getTypeName();
    return new Standin(requireNonNull(numbers).of(object), type, object instanceof Statics);
  }
}
