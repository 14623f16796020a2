package dev.orrery.examples.support;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads one release of a library from jars that are resources, and with it a fresh copy of the
 * package that adapts the library. Several releases can then run in one JVM. The adapter and its
 * callers meet at public types outside that package.
 *
 * <p>Making a loader reads the jars, and its classes start cold, so keep one for each release.
 */
public final class ReleaseLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private static final String CLASS = ".class";

  private final String adapterPackage;
  private final Map<String, byte[]> classes = new HashMap<>();
  private final Set<String> packages = new HashSet<>();

  /**
   * Reads the jars.
   *
   * @param owner the class relative to which the jars are found, and whose loader has all the rest
   * @param adapterPackage the package, among the owner's classes, that is linked against the jars
   * @param jars resource names, as {@link Class#getResourceAsStream} takes them
   */
  public ReleaseLoader(Class<?> owner, String adapterPackage, List<String> jars) {
    super(owner.getClassLoader());
    this.adapterPackage = adapterPackage;
    // Test runners turn assertions on. A seed must give the same run there as anywhere else.
    clearAssertionStatus();
    for (String jar : jars) {
      index(owner, jar);
    }
  }

  /** Creates an object of a public class of the adapter, which takes no arguments. */
  public <T> T create(String simpleName, Class<T> type) {
    String name = adapterPackage + "." + simpleName;
    try {
      return loadClass(name).asSubclass(type).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot create " + name, e);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    // Whole packages are ours, so that a class this release lacks never comes from another one.
    String home = packageOf(name);
    if (!home.equals(adapterPackage) && !packages.contains(home)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] code = packageOf(name).equals(adapterPackage) ? adapterClass(name) : classes.get(name);
    if (code == null) {
      throw new ClassNotFoundException(name);
    }
    return defineClass(name, code, 0, code.length);
  }

  private byte @Nullable [] adapterClass(String name) throws ClassNotFoundException {
    try (InputStream in = getParent().getResourceAsStream(name.replace('.', '/') + CLASS)) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private void index(Class<?> owner, String jar) {
    InputStream resource = owner.getResourceAsStream(jar);
    if (resource == null) {
      throw new IllegalStateException(
          "no resource "
              + jar
              + " beside "
              + owner.getName()
              + "; the Maven build copies it there");
    }
    try (ZipInputStream zip = new ZipInputStream(resource)) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        String path = entry.getName();
        if (path.endsWith(CLASS)) {
          String name = path.substring(0, path.length() - CLASS.length()).replace('/', '.');
          classes.putIfAbsent(name, zip.readAllBytes());
          packages.add(packageOf(name));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the resource " + jar, e);
    }
  }

  private static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }
}
