package dev.orrery.systems;

import dev.orrery.BadInputException;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.Program;
import dev.orrery.ThisHost;
import dev.orrery.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Stock ZooKeeper servers. They are ready once each of them serves clients.
 *
 * <pre>{@code
 * ZooKeeper zooKeeper = ZooKeeper.in(world, "zk", 3);
 * world.host("app", Program.of(App.class).property("connect", zooKeeper.connectString()));
 * }</pre>
 */
public final class ZooKeeper implements Part {
  private static final int PORT = 2181;
  private static final String DATA = "/data";
  private static final String FILE = "/tmp/zoo.cfg";

  /** The settings of an ensemble that is yet to be declared. */
  public static final class Builder {
    private final Map<String, String> settings = new TreeMap<>();
    private String version = "3.9.5";
    private String logLevel = Logging.USUAL_LEVEL;
    private int servers = 1;

    private Builder() {}

    /** Sets the release. */
    public Builder version(String release) {
      version = release;
      return this;
    }

    /** Sets how many servers there are; by default one. */
    public Builder servers(int count) {
      if (count < 1) {
        throw new BadInputException("ZooKeeper needs at least one server, got " + count);
      }
      servers = count;
      return this;
    }

    /** Sets a line of each server's {@code zoo.cfg}. */
    public Builder setting(String name, String value) {
      settings.put(name, value);
      return this;
    }

    /** Sets what the servers log, from {@code off} to {@code trace}; by default {@code warn}. */
    public Builder logLevel(String level) {
      logLevel = level;
      return this;
    }

    /** Declares the ensemble, on hosts named {@code prefix-1}, {@code prefix-2} and so on. */
    public ZooKeeper in(World world, String prefix) {
      Map<String, String> own = Collections.unmodifiableMap(new TreeMap<>(settings));
      Program server =
          withJars(Program.of(() -> serve(own)), version, logLevel)
              .folder(DATA)
              .with(Program.Option.JOURNALING_FILE_SYSTEM, Program.Option.NO_ASSERTIONS);
      ZooKeeper ensemble = new ZooKeeper(world.hosts(prefix, servers, server), version, logLevel);
      Wait.forReply(world, ensemble, PORT, "srvr", "Mode: ");
      return ensemble;
    }
  }

  private final NodeGroup<Host> hosts;
  private final String version;
  private final String logLevel;

  private ZooKeeper(NodeGroup<Host> hosts, String version, String logLevel) {
    this.hosts = hosts;
    this.version = version;
    this.logLevel = logLevel;
  }

  /** Declares an ensemble, on hosts named {@code prefix-1}, {@code prefix-2} and so on. */
  public static ZooKeeper in(World world, String prefix, int servers) {
    return builder().servers(servers).in(world, prefix);
  }

  /** Begins to describe an ensemble with other settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** A server needs two libraries that ZooKeeper's POM leaves to its user. */
  private static Program withJars(Program program, String version, String logLevel) {
    return Logging.at(logLevel, program)
        .dependencies(
            "org.apache.zookeeper:zookeeper:" + version,
            "io.dropwizard.metrics:metrics-core:4.1.12.1",
            "org.xerial.snappy:snappy-java:1.1.10.5");
  }

  private static void serve(Map<String, String> own) throws Exception {
    List<String> servers = ThisHost.get().group();
    Map<String, String> settings = new TreeMap<>();
    settings.putAll(Map.of("tickTime", "2000", "initLimit", "10", "syncLimit", "5"));
    settings.putAll(Map.of("dataDir", DATA, "clientPort", Integer.toString(PORT)));
    // It would need Jetty.
    settings.put("admin.enableServer", "false");
    for (int id = 1; servers.size() > 1 && id <= servers.size(); id++) {
      settings.put("server." + id, servers.get(id - 1) + ":2888:3888");
    }
    settings.putAll(own);
    HostReflection.writeProperties(FILE, settings);
    Files.writeString(
        Path.of(DATA, "myid"), Integer.toString(servers.indexOf(ThisHost.get().name()) + 1));
    HostReflection.main("org.apache.zookeeper.server.quorum.QuorumPeerMain", FILE);
  }

  /** What a client's constructor takes. */
  public String connectString() {
    return address();
  }

  /** A program with this release's client, and a logger for it, on its class path. */
  public Program withClient(Program program) {
    return withJars(program, version, logLevel);
  }

  @Override
  public NodeGroup<Host> hosts() {
    return hosts;
  }

  @Override
  public int port() {
    return PORT;
  }
}
