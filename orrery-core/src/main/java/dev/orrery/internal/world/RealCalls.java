package dev.orrery.internal.world;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.world.ClassCalls.Member;
import java.security.CodeSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Looks for calls to the real clocks and to unseeded chance in the code that a node can reach.
 *
 * <p>It follows calls into classes that come from a folder or from the node's own jar, which are
 * the user's. A library often reads the clock on paths that its caller never takes.
 */
final class RealCalls {
  private static final String WALL = "context.wallClock()";
  private static final String RANDOM = "context.random()";

  /** What to use in place of each call, which is named with its parameters. */
  private static final Map<String, String> INSTEAD =
      Map.ofEntries(
          Map.entry("java.lang.System.nanoTime()", "context.nanoTime()"),
          Map.entry("java.lang.System.currentTimeMillis()", WALL),
          Map.entry("java.time.Instant.now()", WALL),
          Map.entry("java.time.LocalDateTime.now()", WALL),
          Map.entry("java.time.OffsetDateTime.now()", WALL),
          Map.entry("java.time.ZonedDateTime.now()", WALL),
          Map.entry("java.time.LocalDate.now()", WALL),
          Map.entry("java.time.Clock.systemUTC()", WALL),
          Map.entry("java.time.Clock.systemDefaultZone()", WALL),
          Map.entry("java.time.InstantSource.system()", WALL),
          Map.entry("new java.security.SecureRandom()", RANDOM),
          Map.entry("new java.util.SplittableRandom()", RANDOM),
          Map.entry("new java.util.Date()", WALL),
          Map.entry("new java.util.Random()", RANDOM),
          Map.entry("java.lang.Math.random()", RANDOM),
          Map.entry("java.util.UUID.randomUUID()", RANDOM),
          Map.entry("java.util.concurrent.ThreadLocalRandom.current()", RANDOM));

  private final Class<?> node;
  private final Map<String, Optional<ClassCalls>> classes = new HashMap<>();

  /** Each method reached, and the one that calls it. The node's own are their own callers. */
  private final Map<Member, Member> callers = new HashMap<>();

  private final Deque<Member> unread = new ArrayDeque<>();

  // A virtual call may land in any class of which the reached code makes an object.
  private final Set<String> made = new LinkedHashSet<>();
  private final Set<Member> virtualCalls = new LinkedHashSet<>();

  RealCalls(Class<?> node) {
    this.node = node;
  }

  /** Words the first such call, if there is one. */
  Optional<String> first() {
    for (Class<?> type = node; type != null; type = type.getSuperclass()) {
      String name = type.getName();
      if (type.getClassLoader() != null) {
        classes.put(name, ClassCalls.of(node, name));
        read(name).ifPresent(own -> own.entrances().forEach(method -> reach(method, method)));
      }
    }
    for (Member method = unread.poll(); method != null; method = unread.poll()) {
      for (ClassCalls.Use use : read(method.owner()).orElseThrow().usesIn(method)) {
        String instead = INSTEAD.get(use.target().toString());
        if (instead != null) {
          return Optional.of(complaint(method, use.target(), instead));
        }
        follow(use, method);
      }
    }
    return Optional.empty();
  }

  private void follow(ClassCalls.Use use, Member caller) {
    Member target = use.target();
    resolve(target, caller);
    if (target.isConstructor() && made.add(target.owner())) {
      virtualCalls.forEach(call -> dispatch(call, target.owner(), caller));
    } else if (use.isVirtual() && virtualCalls.add(target)) {
      made.forEach(type -> dispatch(target, type, caller));
    }
  }

  private void dispatch(Member call, String receiver, Member caller) {
    if (isSubtype(receiver, call.owner())) {
      resolve(call.in(receiver), caller);
    }
  }

  private boolean isSubtype(String type, String other) {
    return type.equals(other)
        || read(type).stream()
            .flatMap(own -> own.supertypes().stream())
            .anyMatch(parent -> isSubtype(parent, other));
  }

  /** Reaches a method in the class that it is named by, or in the nearest supertypes with one. */
  private void resolve(Member target, Member caller) {
    ClassCalls owner = read(target.owner()).orElse(null);
    if (owner != null && owner.methods().contains(target)) {
      reach(target, caller);
    } else if (owner != null) {
      owner.supertypes().forEach(parent -> resolve(target.in(parent), caller));
    }
  }

  private void reach(Member method, Member caller) {
    if (callers.putIfAbsent(method, caller) == null) {
      unread.add(method);
    }
  }

  private Optional<ClassCalls> read(String name) {
    return classes.computeIfAbsent(
        name, any -> isUsers(name) ? ClassCalls.of(node, name) : Optional.empty());
  }

  private boolean isUsers(String name) {

    try {
      String place = placeOf(Class.forName(name, false, node.getClassLoader()));
      return !place.isEmpty()
          && !place.equals(placeOf(RealCalls.class))
          && (place.endsWith("/") || place.equals(placeOf(node)));
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  private static String placeOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return source == null ? "" : Objects.toString(source.getLocation(), "");
  }

  private String complaint(Member method, Member call, String instead) {
    Member root = method;
    while (!root.equals(callers.get(root))) {
      root = requireNonNull(callers.get(root));
    }
    return method.place()
        + (root.equals(method) ? "" : ", which " + root.place() + " reaches,")
        + " calls "
        + call
        + ", which the simulation does not control. Use "
        + instead
        + "; or, if it does not affect behaviour, mark the method @Untracked";
  }
}
