package dev.orrery.internal.util.code;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The classes, fields and methods that the code of one method uses. A method that is marked {@link
 * dev.orrery.Untracked} uses nothing.
 *
 * @param strings its string constants
 */
public record MethodBody(
    List<Call> calls, Set<Member> staticFields, Set<Member> instanceFields, Set<String> strings) {
  private static final String ASSERTIONS_FLAG = "$assertionsDisabled";

  /**
   * A call, a lambda or a method reference.
   *
   * @param functionalInterface the name of the type of a lambda or method reference; empty for a
   *     call
   */
  public record Call(Member target, boolean isVirtual, String functionalInterface) {}

  MethodBody() {
    this(new ArrayList<>(), new LinkedHashSet<>(), new LinkedHashSet<>(), new HashSet<>());
  }

  /** The field that the compiler made to switch its {@code assert} statements, if it has any. */
  public Optional<Member> assertionsFlag() {
    return staticFields.stream().filter(field -> field.name().equals(ASSERTIONS_FLAG)).findFirst();
  }
}
