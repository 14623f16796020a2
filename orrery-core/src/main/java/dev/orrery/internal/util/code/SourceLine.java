package dev.orrery.internal.util.code;

import dev.orrery.Script;
import java.util.Optional;
import java.util.Set;

/**
 * A line of the user's code that is running, and the method that it is in.
 *
 * @param file the source file's name
 */
public record SourceLine(Class<?> type, String method, String descriptor, String file, int line) {
  private static final StackWalker WALKER =
      StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE));

  /** The line that called into the engine. */
  public static Optional<SourceLine> ofCaller() {
    return WALKER.walk(
        frames -> frames.filter(SourceLine::isOutsideEngine).findFirst().map(SourceLine::of));
  }

  /** The line that this line's method has now reached, unless the method has returned. */
  public Optional<SourceLine> reachedNow() {
    return WALKER.walk(
        frames ->
            frames
                .filter(frame -> frame.getDeclaringClass() == type)
                .filter(frame -> frame.getMethodName().equals(method))
                .filter(frame -> frame.getDescriptor().equals(descriptor))
                .findFirst()
                .map(SourceLine::of));
  }

  private static boolean isOutsideEngine(StackWalker.StackFrame frame) {
    String name = frame.getClassName();
    return !name.startsWith("dev.orrery.internal.") && frame.getDeclaringClass() != Script.class;
  }

  private static SourceLine of(StackWalker.StackFrame frame) {
    return new SourceLine(
        frame.getDeclaringClass(),
        frame.getMethodName(),
        frame.getDescriptor(),
        String.valueOf(frame.getFileName()),
        frame.getLineNumber());
  }

  @Override
  public String toString() {
    return file + ":" + line;
  }
}
