package dev.orrery.internal.util.code;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The user's methods that some roots can reach, by rapid type analysis: a virtual call may land in
 * any class of which the reached code makes an object. Reflection is not followed.
 */
public final class ReachableCode {
  private final UserCode code;
  private final Predicate<MethodBody.Call> follows;

  /** Each method reached, and the root from which it first was. */
  private final Map<Member, Member> roots = new LinkedHashMap<>();

  private final Deque<Member> unread = new ArrayDeque<>();
  private final Set<String> instantiated = new LinkedHashSet<>();
  private final Set<Member> virtualCalls = new LinkedHashSet<>();

  /** Finds all that some methods reach. */
  public ReachableCode(UserCode code, Collection<Member> from) {
    this(code, from, call -> true);
  }

  /** Finds what some methods reach by the calls that meet a condition. */
  public ReachableCode(UserCode code, Collection<Member> from, Predicate<MethodBody.Call> follows) {
    this.code = code;
    this.follows = follows;
    from.forEach(root -> resolve(root, root));
    for (Member method = unread.poll(); method != null; method = unread.poll()) {
      Member root = rootOf(method);
      body(method).calls().stream().filter(this.follows).forEach(call -> follow(call, root));
    }
  }

  /** The methods, nearest first. */
  public Set<Member> methods() {
    return roots.keySet();
  }

  /** The body of one of the methods. */
  public MethodBody body(Member method) {
    return code.body(method).orElseThrow();
  }

  /** The root that reaches one of the methods. */
  public Member rootOf(Member method) {
    return requireNonNull(roots.get(method));
  }

  /** One part of all the bodies together. */
  public <T> Set<T> collect(Function<MethodBody, Collection<T>> part) {
    Set<T> all = new LinkedHashSet<>();
    methods().forEach(method -> all.addAll(part.apply(body(method))));
    return all;
  }

  private void follow(MethodBody.Call call, Member root) {
    Member target = call.target();
    resolve(target, root);
    if (target.isConstructor()
        && code.summary(target.owner()).isPresent()
        && instantiated.add(target.owner())) {
      virtualCalls.forEach(earlier -> dispatch(earlier, target.owner(), root));
      reachCallbacks(target.owner(), root);
    } else if (call.isVirtual() && virtualCalls.add(target)) {
      instantiated.forEach(type -> dispatch(target, type, root));
    }
  }

  /**
   * A library that is handed an object may call what it overrides, as a thread calls {@code run}.
   */
  private void reachCallbacks(String type, Member root) {
    supertypes(type)
        .filter(parent -> code.summary(parent).isEmpty() && !parent.equals(Object.class.getName()))
        .flatMap(parent -> code.outline(parent).stream())
        .flatMap(parent -> parent.methods.keySet().stream())
        .filter(method -> !method.name().startsWith("<"))
        .forEach(method -> resolve(method.in(type), root));
  }

  private void dispatch(Member call, String receiver, Member root) {
    if (receiver.equals(call.owner()) || supertypes(receiver).anyMatch(call.owner()::equals)) {
      resolve(call.in(receiver), root);
    }
  }

  private Stream<String> supertypes(String type) {
    return code.outline(type).stream()
        .flatMap(summary -> summary.supertypes.stream())
        .flatMap(parent -> Stream.concat(Stream.of(parent), supertypes(parent)));
  }

  /** Reaches a method in the class that it is named by, or in the nearest supertypes with one. */
  private void resolve(Member target, Member root) {
    ClassSummary owner = code.summary(target.owner()).orElse(null);
    if (owner != null && !owner.methods.containsKey(target)) {
      owner.supertypes.forEach(parent -> resolve(target.in(parent), root));
    } else if (owner != null && roots.putIfAbsent(target, root) == null) {
      unread.add(target);
    }
  }
}
