package dev.orrery.jvm.internal.load;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.exec.Watchdog;
import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.boot.SimulatedThread;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Enumeration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Defines the rewritten classes of a {@link Codebase}. It works outside the simulation. */
public final class HostLoader extends SharedLoader {
  static {
    registerAsParallelCapable();
  }

  private final @Nullable String unsharedBecause;
  private final Map<Class<?>, StaticHolders.Holder> holders = new ConcurrentHashMap<>();
  private final Map<StandInLoader.Key, StandInLoader> standIns = new ConcurrentHashMap<>();

  HostLoader(Codebase codebase, @Nullable String unsharedBecause) {
    super("host", getPlatformClassLoader(), codebase);
    this.unsharedBecause = unsharedBecause;
  }

  /** Why it serves just one life, or null if it serves all. */
  public @Nullable String unsharedBecause() {
    return unsharedBecause;
  }

  @Override
  ClassIndex index() {
    return codebase.index;
  }

  StandInLoader standIn(StandInLoader.Key key, @Nullable String name) {
    return standIns.computeIfAbsent(key, _ -> new StandInLoader(key, name, codebase));
  }

  /** The outline of a class of its class path, or null for any other. */
  @Nullable ClassOutline outlineOf(Class<?> type) {
    return type.isHidden() || type.isArray()
        ? null
        : codebase.index.outline(type.getName().replace('.', '/'));
  }

  /** The holder of such a class, if it has one. */
  StaticHolders.@Nullable Holder holderOf(Class<?> type) {
    // Each new EnumMap asks. Finding one loads a class, which must not happen inside the map.
    StaticHolders.Holder holder = holders.get(type);
    if (holder == null && (holder = findHolder(type)) != null) {
      holders.put(type, holder);
    }
    return holder;
  }

  private StaticHolders.@Nullable Holder findHolder(Class<?> type) {
    ClassOutline outline = outlineOf(type);
    try {
      return outline == null || !codebase.index.hasHolder(outline.name())
          ? null
          : new StaticHolders.Holder(
              codebase.number(outline.name()), loadClass(type.getName() + StaticHolders.SUFFIX));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    SimulatedThread simulated = Bridge.leave();
    try {
      String internal = name.replace('.', '/');
      if (Codebase.isShared(internal) || Codebase.isOfJdk(internal)) {
        return Class.forName(name, false, HostLoader.class.getClassLoader());
      } else if (!equals(codebase.shared) && TestFramework.isSelfContained(internal)) {
        // Loading it again for each run would take a second.
        return codebase.shared.loadClass(name);
      }
      Class<?> generated = HostClasses.generatedIn(this, name);
      if (generated != null) {
        return generated;
      }
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
      }
    } finally {
      Bridge.enter(simulated);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String internal = name.replace('.', '/');
    byte[] bytes = codebase.classFile(internal);
    if (bytes == null) {
      throw new ClassNotFoundException(name);
    }
    Watchdog.loadedClass();
    String file =
        (internal.endsWith(StaticHolders.SUFFIX) ? StaticHolders.subject(internal) : internal)
            + ".class";
    try {
      URL location = locate(requireNonNull(codebase.resource(file)), file, name);
      return defineClass(
          name, bytes, 0, bytes.length, new CodeSource(location, (CodeSigner[]) null));
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /** Finds the jar or folder that a class lies in, and describes its package from the manifest. */
  private URL locate(URL resource, String file, String className) throws IOException {
    if (!(resource.openConnection() instanceof JarURLConnection jar)) {
      String folders = "../".repeat((int) file.chars().filter(c -> c == '/').count());
      return URI.create(resource.toString()).resolve("./" + folders).toURL();
    }
    String home = className.substring(0, Math.max(0, className.lastIndexOf('.')));
    synchronized (codebase) {
      Manifest manifest = getDefinedPackage(home) == null ? jar.getManifest() : null;
      if (manifest != null) {
        Attributes main = manifest.getMainAttributes();
        definePackage(
            home,
            main.getValue(Attributes.Name.SPECIFICATION_TITLE),
            main.getValue(Attributes.Name.SPECIFICATION_VERSION),
            main.getValue(Attributes.Name.SPECIFICATION_VENDOR),
            main.getValue(Attributes.Name.IMPLEMENTATION_TITLE),
            main.getValue(Attributes.Name.IMPLEMENTATION_VERSION),
            main.getValue(Attributes.Name.IMPLEMENTATION_VENDOR),
            null);
      }
    }
    return jar.getJarFileURL();
  }

  @Override
  public @Nullable URL getResource(String name) {
    SimulatedThread simulated = Bridge.leave();
    try {
      return codebase.resource(name);
    } finally {
      Bridge.enter(simulated);
    }
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    SimulatedThread simulated = Bridge.leave();
    try {
      return codebase.resources(name);
    } finally {
      Bridge.enter(simulated);
    }
  }

  /** Reads the resource whole, so that a host which crashes leaves no real file open. */
  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    SimulatedThread simulated = Bridge.leave();
    try (InputStream in = super.getResourceAsStream(name)) {
      return in == null ? null : new ByteArrayInputStream(in.readAllBytes());
    } catch (IOException e) {
      return null;
    } finally {
      Bridge.enter(simulated);
    }
  }
}
