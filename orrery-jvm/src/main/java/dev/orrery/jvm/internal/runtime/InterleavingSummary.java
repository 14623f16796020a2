package dev.orrery.jvm.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.util.values.Text;
import dev.orrery.jvm.internal.memory.Site;
import dev.orrery.jvm.internal.runtime.Interleaving.Action;
import dev.orrery.jvm.internal.runtime.Interleaving.Part;
import dev.orrery.jvm.internal.runtime.Interleaving.Standin;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Picks, from all that a host's threads did, the screenful that explains a failure, and words it.
 */
final class InterleavingSummary {
  private static final int MOST_ROWS = 24;

  /** So many of a thread's actions on either side of a preemption show what it interrupted. */
  private static final int CONTEXT = 2;

  private final String host;

  /** The objects that have been named so far, in that order. */
  private final List<Standin> named = new ArrayList<>();

  InterleavingSummary(String host) {
    this.host = host;
  }

  List<Trace.ThreadAction> of(List<Action> all) {
    List<Action> shared = withoutLibraries(shared(all));
    List<Action> anchors = anchors(shared);
    Set<@Nullable Part> relevant = new HashSet<>();
    anchors.forEach(action -> relevant.add(action.location));
    List<Action> actions =
        shared.size() <= MOST_ROWS
            ? shared
            : shared.stream().filter(action -> relevant.contains(action.location)).toList();
    List<Trace.ThreadAction> rows = new ArrayList<>();
    int next = 0;
    for (int index : nearest(actions, anchors)) {
      if (index > next) {
        rows.add(omitted(actions.subList(next, index)));
      }
      rows.add(row(actions.get(index)));
      next = index + 1;
    }
    return rows;
  }

  /** Leaves out what only one thread touches, and what none changes. */
  private static List<Action> shared(List<Action> all) {
    Map<@Nullable Part, String> firstThread = new HashMap<>();
    Set<@Nullable Part> touchedByTwo = new HashSet<>();
    Set<@Nullable Part> changed = new HashSet<>();
    for (Action action : all) {
      if (!firstThread.computeIfAbsent(action.location, _ -> action.thread).equals(action.thread)) {
        touchedByTwo.add(action.location);
      }
      if (action.changes) {
        changed.add(action.location);
      }
    }
    touchedByTwo.retainAll(changed);
    Set<Standin> sharedObjects =
        touchedByTwo.stream()
            .filter(Objects::nonNull)
            .map(Part::object)
            .collect(Collectors.toSet());
    // What was looked at last is likely to be what failed, even if nobody has come to write it.
    all.stream()
        .skip(Math.max(0, all.size() - CONTEXT))
        .filter(
            action -> action.location != null && sharedObjects.contains(action.location.object()))
        .forEach(action -> touchedByTwo.add(action.location));
    // A preempted thread may not have come to write what the last one reads.
    Set<String> pending =
        all.stream().map(action -> action.pendingPlace).collect(Collectors.toSet());
    return all.stream()
        .filter(
            action ->
                action.isUnusual()
                    || touchedByTwo.contains(action.location)
                    || (action.site != null
                        && action.site.isOfField()
                        && pending.contains(action.site.place())))
        .toList();
  }

  /**
   * Leaves out the data that only libraries touch, such as a poller's own, unless something unusual
   * has happened in one.
   */
  private static List<Action> withoutLibraries(List<Action> actions) {
    Set<@Nullable Part> own = new HashSet<>();
    actions.stream()
        .filter(action -> action.isOwn && action.location != null)
        .forEach(action -> own.add(action.location));
    List<Action> unusual = actions.stream().filter(Action::isUnusual).toList();
    return own.isEmpty() || unusual.isEmpty() || !unusual.stream().allMatch(action -> action.isOwn)
        ? actions
        : actions.stream().filter(action -> action.isOwn || own.contains(action.location)).toList();
  }

  /** The unusual actions, their threads' actions around them, and the last ones. */
  private static List<Action> anchors(List<Action> actions) {
    List<Action> anchors =
        new ArrayList<>(actions.subList(Math.max(0, actions.size() - CONTEXT), actions.size()));
    for (int i = 0; i < actions.size() && anchors.size() < MOST_ROWS; i++) {
      Action action = actions.get(i);
      if (action.isUnusual()) {
        anchors.add(action);
        for (List<Action> side :
            List.of(actions.subList(0, i).reversed(), actions.subList(i + 1, actions.size()))) {
          side.stream()
              .filter(other -> other.thread.equals(action.thread))
              .limit(CONTEXT)
              .forEach(anchors::add);
        }
      }
    }
    return anchors;
  }

  /** The indexes of the actions that lie closest to an anchor, in order. */
  private static NavigableSet<Integer> nearest(List<Action> actions, List<Action> anchors) {
    NavigableSet<Integer> kept = new TreeSet<>();
    IntStream.range(0, actions.size())
        .filter(i -> actions.size() <= MOST_ROWS || anchors.contains(actions.get(i)))
        .forEach(kept::add);
    for (int round = 0; round < 2 * CONTEXT; round++) {
      NavigableSet<Integer> wider = new TreeSet<>(kept);
      kept.forEach(
          i -> wider.addAll(List.of(Math.max(0, i - 1), Math.min(actions.size() - 1, i + 1))));
      if (wider.size() <= MOST_ROWS) {
        kept.addAll(wider);
      }
    }
    return kept;
  }

  private Trace.ThreadAction omitted(List<Action> actions) {
    String first = actions.getFirst().thread;
    String thread = actions.stream().allMatch(action -> action.thread.equals(first)) ? first : "";
    return new Trace.ThreadAction(host, thread, "omitted", "", Text.count(actions.size()), "");
  }

  private Trace.ThreadAction row(Action action) {
    String subject =
        action.site == null ? action.remark : subject(action.site, requireNonNull(action.location));
    String before = action.objectBefore == null ? action.valueBefore : name(action.objectBefore);
    String value = action.valueObject == null ? action.value : name(action.valueObject);
    if (!before.isEmpty()) {
      subject +=
          before.equals(value) ? ", which leaves it " + value : ": " + before + " -> " + value;
      value = "";
    }
    return new Trace.ThreadAction(host, action.thread, action.kind, subject, value, action.place);
  }

  private String subject(Site site, Part location) {
    return switch (site.kind()) {
      case ELEMENT_READ, ELEMENT_WRITE ->
          "element " + location.key() + " of " + name(location.object());
      case QUERY, UPDATE -> name(location.object()) + "." + site.member();
      case LOCK, BIRTH -> name(location.object()).replace("#class", ".class");
      default ->
          (location.object().isStatics() ? simpleName(site.owner()) : name(location.object()))
              + "."
              + site.member();
    };
  }

  /** The class of an object, with a number unless it is the first of that class. */
  private String name(Standin object) {
    if (!named.contains(object)) {
      named.add(object);
    }
    long before =
        named.stream()
            .takeWhile(other -> !other.equals(object))
            .filter(other -> other.type().equals(object.type()))
            .count();
    return simpleName(object.type()) + (before == 0 ? "" : "#" + (before + 1));
  }

  static String simpleName(String className) {
    return className.contains("$$Lambda")
        ? "lambda"
        : className.replaceFirst(".*[./]", "").replaceFirst(".*\\$(?=\\D)", "");
  }
}
