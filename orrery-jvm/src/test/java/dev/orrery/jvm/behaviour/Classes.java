package dev.orrery.jvm.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.management.ObjectName;

/** Static state and reflection, which hosts keep in another way than the JVM does. */
@SuppressWarnings({
  "ClassInitializationDeadlock",
  "StaticAssignmentInConstructor",
  "NonFinalStaticField"
})
public final class Classes extends Suite {
  private static final List<String> INITIALIZED = new CopyOnWriteArrayList<>();

  private static long wide = 5;
  private static int narrow;

  enum Colour implements Shade {
    RED,
    GREEN {
      @Override
      public String toString() {
        return "green";
      }
    }
  }

  sealed interface Shade permits Colour, Grey {
    List<String> NAMES = new ArrayList<>(List.of("from an interface"));
  }

  record Grey() implements Shade {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Painted {
    Colour value();
  }

  @Painted(Colour.GREEN)
  static class Parent {
    static {
      INITIALIZED.add("parent");
    }
  }

  static final class Child extends Parent {
    static {
      INITIALIZED.add("child");
    }
  }

  static final class ByName {
    static {
      INITIALIZED.add("by name");
    }
  }

  static final class Broken {
    static final int VALUE = Integer.parseInt("not a number");
  }

  static final class Slow {
    static final long VALUE = slowly();

    private static long slowly() {
      LockSupport.parkNanos(5_000_000);
      return 7;
    }
  }

  static final class Saved implements Serializable {
    static final Object STATE = new Object();
    Colour colour = Colour.GREEN;

    synchronized Colour colour() {
      return colour;
    }
  }

  /** What the bean shows. */
  public interface CounterMBean {
    int getCount();
  }

  public static final class Counter implements CounterMBean {
    @Override
    public int getCount() {
      return 3;
    }
  }

  public void initialisersRunOnceAndInOrder() throws Exception {
    INITIALIZED.clear();
    assertThat(Class.forName(ByName.class.getName(), false, getClass().getClassLoader()))
        .isNotNull();
    assertThat(List.of(new Child(), new Child())).hasSize(2);
    assertThat(Class.forName(ByName.class.getName())).isNotNull();
    assertThat(INITIALIZED).containsExactly("parent", "child", "by name");
    assertThat(Colour.NAMES).containsExactly("from an interface");
  }

  public void aFailedInitialiserFailsAgain() {
    assertThatThrownBy(() -> narrow = Broken.VALUE).isInstanceOf(ExceptionInInitializerError.class);
    assertThatThrownBy(() -> narrow = Broken.VALUE).isInstanceOf(NoClassDefFoundError.class);
  }

  public void othersWaitForAnInitialiser() throws Exception {
    Work read = () -> assertThat(Slow.VALUE).isEqualTo(7);
    for (Running reader : List.of(start(read), start(read))) {
      reader.finish();
    }
  }

  public void reflectionReachesStatics() throws Throwable {
    Field field = Classes.class.getDeclaredField("wide");
    assertThat(field.getLong(null)).isEqualTo(5);
    field.set(null, 6L);
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    assertThat(lookup.findStaticVarHandle(Classes.class, "wide", long.class).compareAndSet(6L, 7L))
        .isTrue();
    assertThat((long) lookup.unreflectGetter(field).invokeExact()).isEqualTo(7);
    lookup.findStaticSetter(Classes.class, "narrow", int.class).invokeExact(8);
    assertThat(wide + narrow).isEqualTo(15);
    assertThatThrownBy(() -> Classes.class.getDeclaredField("INITIALIZED").set(null, null))
        .isInstanceOf(IllegalAccessException.class);
  }

  public void enumsHaveOneIdentity() {
    assertThat(Colour.valueOf("GREEN")).isSameAs(Colour.GREEN);
    assertThat(EnumSet.allOf(Colour.class)).containsExactly(Colour.values());
    assertThat(Parent.class.getAnnotation(Painted.class).value()).isSameAs(Colour.GREEN);
    assertThat(Stream.of(Colour.RED, Colour.GREEN, new Grey()).map(Classes::describe))
        .containsExactly("warm", "green", "grey");
  }

  private static String describe(Shade shade) {
    return switch (shade) {
      case Colour.RED -> "warm";
      case Colour other -> other.toString();
      case Grey _ -> "grey";
    };
  }

  public void serialisationKeepsItsDefaultVersion() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(new Saved());
    }
    Saved copy =
        (Saved) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    assertThat(copy.colour()).isSameAs(Colour.GREEN);
    assertThat(ObjectStreamClass.lookup(Saved.class).getSerialVersionUID())
        .isEqualTo(5098706561465051126L);
  }

  public void resourcesAndLoadersOfItsOwn() throws Exception {
    URL location = getClass().getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader own = new URLClassLoader(new URL[] {location}, null);
        InputStream file = getClass().getResource("Classes.class").openStream()) {
      assertThat(file.read()).isEqualTo(0xca);
      Method slowly = own.loadClass(Clocked.class.getName()).getMethod("now");
      long before = System.nanoTime();
      assertThat((Long) slowly.invoke(null)).isBetween(before, System.nanoTime());
    }
  }

  /** Loaded a second time, by a loader of the case's own. */
  public static final class Clocked {
    public static synchronized long now() {
      return System.nanoTime();
    }
  }

  public void beansAndLoggers() throws Exception {
    ObjectName name = new ObjectName("suite:type=Counter");
    ManagementFactory.getPlatformMBeanServer().registerMBean(new Counter(), name);
    assertThat(ManagementFactory.getPlatformMBeanServer().getAttribute(name, "Count")).isEqualTo(3);
    Logger logger = Logger.getLogger("suite");
    assertThat(logger.getFilter()).isNull();
    logger.setFilter(_ -> false);
    assertThat(logger.getParent().getHandlers()).isNotEmpty();
  }
}
