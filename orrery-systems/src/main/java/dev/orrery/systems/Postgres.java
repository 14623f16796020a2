package dev.orrery.systems;

import dev.orrery.BadInputException;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.World;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The PostgreSQL that is installed, release 14 or later, as a native host. It trusts every client.
 *
 * <pre>{@code
 * Postgres db = Postgres.in(world, "db", "create table orders(id int primary key)");
 * }</pre>
 */
public final class Postgres implements JdbcDatabase {
  private static final int PORT = 5432;
  private static final String USER = "postgres";
  private static final String DATA = "/data";

  /** Takes the path of the server, and then the arguments of psql. */
  private static final String SET_UP =
      """
      set -e
      bin=${1%/*}
      shift
      "$bin/initdb" --no-sync --auth=trust --username=postgres --encoding=UTF8 --locale=C
      echo 'host all all all trust' >>"$PGDATA/pg_hba.conf"
      if [ $# != 0 ]; then
        "$bin/pg_ctl" start -o '-k /tmp'
        "$bin/psql" -h /tmp -U postgres -v ON_ERROR_STOP=1 "$@"
        "$bin/pg_ctl" stop >/dev/null
      fi
      """;

  /**
   * A power loss can leave the lock file empty, and the server then refuses to start until that is
   * removed.
   */
  private static final String START = "rm -f \"$PGDATA/postmaster.pid\"; exec \"$0\" \"$@\"";

  /** The settings of a database that is yet to be declared. */
  public static final class Builder {
    private final List<String> setUp = new ArrayList<>();

    /** The last three only make a start cheaper. */
    private final Map<String, String> settings =
        new TreeMap<>(
            Map.of(
                "listen_addresses",
                "0.0.0.0",
                "unix_socket_directories",
                "",
                "shared_buffers",
                "16MB",
                "recovery_init_sync_method",
                "syncfs",
                "max_files_per_process",
                "200"));

    private String driver = "org.postgresql:postgresql:42.7.15";

    private Builder() {}

    /** Sets one of the server's parameters, such as {@code synchronous_commit}. */
    public Builder setting(String name, String value) {
      settings.put(name, value);
      return this;
    }

    /** Adds statements that have run before the first start. They run once for all runs. */
    public Builder setUp(String... statements) {
      setUp.addAll(List.of(statements));
      return this;
    }

    /** Sets the JDBC driver that clients are given, as {@code group:artifact:version}. */
    public Builder driver(String artifact) {
      driver = artifact;
      return this;
    }

    /** Declares the database, on a host of this name. */
    public Postgres in(World world, String name) {
      Path server = server();
      String[] options =
          Stream.concat(
                  Stream.of("-c", START, server.toString()),
                  settings.entrySet().stream()
                      .flatMap(s -> Stream.of("-c", s.getKey() + "=" + s.getValue())))
              .toArray(String[]::new);
      String[] preparation =
          Stream.concat(
                  Stream.of("-c", SET_UP, "sh", server.toString()),
                  setUp.stream().flatMap(sql -> Stream.of("-c", sql)))
              .toArray(String[]::new);
      // A backend aborts on purpose when its disk fails, and the server then recovers.
      Program program =
          Program.executable("/bin/sh", options)
              .environment("PGDATA", DATA)
              .preparedBy("/bin/sh", preparation)
              .with(Program.Option.TOLERATE_UNCAUGHT_EXCEPTIONS);
      NodeRef<Host> host = world.host(name, program);
      Wait.forOutput(world, host, "ready to accept connections");
      return new Postgres(host, driver);
    }
  }

  private final NodeRef<Host> host;
  private final String driver;

  private Postgres(NodeRef<Host> host, String driver) {
    this.host = host;
    this.driver = driver;
  }

  /** Declares a database, on which some statements have run before its first start. */
  public static Postgres in(World world, String name, String... setUp) {
    return builder().setUp(setUp).in(world, name);
  }

  /** Begins to describe a database with other settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Debian keeps each release in a folder of its own, off the PATH. The newest is taken. */
  private static Path server() {
    File[] releases =
        Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
    Comparator<File> byNumber =
        Comparator.comparingInt(
            release -> Integer.parseInt("0" + release.getName().replaceAll("\\D.*", "")));
    Path found =
        ProgramFinder.find(
            "postgres",
            "postgresql",
            Stream.of(releases)
                .sorted(byNumber.reversed())
                .map(release -> release.toPath().resolve("bin"))
                .toList());
    try {
      // The other programs of its release lie beside it, and perhaps not beside a link to it.
      return found.toRealPath();
    } catch (IOException e) {
      throw new BadInputException("cannot run " + found + ": " + e, e);
    }
  }

  @Override
  public NodeGroup<Host> hosts() {
    return host;
  }

  @Override
  public int port() {
    return PORT;
  }

  @Override
  public String jdbcUrl() {
    return "jdbc:postgresql://" + address() + "/postgres";
  }

  @Override
  public String username() {
    return USER;
  }

  @Override
  public String password() {
    return "";
  }

  @Override
  public String driver() {
    return driver;
  }
}
