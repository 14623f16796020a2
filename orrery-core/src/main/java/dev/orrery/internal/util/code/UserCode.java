package dev.orrery.internal.util.code;

import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The class files that are the user's own: those in folders, and those in the jar of one class that
 * is known to be the user's. A library does much on paths that its caller never takes, so no
 * analysis follows calls into one. Any thread may use an instance.
 */
public final class UserCode {
  private static final String ENGINE_ROOT =
      rootOf(UserCode.class.getResource("UserCode.class"), UserCode.class.getName());

  private final Function<String, @Nullable URL> resources;
  private final String ownRoot;
  private final Map<String, Optional<ClassSummary>> own = new ConcurrentHashMap<>();
  private final Map<String, Optional<ClassSummary>> foreign = new ConcurrentHashMap<>();

  /**
   * Creates the view of a class path.
   *
   * @param resources finds a file on it
   * @param ownClass the name of a class that is known to be the user's
   */
  public UserCode(Function<String, @Nullable URL> resources, String ownClass) {
    this.resources = resources;
    this.ownRoot = rootOf(locate(ownClass), ownClass);
  }

  /** The code around one of the user's classes. */
  public static UserCode around(Class<?> type) {
    return new UserCode(name -> type.getResource("/" + name), type.getName());
  }

  /** The file of a class, if that is the user's. */
  public Optional<URL> classFile(String name) {
    URL file = locate(name);
    String root = rootOf(file, name);
    boolean engine = root.equals(ENGINE_ROOT) && !root.equals(ownRoot);
    return !engine && (root.startsWith("file:") || root.equals(ownRoot))
        ? Optional.ofNullable(file)
        : Optional.empty();
  }

  /** The methods that make an object of one of the user's classes, or can be called on one. */
  public List<Member> entryPoints(String name) {
    return summary(name).map(type -> type.entryPoints).orElse(List.of());
  }

  /** The methods of this name in one of the user's classes. */
  public List<Member> methods(String owner, String name) {
    return summary(owner).stream()
        .flatMap(type -> type.methods.keySet().stream())
        .filter(method -> method.name().equals(name))
        .toList();
  }

  /** The body of a method, if the class that it is named by is the user's and declares it. */
  public Optional<MethodBody> body(Member method) {
    return summary(method.owner()).map(type -> type.methods.get(method));
  }

  Optional<ClassSummary> summary(String name) {
    return own.computeIfAbsent(
        name, any -> classFile(name).flatMap(file -> ClassSummary.read(file, name, true)));
  }

  /** The summary of any class, without its code if it is not the user's. */
  Optional<ClassSummary> outline(String name) {
    return summary(name)
        .or(
            () ->
                foreign.computeIfAbsent(
                    name,
                    any ->
                        Optional.ofNullable(locate(name))
                            .flatMap(file -> ClassSummary.read(file, name, false))));
  }

  private @Nullable URL locate(String name) {
    return name.startsWith("[") ? null : resources.apply(name.replace('.', '/') + ".class");
  }

  /** The URL of the jar or folder that holds a class. */
  private static String rootOf(@Nullable URL file, String name) {
    String root = Objects.toString(file, "");
    for (long i = name.chars().filter(c -> c == '.').count(); i >= 0 && root.contains("/"); i--) {
      root = root.substring(0, root.lastIndexOf('/'));
    }
    return root;
  }
}
