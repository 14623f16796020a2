package dev.orrery.os.internal;

import java.util.ArrayDeque;
import java.util.Deque;

/** Operations on the text of paths. The working directory is always the root. */
public final class PathNames {
  private PathNames() {}

  /** A path from the root, with no {@code .}, {@code ..} or repeated slash. It knows no links. */
  public static String absolute(String path) {
    if (path.startsWith("/")
        && !path.contains("/.")
        && !path.contains("//")
        && !path.endsWith("/")) {
      return path;
    }
    Deque<String> parts = new ArrayDeque<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return "/" + String.join("/", parts);
  }
}
