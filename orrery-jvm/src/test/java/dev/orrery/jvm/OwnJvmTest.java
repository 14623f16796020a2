package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.check;
import static dev.orrery.jvm.Runs.host;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.junit.InHostJvm;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectOutputStream;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.reflect.Proxy;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.FileHandler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each life of a host has a JVM to itself, and gets answers when it asks about that. */
@InHostJvm
class OwnJvmTest {
  private static void changeWhatIsSetOnce() throws Exception {
    check(
        "nothing is left of another life",
        Security.getProperty("own.mode") == null
            && HttpURLConnection.getFollowRedirects()
            && !OwnJvmTest.class.getModule().isNativeAccessEnabled()
            && new LogRecord(Level.INFO, "first").getSequenceNumber() == 0);
    Security.setProperty("own.mode", "set");
    HttpURLConnection.setFollowRedirects(false);
    URL.setURLStreamHandlerFactory(_ -> null);
    ObjectInputFilter.Config.setSerialFilter(_ -> ObjectInputFilter.Status.UNDECIDED);
    new FileHandler("/tmp/own.log").flush();
    check("the log has its own name", Files.exists(Path.of("/tmp/own.log")));
    try {
      Runtime.class.getMethod("loadLibrary", String.class).invoke(Runtime.getRuntime(), "none");
    } catch (ReflectiveOperationException _) {
      Runs.publish("loaded", false);
    }
  }

  @Test
  void whatIsSetOnceInAJvmCanBeSetInEachLife() {
    Runs.passes(world -> world.hosts("h", 2, Program.of(OwnJvmTest::changeWhatIsSetOnce)), 3);
  }

  @Test
  void beansDescribeTheHostAlone() {
    Runs.passes(
        host(
            () -> {
              Thread sleeper =
                  Thread.ofPlatform()
                      .daemon()
                      .name("sleeper")
                      .start(() -> LockSupport.parkNanos(Long.MAX_VALUE));
              Thread.sleep(100);
              ThreadInfo[] all = ManagementFactory.getThreadMXBean().dumpAllThreads(false, false);
              check(
                  "its threads are listed",
                  Stream.of(all)
                      .map(ThreadInfo::getThreadName)
                      .toList()
                      .equals(List.of("main", "sleeper")));
              check("and counted", ManagementFactory.getThreadMXBean().getThreadCount() == 2);
              Runs.publish(
                  "classes", ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount());
              check("with their states", all[1].getThreadState() == sleeper.getState());
              HotSpotDiagnosticMXBean options =
                  ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
              check(
                  "its heap is its own",
                  Long.parseLong(options.getVMOption("MaxHeapSize").getValue())
                      == Runtime.getRuntime().maxMemory());
              Runs.publish("buffer", ByteBuffer.allocateDirect(64).capacity());
              ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)
                  .forEach(pool -> Runs.publish(pool.getName(), pool.getCount()));
            }),
        1);
  }

  @Test
  void aSerializedExceptionHasOnlyTheHostsFrames() {
    Runs.passes(
        host(
            () -> {
              ByteArrayOutputStream bytes = new ByteArrayOutputStream();
              try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(new IllegalStateException());
              }
              String text = bytes.toString(StandardCharsets.ISO_8859_1);
              check(
                  "it starts and ends in the host",
                  text.contains("OwnJvmTest") && !text.contains("Simulator"));
            }),
        1);
  }

  /** The compiler warns of any direct use of {@code sun.misc.Signal}. */
  private static void handleTerm() throws Exception {
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handler = Class.forName("sun.misc.SignalHandler");
    AtomicReference<Object> before = new AtomicReference<>();
    Object logging =
        Proxy.newProxyInstance(
            OwnJvmTest.class.getClassLoader(),
            new Class<?>[] {handler},
            (_, method, arguments) -> {
              System.out.println("handled");
              return method.invoke(before.get(), arguments);
            });
    before.set(
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance("TERM"), logging));
    Runs.idle();
  }

  @Test
  void aHandlerOfSigtermRunsAndCanPassItOn() {
    Result result =
        Runs.plays(
            world -> {
              NodeRef<Host> host = world.host("a", OwnJvmTest::handleTerm);
              world.script().startAll();
              world.script().stop(host);
            });
    assertThat(result.trace().entries().toString()).contains("a: handled", "exits with status 143");
  }
}
