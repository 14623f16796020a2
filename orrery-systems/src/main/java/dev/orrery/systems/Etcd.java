package dev.orrery.systems;

import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.Program;
import dev.orrery.World;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A cluster of the etcd that is installed, as native hosts, with its default settings.
 *
 * <pre>{@code
 * Etcd etcd = Etcd.in(world, "etcd", 3);
 * }</pre>
 */
public final class Etcd implements Part {
  private static final int PORT = 2379;
  private static final int PEER_PORT = 2380;
  private static final String DATA = "/data";

  /** The settings of a cluster that is yet to be declared. */
  public static final class Builder {
    private final Map<String, String> flags = new TreeMap<>();

    private Builder() {}

    /** Sets a flag of every member, such as {@code election-timeout}. */
    public Builder setting(String flag, String value) {
      flags.put(flag, value);
      return this;
    }

    /** Declares the members, on hosts named as by {@link World#hosts(String, int, Program)}. */
    public Etcd in(World world, String prefix, int members) {
      List<String> names =
          IntStream.rangeClosed(1, members).mapToObj(number -> prefix + "-" + number).toList();
      Map<String, String> all = new TreeMap<>();
      all.put("data-dir", DATA + "/etcd");
      all.put("listen-client-urls", url("0.0.0.0", PORT));
      all.put("listen-peer-urls", url("0.0.0.0", PEER_PORT));
      all.put(
          "initial-cluster",
          names.stream()
              .map(name -> name + "=" + url(name, PEER_PORT))
              .collect(Collectors.joining(",")));
      all.put("name", Program.HOST_NAME);
      all.put("advertise-client-urls", url(Program.HOST_NAME, PORT));
      all.put("initial-advertise-peer-urls", url(Program.HOST_NAME, PEER_PORT));
      all.putAll(flags);
      String[] options =
          all.entrySet().stream()
              .map(flag -> "--" + flag.getKey() + "=" + flag.getValue())
              .toArray(String[]::new);
      Program program =
          Program.executable(
                  ProgramFinder.find("etcd", "etcd-server", List.of()).toString(), options)
              .folder(DATA)
              .with(Program.Option.JOURNALING_FILE_SYSTEM);
      NodeGroup<Host> hosts = world.hosts(names, program);
      Wait.forOutput(world, hosts, "ready to serve client requests");
      return new Etcd(hosts);
    }
  }

  private final NodeGroup<Host> hosts;

  private Etcd(NodeGroup<Host> hosts) {
    this.hosts = hosts;
  }

  /** Declares a cluster of so many members. */
  public static Etcd in(World world, String prefix, int members) {
    return builder().in(world, prefix, members);
  }

  /** Begins to describe a cluster with other settings. */
  public static Builder builder() {
    return new Builder();
  }

  private static String url(String host, int port) {
    return "http://" + host + ":" + port;
  }

  /** The URL of each member, for gRPC and for its HTTP gateway. */
  public List<String> endpoints() {
    return ids().stream().map(id -> url(id.name(), PORT)).toList();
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
