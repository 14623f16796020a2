package dev.orrery.systems;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** Calls into a released program, which only its host has on the class path. */
final class HostReflection {
  private HostReflection() {}

  /** Writes a file of settings on the host's disk. */
  static void writeProperties(String path, Map<String, String> settings) throws IOException {
    Properties properties = new Properties();
    properties.putAll(settings);
    try (OutputStream file = Files.newOutputStream(Path.of(path))) {
      properties.store(file, null);
    }
  }

  /** Runs the {@code main} method of a class, and throws what it throws. */
  static void main(String className, String... arguments) throws Exception {
    call(className, "main", new Class<?>[] {String[].class}, (Object) arguments);
  }

  /** Calls a static method, and throws what it throws. */
  static Object call(String className, String method, Class<?>[] types, Object... arguments)
      throws Exception {
    try {
      return Class.forName(className).getMethod(method, types).invoke(null, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Exception exception ? exception : e;
    }
  }
}
