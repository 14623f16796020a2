package dev.orrery.jvm.internal.load;

import dev.orrery.internal.util.code.Member;
import dev.orrery.internal.util.code.MethodBody;
import dev.orrery.internal.util.code.ReachableCode;
import dev.orrery.internal.util.code.UserCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/**
 * The user's own code that one program can reach. Each analysis of it is made once, when first
 * needed.
 */
public final class HostCode {
  private final UserCode code;
  private final Supplier<List<Member>> roots;
  private final boolean hasAntithesis;
  private final Map<StackTraceElement, Optional<CodeAhead>> ahead = new ConcurrentHashMap<>();
  private final Map<String, Boolean> own = new ConcurrentHashMap<>();
  private @Nullable ReachableCode reachable;
  private @Nullable Set<String> strings;
  private @Nullable List<String> checks;
  private @Nullable Boolean hasPlainAssertions;
  private @Nullable List<AssertionCatalog.Entry> assertions;

  HostCode(Codebase codebase, String ownClass, Function<UserCode, List<Member>> roots) {
    UserCode users = new UserCode(codebase::resource, ownClass);
    this.code = users;
    this.roots = () -> roots.apply(users);
    this.hasAntithesis = codebase.resource(AssertionCatalog.SDK + ".class") != null;
  }

  /** Whether it has this string as a constant. */
  public synchronized boolean mentions(String constant) {
    if (strings == null) {
      strings = reachable().collect(MethodBody::strings);
    }
    return strings.contains(constant);
  }

  /** Its assertions of Antithesis's SDK. */
  public synchronized List<AssertionCatalog.Entry> assertions() {
    if (assertions == null) {
      assertions = hasAntithesis ? AssertionCatalog.of(code, reachable()) : List.of();
    }
    return assertions;
  }

  /** The constant names of its calls of {@code ThisHost.always}, less those that can only fail. */
  public synchronized List<String> checks() {
    if (checks == null) {
      checks = AssertionCatalog.checks(code, reachable());
    }
    return checks;
  }

  /** Whether it has an {@code assert}, or calls a library of assertions such as JUnit's. */
  public synchronized boolean hasPlainAssertions() {
    if (hasPlainAssertions == null) {
      hasPlainAssertions =
          reachable().collect(MethodBody::calls).stream()
              .map(MethodBody.Call::target)
              .anyMatch(
                  target -> CodeAhead.isAssertion(target) && !target.name().startsWith("always"));
    }
    return hasPlainAssertions;
  }

  /** Whether a frame is of the user's own code, and not of a library or the JDK. */
  public boolean isOwn(StackTraceElement frame) {
    return frame.getModuleName() == null
        && own.computeIfAbsent(frame.getClassName(), name -> code.classFile(name).isPresent());
  }

  /** What a frame has yet to do, if its method is the user's. */
  public Optional<CodeAhead> ahead(StackTraceElement frame) {
    return ahead.computeIfAbsent(frame, _ -> CodeAhead.of(code, frame));
  }

  synchronized ReachableCode reachable() {
    if (reachable == null) {
      reachable = new ReachableCode(code, roots.get());
    }
    return reachable;
  }

  static Optional<ClassNode> read(UserCode code, String className) {
    return code.classFile(className)
        .map(
            file -> {
              try (InputStream in = file.openStream()) {
                ClassNode type = new ClassNode();
                new ClassReader(in).accept(type, ClassReader.SKIP_FRAMES);
                return type;
              } catch (IOException e) {
                throw new UncheckedIOException("cannot read " + file, e);
              }
            });
  }
}
