package dev.orrery.systems;

import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.World;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The Redis that is installed, as a native host. It has its default settings, and takes every
 * client. By default it saves only now and then, so a restart loses the latest writes.
 *
 * <pre>{@code
 * Redis cache = Redis.builder().setting("appendonly", "yes").in(world, "cache");
 * }</pre>
 */
public final class Redis implements Part {
  private static final int PORT = 6379;
  private static final String DATA = "/data";

  /** The settings of a server that is yet to be declared. */
  public static final class Builder {
    private final Map<String, List<String>> settings =
        new TreeMap<>(
            Map.of(
                "protected-mode", List.of("no"), "bind", List.of("0.0.0.0"), "dir", List.of(DATA)));

    private Builder() {}

    /** Sets a directive of {@code redis.conf}, such as {@code appendfsync} or {@code replicaof}. */
    public Builder setting(String name, String... values) {
      settings.put(name, List.of(values));
      return this;
    }

    /** Declares the server, on a host of this name. */
    public Redis in(World world, String name) {
      String[] options =
          settings.entrySet().stream()
              .flatMap(s -> Stream.concat(Stream.of("--" + s.getKey()), s.getValue().stream()))
              .toArray(String[]::new);
      // It starts from a log whose end is cut off, but not from one with a hole.
      Program program =
          Program.executable(
                  ProgramFinder.find("redis-server", "redis-server", List.of()).toString(), options)
              .folder(DATA)
              .with(Program.Option.JOURNALING_FILE_SYSTEM, Program.Option.ORDERED_WRITES);
      NodeRef<Host> host = world.host(name, program);
      Wait.forOutput(world, host, "Ready to accept connections");
      return new Redis(host);
    }
  }

  private final NodeRef<Host> host;

  private Redis(NodeRef<Host> host) {
    this.host = host;
  }

  /** Declares a server, on a host of this name. */
  public static Redis in(World world, String name) {
    return builder().in(world, name);
  }

  /** Begins to describe a server with other settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** The URL by which other hosts reach it. */
  public String url() {
    return "redis://" + address();
  }

  @Override
  public NodeGroup<Host> hosts() {
    return host;
  }

  @Override
  public int port() {
    return PORT;
  }
}
